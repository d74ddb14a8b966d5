/* The names of a record's fields, and where each lies.
 *
 * A finished layout is immutable, has no name twice, and finds a name in constant time. */
#ifndef CLVIEW_GRAPH_LAYOUT_H
#define CLVIEW_GRAPH_LAYOUT_H

#include "base/dtype.h"
#include "base/object.h"
#include "base/shape.h"

#include <clview/records.h>

typedef struct Layout Layout;

/* Columns use the name alone. */
typedef struct Field {
    const char *name;
    clv_dtype dtype;      /* structs: CLV_RECORD for a nested one */
    const Layout *nested; /* a nested struct, or the names on a part's last axis; retained */
    Shape shape;          /* of an array member, or of a part */
    int64_t offset;       /* structs: bytes; components: elements */
} Field;

struct Layout {
    Object object;
    clv_record_kind kind;
    int64_t size; /* structs: bytes in one; components: the length of the axis */
    int depth;    /* 1, plus that of the deepest nested layout */
    size_t longest_name;
    size_t slot_count;
    size_t *slots; /* a hash table of field numbers plus 1 */
    size_t count;
    Field fields[];
};

/* Copies the fields and their names. Refuses a repeated name, and nesting past the limit. */
const Layout *layout_new(clv_record_kind kind, int64_t size, size_t count, const Field *fields);

/* The number of the field named by the first `length` bytes of `name`, or -1. */
int64_t layout_find(const Layout *layout, const char *name, size_t length);

/* Refuses a depth past CLV_MAX_NESTING. */
clv_status layout_check_depth(int depth);

bool layout_equal(const Layout *a, const Layout *b);

/* The bytes in one element of a struct's member. */
int64_t field_item_size(const Field *field);

/* Whether every byte of a struct belongs to a numeric member. */
bool layout_is_gapless(const Layout *layout);

typedef struct LayoutText {
    char text[160];
} LayoutText;

/* The first few names, for a message: "(x, y, ...)". */
LayoutText layout_text(const Layout *layout);

#endif
