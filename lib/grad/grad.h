/* Reverse-mode differentiation: from the graph of an output to the graphs of its gradients. */
#ifndef CLVIEW_GRAD_GRAD_H
#define CLVIEW_GRAD_GRAD_H

#include "graph/node.h"

typedef struct Gradient {
    Node *variable; /* given: a stored node or a constant */
    Node *value;    /* zeros if nothing flows to the variable */
    bool reached;   /* the output reads the variable, though perhaps only through steps */
} Gradient;

/* One backward pass from `output`, which is real and not stored. `seed` is its cotangent: a float
 * of its shape, or of rank 0. Takes time linear in the size of the graph. */
clv_status grad_backward(Node *output, Node *seed, size_t count, Gradient *gradients);

/* True for floats, and for a host integer, which is differentiated as the real number that it is.
 */
bool grad_varies_smoothly(const Node *node);

#endif
