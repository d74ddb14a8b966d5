/* What a loss is differentiated by: stored elements, or one host scalar.
 *
 * A load belongs to a variable if they share memory, whichever handles they came from. Its
 * cotangent is placed in the variable's own shape where that can be proven to hold all its
 * elements. Otherwise it goes to a flat image of the storage, which the variable's map then reads.
 */
#ifndef CLVIEW_GRAD_VARIABLE_H
#define CLVIEW_GRAD_VARIABLE_H

#include "grad/parts.h"

/* Starts as {0}, apart from `node`. */
typedef struct Variable {
    Node *node;   /* stored or constant */
    Parts inside; /* at positions in its shape */
    Parts beside; /* at byte offsets in its storage */
} Variable;

/* Whether `node`, of a loss's graph, is the variable or may read some of it. */
bool variable_meets(const Variable *variable, const Node *node);

/* Takes the cotangent of a node that meets the variable and has its type. */
clv_status variable_receive(Variable *variable, const Node *node, Cotangent cotangent);

/* The gradient, of the variable's shape and type. A host scalar's has the type of `loss`. */
Node *variable_gradient(Variable *variable, const Node *loss);

#endif
