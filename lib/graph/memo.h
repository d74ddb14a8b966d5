/* A memo is what the library has learnt about a node, as opposed to what the node means.
 *
 * A node is stale once elements that it reads have been written. A write marks every node above
 * those elements at once, so asking costs nothing.
 *
 * A node's result is the memory in which an earlier statement left its elements, for later ones to
 * reuse. A node is in demand while a handle can still reach it without passing a node that has a
 * result. A result is dropped with the last of its demand, so no memory is held for a value that
 * nobody can ask for. */
#ifndef CLVIEW_GRAPH_MEMO_H
#define CLVIEW_GRAPH_MEMO_H

#include "base/object.h"
#include "base/shape.h"

typedef struct Node Node;

/* One input of `user`, in the list of that input's users. */
typedef struct NodeUse {
    Node *user;
    struct NodeUse *next, **link;
} NodeUse;

/* What lib/simplify estimates about a node and all that would fuse into it. */
typedef struct Estimate {
    int work;           /* for each element, in additions */
    bool costly;        /* some of that is a costly operation */
    bool has_short_sum; /* some of it is a short reduction, rewritten as elementwise work */
    bool has_total;     /* it reads a NODE_REDUCE */
    AxisSet steady;     /* axes along which it does not change */
    AxisSet unrolled;   /* short axes along which a kernel should have a body for each slice */
    uint64_t reads;     /* a bit, chosen by hashing, for each array that it reads */
} Estimate;

typedef struct Memo {
    NodeUse *users;
    Node *pending; /* links the nodes that a change has yet to visit */

    bool stale;   /* it reads elements that were written after it was built */
    bool foreign; /* it reads memory that the application can change unseen */
    bool inner;   /* a step within a gradient, which has no handle and so is no variable */

    size_t demand;   /* its handles, and its uses by demanded nodes that have no result */
    Node *result;    /* where an earlier statement left its elements; retained */
    Object *tables;  /* index tables made from its elements; retained */
    Object *history; /* see graph/history.h; retained */
    /* How many statements in a row have built on one another's expressions to reach this node. It
     * is 0 until a statement computes it, and then 1 more than the greatest among the nodes under
     * it that an earlier statement computed. */
    int generation;
    const char *line; /* under a profile, the line of the formula that made it; else NULL */

    /* These two hold while one statement is compiled. */
    Estimate estimate;
    Node *memory; /* where its commands so far have put the node */
} Memo;

/* For node.c. The first two add `node` to the users of its input k, and remove it. The third
 * removes it from all, and releases what the memo holds. */
void memo_link(Node *node, size_t k);
void memo_unlink(Node *node, size_t k);
void memo_finish(Node *node);

/* For a NODE_LOAD whose elements were written, or whose storage became foreign. */
void memo_spread_change(Node *load);

/* Add and remove a handle's demand for a node. Both accept NULL. */
void node_demand(Node *node);
void node_waive(Node *node);

/* The node's elements in memory, if a statement left them there and they still hold. A result that
 * was computed straight into a user's array is a NODE_LOAD, and holds until that may have changed.
 */
Node *node_result(const Node *node);

/* Does nothing unless the node is in demand. */
void node_keep_result(Node *node, Node *result);

/* CLV_ERR_STALE, with the array at fault, if the node is stale. */
clv_status node_require_fresh(const Node *node);

/* The same error, for a node that reads the elements of `load`. */
clv_status refuse_stale(const Node *load);

#endif
