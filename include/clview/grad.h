/** @file
 * Gradients.
 *
 * A gradient is a new lazy expression, built from the graph of its loss. It fuses like any other,
 * and can be differentiated again.
 */
#ifndef CLVIEW_GRAD_H
#define CLVIEW_GRAD_H

#include <clview/types.h>

/** The derivative of `loss`, a real 0-d expression, by each element of `wrt`.
 *
 * `wrt` is a host scalar, or any stored array, view or record. It stands for the stored elements,
 * whichever handle the loss reached them through. The result has its shape and names, and each
 * position holds the total derivative by the element there. Unused parts and integer fields get
 * zeros.
 *
 * clv_copy() and clv_stop_gradient() cut the graph. Repeated indices add up, and tied maxima share
 * evenly. Through elementwise operations and views, the branch that clv_where() did not take
 * contributes exactly 0, even if it holds NaN.
 *
 * Fails with CLV_ERR_GRADIENT if the loss never reaches `wrt`, or reaches it through an operation
 * that has no derivative, such as any on complex numbers.
 */
CLV_API clv_array *clv_grad(clv_array *loss, clv_array *wrt);

/** clv_grad() for `count` variables, which share one backward pass.
 *
 * The loss must reach each of them. `gradients` receives `count` new handles, or NULLs on failure.
 */
CLV_API clv_status clv_grad_many(clv_array *loss, size_t count, clv_array *const *wrt,
                                 clv_array **gradients);

/** The vector-Jacobian product: the gradient of `sum(output * cotangent)` with `cotangent` held
 * fixed. `output` is real and of any shape, and `cotangent` broadcasts to it. */
CLV_API clv_array *clv_vjp(clv_array *output, clv_array *cotangent, clv_array *wrt);

/** The value of `a`, through which no gradient flows. */
CLV_API clv_array *clv_stop_gradient(clv_array *a);

#endif
