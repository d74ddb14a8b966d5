/* Marks say how each node of a graph depends on the variables.
 *
 * A node is smooth if it depends on one through floats alone, with no comparison, integer or
 * stop_gradient between. Derivatives pass only through smooth nodes, so an operation that has no
 * derivative is an error only if it is one of them. */
#ifndef CLVIEW_GRAD_MARKS_H
#define CLVIEW_GRAD_MARKS_H

#include "grad/variable.h"

typedef struct Mark {
    bool smooth;            /* it depends smoothly on a variable */
    VariableList variables; /* those that it is, or reads */
} Mark;

typedef struct Marks {
    Order order;
    const Order *fixed;
    Variables variables;
    Mark *items; /* one for each node of the order */
} Marks;

/* They live in the pool. `fixed` is as for grad_backward. */
clv_status marks_find(Marks *marks, size_t output_count, Node *const *outputs, size_t count,
                      const Gradient *gradients, const Order *fixed);

/* Whether a derivative passes between a smooth node and its input k, or whatever rule_recipient
 * names in its place. */
bool derivative_passes(const Marks *marks, const Node *node, size_t k);

clv_status refuse_reinterpreting(clv_dtype from, clv_dtype to);

#endif
