/* A ghost is a storage without memory. The journal builds its graphs on ghosts, in the place of the
 * real storages, so that it keeps none of those alive.
 *
 * A ghost stands for at most one real storage. A derived program also makes ghosts of its own, for
 * cotangents and saved values. exec/play.c gives each ghost new memory when it runs a program. */
#ifndef CLVIEW_JOURNAL_GHOST_H
#define CLVIEW_JOURNAL_GHOST_H

#include "graph/node.h"

typedef struct Ghost {
    Storage storage;
    Storage *real;          /* NULL once that is freed */
    struct Ghost *start_of; /* if it stands for what another held at the start; retained */
    clv_dtype float_type;   /* the first float type that it was used as, or DTYPE_NONE */
    bool mixed;             /* it was used as floats of another size too */
    bool has_integers;
} Ghost;

/* What Storage.link points to. It is freed with the real storage, and tells the ghost so. */
typedef struct Link {
    Object object;
    Ghost *ghost;    /* retained */
    Object *journal; /* of the ended formula that wrote it; retained, or NULL */
} Link;

Ghost *ghost_new(int64_t bytes);

/* The ghost of a real storage. It is made if there is none yet. */
Ghost *ghost_of(Storage *real);

/* NULL for any other storage, and for NULL. */
static inline Ghost *as_ghost(Storage *storage) {
    return storage && storage->ghost ? (Ghost *)(void *)storage : NULL;
}

void ghost_note_use(Ghost *ghost, const Node *node);

/* A dense stored node in a new ghost. */
Node *ghost_array(clv_dtype dtype, const Shape *shape);

/* A stored node of the shape of `node`, in a new ghost. Two of its positions share an element just
 * where those of `node` do. */
Node *ghost_beside(const Node *node, clv_dtype dtype);

/* All of `storage`, which has the ghost's size, as a vector for copying. The type is one whose copy
 * keeps every bit. It is the ghost's own float type where possible, so that the copy has a
 * derivative. */
Node *ghost_contents(const Ghost *ghost, Storage *storage);

/* All of a storage, as bytes. */
Node *storage_as_bytes(Storage *storage);

#endif
