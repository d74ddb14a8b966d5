/* Graph traversal without recursion, meeting each shared node once. */
#ifndef CLVIEW_GRAPH_WALK_H
#define CLVIEW_GRAPH_WALK_H

#include "base/hash.h"
#include "graph/node.h"

/* The nodes of a graph, each listed after its inputs. A walk leaves no mark on them, so walks may
 * nest. */
typedef struct Order {
    Node **nodes;
    size_t count;
    Numbering *places; /* each node's place; NULL while a linear search is fast enough */
} Order;

/* Whether a walk stops at a node, and leaves its inputs out. */
typedef bool (*IsLeaf)(const Node *node, const void *context);

/* Lists what the roots reach, in pool memory. `is_leaf` may be NULL. */
clv_status graph_walk(size_t root_count, Node *const *roots, IsLeaf is_leaf, const void *context,
                      Order *order);

/* The k for which nodes[k] is `node`, or the count if there is none. */
size_t order_place(const Order *order, const Node *node);

#endif
