/* What stored elements were computed from, so that a gradient can tell which ways lead to them.
 *
 * A stamp stands for some elements of a storage as they are now, or for a host scalar. It expires
 * when they are overwritten or freed. A tie says that a storage was computed smoothly from a
 * stamp, directly or through other storages. Neither keeps any array or graph alive, and expired
 * ties are dropped, so a history does not grow with the trips of a loop.
 *
 * Ties are kept for whole storages, so they err towards finding a way. */
#ifndef CLVIEW_GRAPH_HISTORY_H
#define CLVIEW_GRAPH_HISTORY_H

#include "graph/ways.h"
#include "graph/writes.h"

/* A write, and the way that it makes. */
typedef struct Passage {
    Assignment pair;
    Ways way;
} Passage;

/* Ties the destinations of one statement to what its sources read. */
clv_status history_note_writes(size_t count, const Passage *passages, bool adds);

/* Forgets what a write replaces, where nothing else is noted of it. A NULL source is the host. */
void history_note_overwrite(Assignment pair, bool adds);

/* Adds one tie, to a stored node or a host scalar. */
clv_status history_note_cut(const Node *destination, Node *source);

/* For new memory that a text has put in the place of the expression `original`. */
clv_status history_note_store(const Node *stored, Node *original);
bool history_is_automatic(const Storage *storage);

/* For the dense array that clv_store made of `origin`, which it keeps until it is written. */
clv_status history_note_origin(const Node *stored, Node *origin);
bool history_has_origin(const Node *stored);

/* For a write of which nothing else is noted. */
void history_forget_origin(const Node *written);

/* For what a capture reads: its program may run when the origins no longer hold. */
clv_status history_forget_origins(Node *source);

/* Puts an OP_KEPT in the place of each load of such an array, while its origin is fresh. */
clv_status history_show_origins(size_t count, Node **roots);

/* For a node that a loop has put in the place of the host scalar `original`. */
clv_status history_note_stand_in(Node *node, Node *original);

/* For the writes of a body that was noted once, and runs many times. Ties then hold for any trip.
 */
clv_status history_note_loop(size_t count, const Passage *passages);

/* If a host scalar has a long graph, leaves it with ties in place of that. */
clv_status history_shorten(Node *scalar);

/* The ways through memory from `variable`, which is stored or a host scalar, to `output`, whose
 * origins are shown. */
clv_status history_find_ways(Node *output, const Node *variable, Ways *ways);

/* The same for all that a stored node's storage holds. */
Ways history_ways_into(const Node *stored, const Node *variable);

/* Whether it writes some elements back as they were, as a write through a mask may. */
bool write_keeps_some(Assignment pair);

#endif
