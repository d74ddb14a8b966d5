/* NumPy's products of vectors and tensors. No operand is a record or a failure, axes are valid,
 * and lengths are checked here. */
#ifndef CLVIEW_GRAPH_TENSOR_PRODUCTS_H
#define CLVIEW_GRAPH_TENSOR_PRODUCTS_H

#include "graph/record.h"

/* Sums over axis a_axes[k] of `a` together with axis b_axes[k] of `b`, for each k below `count`. */
Node *node_tensordot(Value a, Value b, int count, const int *a_axes, const int *b_axes);

Node *node_inner(Value a, Value b);
Node *node_vecdot(Value a, Value b, int a_axis, int b_axis);
Node *node_vdot(Value a, Value b);
Node *node_kron(Value a, Value b);

/* Of the vectors along the last axes. */
Value value_cross(Value a, Value b);

#endif
