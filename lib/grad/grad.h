/* Differentiation: from the graphs of some outputs to the graphs of their derivatives. */
#ifndef CLVIEW_GRAD_GRAD_H
#define CLVIEW_GRAD_GRAD_H

#include "grad/cotangent.h"
#include "graph/walk.h"

/* An output, which is not stored, and its cotangent. */
typedef struct Seed {
    Node *output;
    Cotangent cotangent;
} Seed;

typedef struct Gradient {
    /* Given: a host scalar; or a stored node, which stands for its elements in every load; or a
     * load, which stands for itself alone. */
    Node *variable;
    Node *value;         /* zeros if nothing flows to the variable; NULL for a load */
    Cotangent cotangent; /* for a load, and NO_COTANGENT if nothing flows to it */
    bool reached;        /* an output reads the variable, though perhaps only through steps */
} Gradient;

/* One backward pass, in time linear in the size of the graph. It does not enter the nodes of
 * `fixed`, which may be NULL. */
clv_status grad_backward(size_t seed_count, const Seed *seeds, size_t count, Gradient *gradients,
                         const Order *fixed);

#endif
