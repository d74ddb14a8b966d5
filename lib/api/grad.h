/* Checks that the public derivatives share. */
#ifndef CLVIEW_API_GRAD_H
#define CLVIEW_API_GRAD_H

#include "grad/grad.h"

/* The handle's elements as they are now. They must be floats. */
Node *differentiable_output(const clv_array *handle, bool may_be_complex);

/* Messages give a variable as this and its number, from 1. formula/blame.c then adds its name. */
#define VARIABLE_BY_NUMBER "variable "

/* Refuses an expression. `index` is its place among the variables, for the message. */
clv_status check_variable(const Node *node, size_t index);

/* Refuses a variable that the output does not depend on, or that holds no floats. `gradients` are
 * those of its arrays, and `index` is its place among the variables, for the message. */
clv_status check_reached(const Gradient *gradients, size_t count, size_t index);

#endif
