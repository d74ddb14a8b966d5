/** @file
 * Gradients.
 *
 * A derivative is a new expression, which fuses like any other and can be differentiated again.
 * Where its way passes through the writes of a formula or a capture, it is computed at once.
 * docs/gradients.md has the rules, and says which results of a capture can be read after a run.
 */
#ifndef CLVIEW_GRAD_H
#define CLVIEW_GRAD_H

#include <clview/types.h>

/** The derivative of `loss`, a real 0-d expression, by each element of `wrt`.
 *
 * `wrt` is a host scalar, or any stored array, view or record. It stands for the stored elements as
 * they are now, whichever handle the loss reached them through. The result has its shape and names,
 * and each position holds the total derivative by the element there. Unused parts and integer
 * fields get zeros. By a complex element x + iy it is dL/dx + i dL/dy.
 *
 * clv_copy() and clv_stop_gradient() cut the graph, and so does an assignment outside a capture.
 * Repeated indices add up, and tied maxima share evenly. Through elementwise operations and views,
 * the branch that clv_where() did not take contributes exactly 0, even if it holds NaN.
 *
 * Fails with CLV_ERR_GRADIENT if the loss never reaches `wrt`, or reaches it through an operation
 * that has no derivative. Outside a capture, clv_components(), clv_full() and the other calls that
 * make an array are such operations.
 */
CLV_API clv_array *clv_grad(clv_array *loss, clv_array *wrt);

/** clv_grad() for `count` variables, which share one backward pass.
 *
 * The loss must reach each of them. `gradients` receives `count` new handles, or NULLs on failure.
 */
CLV_API clv_status clv_grad_many(clv_array *loss, size_t count, clv_array *const *wrt,
                                 clv_array **gradients);

/** clv_grad_many(), which also computes the loss and the gradients at once, from one forward pass.
 * None of them goes stale when a variable is written. `value` receives the loss, or NULL. */
CLV_API clv_status clv_value_and_grad(clv_array *loss, size_t count, clv_array *const *wrt,
                                      clv_array **value, clv_array **gradients);

/** The vector-Jacobian product: the gradient of `sum(real(output * conj(cotangent)))` with
 * `cotangent` held fixed. `output` is of any shape, and `cotangent` broadcasts to it. */
CLV_API clv_array *clv_vjp(clv_array *output, clv_array *cotangent, clv_array *wrt);

/** The Jacobian-vector product, by forward mode: how fast `output` changes as `wrt` moves along
 * `tangent`. That broadcasts to `wrt`, and for a record has its fields or is one number. */
CLV_API clv_array *clv_jvp(clv_array *output, clv_array *wrt, clv_array *tangent);

/** clv_jvp() for `count` variables that move at once, each along its own tangent. */
CLV_API clv_array *clv_jvp_many(clv_array *output, size_t count, clv_array *const *wrt,
                                clv_array *const *tangents);

/** The Hessian of `loss` times `vector`, which is as a tangent of clv_jvp(). */
CLV_API clv_array *clv_hvp(clv_array *loss, clv_array *wrt, clv_array *vector);

/** The derivative of each element of `output` by each of `wrt`, with the shape of the first
 * followed by that of the second. Neither has fields, and at most one is complex. It is computed at
 * once, in one pass for each element of the smaller. */
CLV_API clv_array *clv_jacobian(clv_array *output, clv_array *wrt);

/** Computes `a` into a new array, as clv_copy() does, but gradients flow through it. Structs become
 * columns. Outside a capture, the result keeps alive what `a` reads, until it is written. */
CLV_API clv_array *clv_store(clv_array *a);

/** The value of `a`, through which no gradient flows. */
CLV_API clv_array *clv_stop_gradient(clv_array *a);

#endif
