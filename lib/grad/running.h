/* Derivatives of scans and of products. None divides by a factor, so zeros among those give the
 * right answer, in derivatives of every order. */
#ifndef CLVIEW_GRAD_RUNNING_H
#define CLVIEW_GRAD_RUNNING_H

#include "grad/cotangent.h"

/* For each element, the product of the other elements that it shares a reduction over `axes` with.
 */
Node *product_of_others(Node *factors, AxisSet axes);

/* What the input of a running sum or product receives of a cotangent that has the node's shape and
 * type. */
Node *through_scan(Node *scan, Node *cotangent);

/* The same for `values`, whose running minima or maxima are `extremes`. Each result is shared
 * evenly among the values up to it that equal it. */
Cotangent through_running_extreme(Node *values, Node *extremes, Node *cotangent, int axis);

#endif
