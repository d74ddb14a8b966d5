/* The nodes that sort and search. Both take operands of any type, and pass NULL on. */
#ifndef CLVIEW_GRAPH_ORDER_H
#define CLVIEW_GRAPH_ORDER_H

#include "graph/node.h"

Node *node_argsort(Node *node, int axis);

/* Compares in `dtype`. `sorted` has one axis. */
Node *node_search(Node *sorted, Node *values, clv_dtype dtype, bool right);

#endif
