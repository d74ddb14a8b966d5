/* Storing expressions so that gradients still flow through them, which they don't through
 * clv_copy. */
#ifndef CLVIEW_API_STORE_H
#define CLVIEW_API_STORE_H

#include "exec/exec.h"

/* Computes the nodes in one statement, and replaces each by the array that holds it. */
clv_status store_nodes(Executor *executor, size_t count, Node **nodes);

/* Whether a new array of `count` elements is better fused into its readers. A text stores it if it
 * must, as it does any computed local. */
bool stays_expression(const clv_context *context, int64_t count);

/* clv_copy for the functions of formulas that make a new array. Gradients flow through it, and a
 * tiny one may stay an expression. */
clv_array *copy_as_new_array(clv_array *a);

#endif
