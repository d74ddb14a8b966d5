/* A counted block of device memory. Only lib/device knows what `buffer` is. */
#ifndef CLVIEW_BASE_STORAGE_H
#define CLVIEW_BASE_STORAGE_H

#include "base/object.h"

#include <clview/types.h>

enum { STORAGE_ALIGNMENT = 64 }; /* of what the library allocates */

typedef struct Storage {
    Object object;
    int64_t bytes;
    void *buffer;          /* NULL when empty, and while a temporary has no memory */
    int alignment;         /* of its first byte: a power of two */
    bool foreign;          /* the application can reach it: never pooled, never assumed unchanged */
    bool read_only;        /* wrapped from a buffer that kernels may not write */
    bool hidden_from_host; /* wrapped from a buffer that the host may not both read and write */
    bool temporary;        /* it is the first member of a Temporary: see graph/temporary.h */
    bool ghost;            /* it is the first member of a Ghost: see journal/ghost.h */
    bool refilled;         /* it holds a table that changes from trip to trip of a loop */
    bool uploaded;         /* it was made from the host's bytes */
    bool roams;            /* a captured loop gives it other memory as it runs */
    uint64_t epoch;        /* when the library made it (see base/epoch.h); else 0 */
    uint64_t version;      /* counts the writes that were reported */
    Object *tables;        /* index tables made from its elements; retained */
    Object *history;       /* see graph/history.h; retained */
    Object *link;          /* to its ghost: see journal/ghost.h; retained */

    /* The watches of the expressions that read it, which a write marks as stale. Only view/watch.c
     * uses these. */
    struct Watch *new_watches;
    struct Interval *old_watches;
} Storage;

/* Releases the objects that a storage retains. Whoever frees a storage calls this. */
static inline void storage_release_notes(const Storage *storage) {
    object_release(storage->tables);
    object_release(storage->history);
    object_release(storage->link);
}

#endif
