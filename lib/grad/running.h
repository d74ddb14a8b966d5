/* Derivatives of running sums and of products. None divides, so zeros among the factors give the
 * right answer, in derivatives of every order. */
#ifndef CLVIEW_GRAD_RUNNING_H
#define CLVIEW_GRAD_RUNNING_H

#include "graph/node.h"

/* For each element, the product of the other elements that it shares a reduction over `axes` with.
 */
Node *product_of_others(Node *factors, AxisSet axes);

/* What the input of a NODE_SCAN receives of a cotangent that has the node's shape and type. */
Node *through_scan(Node *scan, Node *cotangent);

#endif
