/* The header of a .npy file: its element type, shape and order. Needs no device. */
#ifndef CLVIEW_IO_NPY_HEADER_H
#define CLVIEW_IO_NPY_HEADER_H

#include "base/shape.h"
#include "base/text.h"
#include "base/typecode.h"

#define NPY_MAGIC "\x93NUMPY"

/* A comment after the header's dictionary, which NumPy ignores. It marks a structured type as the
 * layout of a component vector. */
#define NPY_COMPONENTS_MARK "# clview components"

enum {
    NPY_MAGIC_BYTES = sizeof NPY_MAGIC - 1,
    NPY_PREFIX_BYTES = 12, /* enough to tell the length of any header */
    NPY_MAX_HEADER_BYTES = 1 << 20,
};

typedef struct NpyType {
    TypeCode code; /* an opaque type has no `dtype` of its own, only a `size` */
    clv_dtype dtype;
    bool swapped; /* its bytes are not in the host's order */
    int64_t size;
    size_t field_count;      /* CLV_RECORD: at least 1 */
    struct NpyField *fields; /* in order of offset, and not overlapping */
} NpyType;

typedef struct NpyField {
    const char *name;
    int64_t offset;
    Shape shape;
    NpyType type;
} NpyField;

typedef struct NpyHeader {
    NpyType type;
    Shape shape;
    bool fortran_order;
    bool components;
    bool pickled; /* it holds Python objects at some depth, so its sizes mean nothing */
    int64_t data_bytes;
} NpyHeader;

/* The length of the whole header, given the first NPY_PREFIX_BYTES of a file, or all of a shorter
 * one. It is at least NPY_PREFIX_BYTES. */
clv_status npy_header_length(const void *bytes, size_t size, size_t *length);

/* Parses the header at the start of a file. The result refers to pool memory. */
clv_status npy_parse_header(const void *bytes, size_t size, NpyHeader *header);

/* Appends the header for row-major data in the host's byte order. */
clv_status npy_append_header(Text *text, const NpyHeader *header);

#endif
