/* A history says what a storage's contents were computed from. A gradient consults it to learn
 * whether the loss depends on the variable through memory, and by which kinds of way
 * (graph/ways.h). It holds no graphs, so it can't say how: the journal does that.
 *
 * A stamp identifies the present contents of some elements of a storage, or a host scalar. It
 * expires when they are overwritten or freed. A tie links a storage to a stamp that it depends on
 * differentiably, directly or through other storages. Neither keeps any array alive, and ties to
 * expired stamps are dropped, so a history does not grow with the trips of a loop.
 *
 * Ties are kept for whole storages, so they may report a way that does not exist.
 *
 * The one exception to holding no graphs is an origin: the expression that clv_store computed an
 * array from. While it is fresh, a gradient passes through it and needs no journal. */
#ifndef CLVIEW_GRAPH_HISTORY_H
#define CLVIEW_GRAPH_HISTORY_H

#include "graph/ways.h"
#include "graph/writes.h"

/* A write, and what it does to a gradient. */
typedef struct Passage {
    Assignment pair;
    Ways way;
} Passage;

/* Ties the destinations of one statement to what its sources read. */
clv_status history_note_writes(size_t count, const Passage *passages, bool adds);

/* For a write that makes no ties: forgets the history of what it replaces. A NULL source means an
 * upload from the host. */
void history_note_overwrite(Assignment pair, bool adds);

/* Notes that `destination` is a copy of `source`, a stored node or a host scalar, which cuts
 * gradients. */
clv_status history_note_cut(const Node *destination, Node *source);

/* Notes that a formula has put the expression `original` in memory, without the user asking. Such
 * storage is automatic. */
clv_status history_note_store(const Node *stored, Node *original);
bool history_is_automatic(const Storage *storage);

/* Gives `origin` to the dense array that clv_store made of it. The array keeps it until it is
 * written. */
clv_status history_note_origin(const Node *stored, Node *origin);
bool history_has_origin(const Node *stored);

/* Drops the origin of a storage that is being written. */
void history_forget_origin(const Node *written);

/* Drops the origins of all that `source` reads. A capture must do so, since its program may run
 * after they have gone stale. */
clv_status history_forget_origins(Node *source);

/* Rewrites the roots so that gradients can see origins: each load of an array whose origin is fresh
 * becomes an OP_KEPT of the load and the origin. */
clv_status history_show_origins(size_t count, Node **roots);

/* Notes that a loop has replaced the host scalar `original` by `node`. A gradient that would have
 * to pass from one to the other is then an error, and not silently 0. */
clv_status history_note_stand_in(Node *node, Node *original);

/* Takes the writes of a loop's body, which were noted for one trip, and adds the ties that further
 * trips would make. */
clv_status history_note_loop(size_t count, const Passage *passages);

/* If a host scalar has a long graph, drops it, and keeps only ties that make a gradient through it
 * an error. A loop that updates a number thus holds no growing graph. */
clv_status history_shorten(Node *scalar);

/* The ways through memory from `variable`, which is stored or a host scalar, to `output`, which has
 * been through history_show_origins. */
clv_status history_find_ways(Node *output, const Node *variable, Ways *ways);

/* The ways from `variable` to anything in the storage of `stored`. */
Ways history_ways_into(const Node *stored, const Node *variable);

/* Whether it writes some elements back as they were, as a write through a mask may. */
bool write_keeps_some(Assignment pair);

#endif
