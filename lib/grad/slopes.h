/* A shortcut in reverse mode, which keeps high derivatives small.
 *
 * A node is pointwise if each of its elements depends on the same element of one variable, and on
 * no other. Its slope is that derivative, for each element. Slopes are built forwards, from the
 * variable up. Those of one order then recur as nodes of the next and merge with them, so repeated
 * derivatives grow as a power of their order. Built backwards, they would grow exponentially. */
#ifndef CLVIEW_GRAD_SLOPES_H
#define CLVIEW_GRAD_SLOPES_H

#include "grad/variable.h"
#include "graph/walk.h"

typedef struct Slopes {
    const Order *order;
    struct Slope *items; /* one for each node of the order */
} Slopes;

clv_status slopes_start(Slopes *slopes, const Order *order);

/* Finds whether a node is pointwise. Call it for each smooth node, after its inputs. `variables`
 * are those that the node itself is, or reads. */
void slopes_mark(Slopes *slopes, const Node *node, const VariableList *variables);

/* If the node is pointwise and its cotangent is one known number, keeps that for slopes_finish and
 * returns true. The caller then passes nothing down from the node. */
bool slopes_take(Slopes *slopes, const Node *node, Cotangent cotangent);

/* Gives the variables what follows from the cotangents that were taken. */
clv_status slopes_finish(Slopes *slopes);

#endif
