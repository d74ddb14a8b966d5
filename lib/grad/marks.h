/* How each node of a graph depends on the variables.
 *
 * Derivatives only pass through the nodes that do so smoothly. So an operation without one is an
 * error only if a derivative has to pass through it. */
#ifndef CLVIEW_GRAD_MARKS_H
#define CLVIEW_GRAD_MARKS_H

#include "grad/variable.h"

typedef struct Mark {
    bool smooth;            /* the node changes with a variable, and not only in steps */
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

/* Whether a derivative passes between a smooth node and the recipient for its input k. */
bool derivative_passes(const Marks *marks, const Node *node, size_t k);

clv_status refuse_reinterpreting(clv_dtype from, clv_dtype to);

#endif
