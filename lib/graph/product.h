/* Matrix products with NumPy's rules. Each is built as a sum of elementwise products, and
 * lib/simplify chooses how to multiply it. */
#ifndef CLVIEW_GRAPH_PRODUCT_H
#define CLVIEW_GRAPH_PRODUCT_H

#include "graph/node.h"

/* Each checks the shapes. */
Node *node_matmul(Node *a, Node *b);
Node *node_dot(Node *a, Node *b);
Node *node_outer(Node *a, Node *b);

#endif
