/* Gradients through solves, determinants and factors. */
#ifndef CLVIEW_GRAD_LINALG_H
#define CLVIEW_GRAD_LINALG_H

#include "graph/node.h"

/* What input `index` receives of a cotangent that has the node's shape and type. */
Node *through_linalg(Node *node, size_t index, Node *cotangent);

#endif
