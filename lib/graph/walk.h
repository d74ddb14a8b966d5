/* Graph traversal without recursion, meeting each shared node once. */
#ifndef CLVIEW_GRAPH_WALK_H
#define CLVIEW_GRAPH_WALK_H

#include "graph/node.h"

/* Nodes, each after its inputs. nodes[k]->place is k until another walk meets that node. */
typedef struct Order {
    Node **nodes;
    size_t count;
} Order;

/* Lists what the roots reach, in pool memory. The inputs of a node for which `is_leaf` holds are
 * not followed; `is_leaf` may be NULL. */
clv_status graph_walk(size_t root_count, Node *const *roots, bool (*is_leaf)(const Node *node),
                      Order *order);

#endif
