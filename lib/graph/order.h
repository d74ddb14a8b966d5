/* The nodes that sort and search. They take operands of any type, and pass NULL on. */
#ifndef CLVIEW_GRAPH_ORDER_H
#define CLVIEW_GRAPH_ORDER_H

#include "graph/node.h"

Node *node_sort(Node *node, int axis);
Node *node_argsort(Node *node, int axis);

/* Element k of each line along `axis` goes to the position that is element k of the same line of
 * `order`: int64 permutations, of the node's shape. */
Node *node_place(Node *node, Node *order, int axis);

/* The permutations that undo those of `order`. */
Node *node_inverse_order(Node *order, int axis);

/* Compares in `dtype`. `sorted` has one axis. */
Node *node_search(Node *sorted, Node *values, clv_dtype dtype, bool right);

#endif
