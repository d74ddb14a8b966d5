/* Arrays to and from the bytes of a .npy file, whether that stands alone or is in an archive.
 *
 * Callers have a scope and a pool mark open, which own everything made here. */
#ifndef CLVIEW_IO_NPY_H
#define CLVIEW_IO_NPY_H

#include "api/call.h"
#include "io/npy_header.h"

typedef struct Source {
    /* Fills all of `to` unless the data ends first. Returns the count, or -1 with an error set. */
    int64_t (*read)(void *state, void *to, size_t bytes);
    void *state;
    int64_t size; /* of the whole file; -1 for a pipe */
} Source;

/* For a member of an archive, `code` receives the type's code, which the member's column keeps. An
 * opaque type is then loaded as structs with the layout of layout_of_opaque. For a lone file `code`
 * is NULL, and an opaque type is refused. */
clv_array *npy_read(clv_context *ctx, const Source *source, TypeCode *code);

typedef struct Bytes {
    const void *data;
    size_t size;
} Bytes;

/* A whole file, in pool memory. `code` is that of the field that `a` is, or NO_CODE. */
clv_status npy_encode(clv_array *a, const TypeCode *code, Bytes *file);

#endif
