/* Forward mode: from the variables up, each node gets its derivative along their tangents. */
#ifndef CLVIEW_GRAD_FORWARD_H
#define CLVIEW_GRAD_FORWARD_H

#include "grad/grad.h"

/* Each variable's `value` is given: its tangent, of its shape or of rank 0, and complex only if the
 * variable is. `reached` is set. Each output gets a tangent of its shape, in the type that it is
 * summed in; or NULL, if nothing flows to it. */
clv_status grad_forward(size_t output_count, Node *const *outputs, size_t count,
                        Gradient *variables, Node **tangents);

#endif
