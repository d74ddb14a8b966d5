/* Differentiation: from the graphs of some outputs to the graphs of their derivatives. The result
 * is made of ordinary nodes, so it is simplified, fused and differentiated like any other.
 *
 * grad.c visits the nodes from the outputs down. rules.c turns a node's cotangent (cotangent.h)
 * into a share for each input, parts.c adds up the shares that one node receives, and variable.c
 * gathers those of loads into gradients. Nothing here passes through a write: lib/journal does
 * that. */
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
    bool reached;        /* an output reads the variable, even if only through step functions */
} Gradient;

/* One backward pass, in time linear in the size of the graph. It does not enter the nodes of
 * `fixed`, which may be NULL. */
clv_status grad_backward(size_t seed_count, const Seed *seeds, size_t count, Gradient *gradients,
                         const Order *fixed);

#endif
