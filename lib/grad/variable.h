/* A variable is what a loss is differentiated by: stored elements, or one host scalar.
 *
 * A load belongs to a variable if they share memory, whichever handles they came from. If the load
 * provably lies within the variable, its cotangent is placed in the variable's own shape. Otherwise
 * it goes to an image: a flat array with an element for each offset in the storage. The variable's
 * map then reads the gradient from that. */
#ifndef CLVIEW_GRAD_VARIABLE_H
#define CLVIEW_GRAD_VARIABLE_H

#include "base/hash.h"
#include "grad/grad.h"
#include "grad/parts.h"

typedef struct Variable {
    Footprint footprint; /* of a stored node */
    bool reached;        /* the loss reads it */
    Node *node;          /* as in a Gradient */
    Parts inside;        /* at positions in its shape */
    Parts beside;        /* at byte offsets in its storage */
} Variable;

typedef LIST_OF(Variable *) VariableList;

/* All the variables of a gradient, in the pool. */
typedef struct Variables {
    Variable *items;
    Numbering *sources;       /* the storage of each, or else its node */
    struct Relatives *groups; /* for each source */
} Variables;

clv_status variables_start(Variables *variables, size_t count, const Gradient *gradients);

/* Appends the variables that `node`, of a loss's graph, is or may read some of. */
clv_status variables_find(const Variables *variables, const Node *node, VariableList *found);

/* Takes the cotangent of a node that meets the variable. */
clv_status variable_receive(Variable *variable, const Node *node, Cotangent cotangent);

/* The precision of the loss, real or complex as the host scalar is. */
clv_dtype host_gradient_type(const Node *scalar, const Node *loss);

/* The gradient, of the variable's shape and type. */
Node *variable_gradient(Variable *variable, const Node *loss);

#endif
