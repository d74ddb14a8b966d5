/* A temporary is storage that a statement has planned, but that has no memory yet. It gets some
 * just before its first command runs, and gives it up after its last, unless it is kept. */
#ifndef CLVIEW_GRAPH_TEMPORARY_H
#define CLVIEW_GRAPH_TEMPORARY_H

#include "graph/node.h"

typedef struct Temporary {
    Storage storage;
    Storage *backing; /* the device's memory, while it has any; retained */
    clv_dtype dtype;
    Shape shape;
    const char *reason; /* why it is in memory */
    bool kept;          /* something reads it after the commands that fill it */

    /* For command/lifetimes.c, which decides when it gets memory and who has that next. */
    size_t uses; /* by commands that are still to come */
    bool placed, passed_on;
} Temporary;

/* A dense stored node in a new temporary. `reason` must last, as a literal does. */
Node *node_temporary(clv_dtype dtype, const Shape *shape, const char *reason);

/* NULL for any other storage. */
static inline Temporary *storage_as_temporary(Storage *storage) {
    return storage->temporary ? (Temporary *)(void *)storage : NULL;
}

/* The storage that owns its memory. Temporaries that take turns in the same memory give the same.
 */
static inline Storage *storage_memory(Storage *storage) {
    Temporary *temporary = storage_as_temporary(storage);
    return temporary && temporary->backing ? temporary->backing : storage;
}

/* Makes the memory of a stored node outlast its commands. Returns the node, and accepts NULL. */
Node *temporary_keep(Node *node);

/* Gives it memory, or with NULL takes that away. */
void temporary_back(Temporary *temporary, Storage *backing);

#endif
