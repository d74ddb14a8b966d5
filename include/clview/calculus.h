/** @file
 * Differences, derivatives, integrals and interpolation of sampled data, and polynomials.
 *
 * Each gives an expression, with NumPy's values and types, and has a gradient by every array that
 * it takes.
 */
#ifndef CLVIEW_CALCULUS_H
#define CLVIEW_CALCULUS_H

#include <clview/types.h>

/** Each element less the one before it along an axis, taken `order` times; for bools, whether they
 * differ. The axis shortens by `order`, or becomes empty. */
CLV_API clv_array *clv_diff(clv_array *a, int axis, int64_t order);

/** The derivative of samples along an axis, as numpy.gradient: central differences inside, and
 * one-sided ones of `edge_order` 1 or 2 at the ends. `spacing` is 0-d, or a vector with the
 * coordinate of each sample. To differentiate an expression, see clv_grad(). */
CLV_API clv_array *clv_gradient(clv_array *samples, int axis, clv_array *spacing, int edge_order);

/** The integral along an axis by the trapezoidal rule. `spacing` is the width of each interval, and
 * broadcasts against them. */
CLV_API clv_array *clv_trapezoid(clv_array *samples, int axis, clv_array *spacing);

/** clv_trapezoid() for samples at `coordinates`: a vector, or an array of their rank. */
CLV_API clv_array *clv_trapezoid_at(clv_array *samples, int axis, clv_array *coordinates);

/** The values at `x` of the straight lines through the points (`xp`, `fp`), and the first or last
 * of `fp` outside them. Both are vectors, and `xp` must ascend, which is not checked. The result is
 * float64 or complex128; on a device without fp64, it has single precision.
 *
 * The interval of each `x` is found now, as indices are by clv_take(). This call does not wait. */
CLV_API clv_array *clv_interp(clv_array *x, clv_array *xp, clv_array *fp);

/** clv_interp() that gives the 0-d `left` and `right` outside the points. */
CLV_API clv_array *clv_interp_with(clv_array *x, clv_array *xp, clv_array *fp, clv_array *left,
                                   clv_array *right);

/** clv_interp() of a function with a `period`, which is not 0. `xp` may be in any order. */
CLV_API clv_array *clv_interp_periodic(clv_array *x, clv_array *xp, clv_array *fp, double period);

/** A polynomial at `x`, by Horner's rule. Its `coefficients` lie along their first axis, from the
 * highest power down; any other axes broadcast against `x`. */
CLV_API clv_array *clv_polyval(clv_array *coefficients, clv_array *x);

#endif
