/* NumPy's differences, derivatives, integrals and polynomials, composed of slices and arithmetic.
 *
 * Axes are valid. Each function checks the shapes of its operands, and passes NULL on. */
#ifndef CLVIEW_GRAPH_CALCULUS_H
#define CLVIEW_GRAPH_CALCULUS_H

#include "graph/node.h"

/* The order of a difference and the coefficients of a polynomial are unrolled, up to this many. */
enum { MAX_UNROLLED_TERMS = 1024 };

/* `order` is not negative. */
Node *node_differences(Node *node, int axis, int64_t order);

/* `edge_order` is 1 or 2. */
Node *node_sampled_derivative(Node *samples, int axis, Node *spacing, int edge_order);

/* `axis` may be negative, as the user gave it, since broadcasting with `spacing` may add leading
 * axes. */
Node *node_trapezoid(Node *samples, int axis, Node *spacing);

/* The spacing for node_trapezoid, from the coordinates of samples of that rank. */
Node *node_intervals(Node *coordinates, int axis, int rank);

Node *node_polynomial(Node *coefficients, Node *x);

#endif
