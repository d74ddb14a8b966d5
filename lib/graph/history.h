/* What stored elements were computed from, so that a gradient can tell when its way is cut.
 *
 * A reading stands for some elements of a storage as they are now, or for a host scalar. It expires
 * when they are overwritten or freed. A tie says that a storage was computed smoothly from a
 * reading, directly or through other storages. Neither keeps any array or graph alive, and expired
 * ties are dropped, so a history does not grow with the trips of a loop.
 *
 * Ties are kept for whole storages, so they err towards finding a cut. */
#ifndef CLVIEW_GRAPH_HISTORY_H
#define CLVIEW_GRAPH_HISTORY_H

#include "graph/writes.h"

typedef enum Cut {
    CUT_NONE,
    CUT_BY_WRITE,  /* by a copy or a write that the user asked for */
    CUT_AUTOMATIC, /* only by what a text stored of its own accord */
} Cut;

/* Ties the destinations to what the sources read. */
clv_status history_note_writes(Writes writes);

/* Whether it writes some elements back as they were, as a write through a mask may. */
bool history_keeps_some(Assignment pair);

/* Forgets what a write through a stored node replaces, where nothing else is noted of the write. */
void history_note_overwrite(const Node *written);

/* For new memory that a text has put in the place of the expression `original`. */
clv_status history_note_store(const Node *stored, Node *original);
bool history_is_automatic(const Storage *storage);

/* For a node that a loop has put in the place of the host scalar `original`. */
clv_status history_note_stand_in(Node *node, Node *original);

/* For the destinations of a body that was noted once, and runs many times. In later trips each may
 * come to depend on whatever any of them did. */
clv_status history_note_loop(size_t count, Node *const *destinations);

/* If a host scalar has a long graph, leaves it with ties in place of that. */
clv_status history_shorten(Node *scalar);

/* The worst cut on any way from `variable`, which is stored or a host scalar, to `output`. */
clv_status history_find_cut(Node *output, const Node *variable, Cut *cut);

#endif
