/* Ghosts: storages without memory, on which a journal's graphs are built.
 *
 * A ghost stands for one real storage, and does not keep it alive. A derived program has ghosts of
 * its own too. Whoever plays a program gives each ghost new memory. */
#ifndef CLVIEW_JOURNAL_GHOST_H
#define CLVIEW_JOURNAL_GHOST_H

#include "graph/node.h"

typedef struct Ghost {
    Storage storage;
    Storage *real;          /* NULL once that is freed */
    struct Ghost *start_of; /* if it stands for what another held at the start; retained */
    clv_dtype float_type;   /* the first real type that it was used as, or DTYPE_NONE */
    bool mixed;             /* it was used as another real type too */
    bool has_integers;
} Ghost;

/* What a real storage retains. */
typedef struct Link {
    Object object;
    Ghost *ghost;    /* retained */
    Object *journal; /* of the text that wrote it, once that has ended; retained, or NULL */
} Link;

Ghost *ghost_new(int64_t bytes);

/* Makes it, if there is none yet. */
Ghost *ghost_of(Storage *real);

/* NULL for any other storage, and for NULL. */
static inline Ghost *as_ghost(Storage *storage) {
    return storage && storage->ghost ? (Ghost *)(void *)storage : NULL;
}

void ghost_note_use(Ghost *ghost, const Node *node);

/* A dense stored node in a new ghost. */
Node *ghost_array(clv_dtype dtype, const Shape *shape);

/* A stored node in a new ghost, whose positions share an element where those of `node` do. */
Node *ghost_beside(const Node *node, clv_dtype dtype);

/* All of a storage of the ghost's size, in a type that keeps every bit. That is the ghost's own if
 * it can be, so that a copy has a derivative. */
Node *ghost_contents(const Ghost *ghost, Storage *storage);

/* All of a storage, as bytes. */
Node *storage_as_bytes(Storage *storage);

#endif
