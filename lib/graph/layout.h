/* A layout holds the names of a record's fields, and where each lies. There are three kinds.
 * Structs have members at byte offsets. Components are named parts of one vector, at offsets in
 * elements. Columns are separate arrays, and have only names.
 *
 * A finished layout is immutable, has no name twice, and finds a name in constant time. */
#ifndef CLVIEW_GRAPH_LAYOUT_H
#define CLVIEW_GRAPH_LAYOUT_H

#include "base/dtype.h"
#include "base/hash.h"
#include "base/object.h"
#include "base/shape.h"
#include "base/typecode.h"

#include <clview/records.h>

typedef struct Layout Layout;

/* Columns use only the name and the code. An opaque field, such as text, is held as a nested struct
 * of bytes (layout_of_opaque), so the code that moves records moves it too. Users never get a
 * handle to one. */
typedef struct Field {
    const char *name;
    TypeCode code;        /* NumPy's type, if it says more than the storage does */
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
    bool coded;         /* whether a field at this level has a code */
    HashEntry *entries; /* one for each field */
    HashTable table;
    size_t count;
    Field fields[];
};

/* Copies the fields and their names. Refuses a repeated name, and nesting past the limit. */
const Layout *layout_new(clv_record_kind kind, int64_t size, size_t count, const Field *fields);

/* layout_new for members that field_place has passed. Refuses members that overlap. */
const Layout *layout_of_struct(int64_t size, size_t count, const Field *members);

/* A struct whose one member is the bytes of an opaque type. */
const Layout *layout_of_opaque(const TypeCode *code);

/* Columns with the names of `names`, and with codes[k], or if NULL the same codes. */
const Layout *layout_of_columns(const Layout *names, const TypeCode *codes);

/* The number of the field named by the first `length` bytes of `name`, or -1. */
int64_t layout_find(const Layout *layout, const char *name, size_t length);

/* Refuses a depth past CLV_MAX_NESTING. */
clv_status layout_check_depth(int depth);

bool layout_equal(const Layout *a, const Layout *b);

/* The bytes in one element of a struct's member. */
int64_t field_item_size(const Field *field);

/* Gives a struct's member a code, and the type that stores it. */
clv_status field_set_code(Field *member, const TypeCode *code);

/* Gives a member that has its type and shape an offset, unless it would run past the end. */
clv_status field_place(Field *member, size_t offset, size_t struct_size);

/* The bytes in a whole member that has its place. */
int64_t field_size(const Field *member);

/* Whether every byte of a struct belongs to a numeric member. */
bool layout_is_gapless(const Layout *layout);

typedef struct LayoutText {
    char text[160];
} LayoutText;

/* The first few names, for a message: "(x, y, ...)". */
LayoutText layout_text(const Layout *layout);

#endif
