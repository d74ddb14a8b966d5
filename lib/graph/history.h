/* What stored elements were computed from, so that a gradient can tell which ways lead to them.
 *
 * A reading stands for some elements of a storage as they are now, or for a host scalar. It expires
 * when they are overwritten or freed. A tie says that a storage was computed smoothly from a
 * reading, directly or through other storages. Neither keeps any array or graph alive, and expired
 * ties are dropped, so a history does not grow with the trips of a loop.
 *
 * Ties are kept for whole storages, so they err towards finding a way. */
#ifndef CLVIEW_GRAPH_HISTORY_H
#define CLVIEW_GRAPH_HISTORY_H

#include "graph/writes.h"

/* What a way through memory does to a gradient. */
typedef enum WayKind {
    WAY_RECORDED = 1, /* it flows, through the journal of a text */
    WAY_CAPTURED = 2, /* the same for a capture; once that has ended, it is cut */
    WAY_CUT = 4,      /* by a copy or a write that the user asked for */
    WAY_CREATED = 8,  /* refused: a C call made an array */
    WAY_LOST = 16,    /* refused: nothing says how it went */
} WayKind;

typedef struct Ways {
    unsigned kinds;
    uint64_t first, last; /* the epochs of the writes through which they flow */
    uint64_t capture;     /* the epoch at which that of WAY_CAPTURED began */
    const char *call;     /* one that created an array; a literal */
} Ways;

/* Leaves out the ways of captures before that one. What they wrote is merely the state that it
 * starts from, as it is for the second run of one program. */
Ways ways_in_capture(Ways ways, uint64_t capture);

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

/* Whether a stored node has every byte of its storage. */
bool node_covers_storage(const Node *node);

#endif
