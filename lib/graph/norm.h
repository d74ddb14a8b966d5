/* Vector norms that neither overflow nor underflow on the way to a result that fits. */
#ifndef CLVIEW_GRAPH_NORM_H
#define CLVIEW_GRAPH_NORM_H

#include "graph/node.h"

/* The norm over `axes`, which stay, with length 1. `values` is float32, float64 or complex, and has
 * elements. There is at least one axis, and `order` is finite and neither 0 nor 1. */
Node *node_norm(Node *values, AxisSet axes, double order);

/* For an OP_NORM node: the real elements that it measures, or the sizes of complex ones. */
Node *norm_elements(const Node *norm);

/* Its derivative by each of those, except where `condition` is false: there it is 0. */
typedef struct NormSlope {
    Node *value, *condition;
} NormSlope;

NormSlope norm_slope(Node *norm);

#endif
