/* Derivatives that are taken forwards.
 *
 * A node is pointwise if each of its elements depends on the same element of one variable, and on
 * no other. Its slope is that derivative, for each element. Built from the variable upwards, the
 * slopes of one order recur as nodes of the next and merge with them, so repeated derivatives grow
 * as a power of their order. Built backwards they share little, and grow exponentially. */
#ifndef CLVIEW_GRAD_SLOPES_H
#define CLVIEW_GRAD_SLOPES_H

#include "grad/variable.h"
#include "graph/walk.h"

typedef struct Slopes {
    const Order *order;
    struct Slope *items; /* one for each node of the order */
} Slopes;

clv_status slopes_start(Slopes *slopes, const Order *order);

/* For each node that changes smoothly with a variable, after its inputs. `variables` are those
 * that the node itself is, or reads. */
void slopes_mark(Slopes *slopes, const Node *node, const VariableList *variables);

/* Takes over a node's whole cotangent, if the node is pointwise and that is one known number. */
bool slopes_take(Slopes *slopes, const Node *node, Cotangent cotangent);

/* Gives the variables what follows from the cotangents that were taken. */
clv_status slopes_finish(Slopes *slopes);

#endif
