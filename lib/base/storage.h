/* A counted block of device memory. Only lib/device knows what `buffer` is. */
#ifndef CLVIEW_BASE_STORAGE_H
#define CLVIEW_BASE_STORAGE_H

#include "base/object.h"

#include <clview/types.h>

enum { STORAGE_ALIGNMENT = 64 }; /* of what the library allocates */

typedef struct Storage {
    Object object;
    int64_t bytes;
    void *buffer;          /* NULL when empty, and for the temporaries of an explained statement */
    int alignment;         /* of its first byte: a power of two */
    bool foreign;          /* the application can reach it: never pooled, never assumed unchanged */
    bool read_only;        /* wrapped from a buffer that kernels may not write */
    bool hidden_from_host; /* wrapped from a buffer that the host may not both read and write */
    struct Watch *watches; /* who must hear of writes: see view/watch.h */
    Object *captures;      /* index tables made from its elements; retained */
} Storage;

#endif
