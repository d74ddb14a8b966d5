/** @file
 * Reductions and running totals.
 *
 * Each gives an expression that stays on the device and is computed once, however many statements
 * use it. The short form reduces all axes to a 0-d array. The `_axes` form takes a list, such as
 * CLV_DIMS(0, 2) or CLV_ALL_AXES; with `keepdims` those axes stay, with length 1.
 */
#ifndef CLVIEW_REDUCE_H
#define CLVIEW_REDUCE_H

#include <clview/types.h>

/** The sum. Bools and narrow integers give 64-bit integers; float16 adds up in float32. */
CLV_API clv_array *clv_sum(clv_array *a);
/** clv_sum() over the listed axes. */
CLV_API clv_array *clv_sum_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The product, with the types of clv_sum(). */
CLV_API clv_array *clv_prod(clv_array *a);
/** clv_prod() over the listed axes. */
CLV_API clv_array *clv_prod_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The least element. NaN propagates, and an empty axis is an error. */
CLV_API clv_array *clv_min(clv_array *a);
/** clv_min() over the listed axes. */
CLV_API clv_array *clv_min_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The greatest element. NaN propagates, and an empty axis is an error. */
CLV_API clv_array *clv_max(clv_array *a);
/** clv_max() over the listed axes. */
CLV_API clv_array *clv_max_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The int64 row-major position, within the reduced axes, of the first NaN or first minimum. */
CLV_API clv_array *clv_argmin(clv_array *a);
/** clv_argmin() over the listed axes. */
CLV_API clv_array *clv_argmin_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The int64 row-major position, within the reduced axes, of the first NaN or first maximum. */
CLV_API clv_array *clv_argmax(clv_array *a);
/** clv_argmax() over the listed axes. */
CLV_API clv_array *clv_argmax_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The mean. Bools and integers give float64. */
CLV_API clv_array *clv_mean(clv_array *a);
/** clv_mean() over the listed axes. */
CLV_API clv_array *clv_mean_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** The variance: the mean squared distance from the mean. */
CLV_API clv_array *clv_var(clv_array *a);
/** clv_var() over the listed axes, dividing by the count less `ddof`. */
CLV_API clv_array *clv_var_axes(clv_array *a, int count, const int64_t *axes, bool keepdims,
                                double ddof);

/** The square root of clv_var(). */
CLV_API clv_array *clv_std(clv_array *a);
/** clv_std() over the listed axes, dividing by the count less `ddof`. */
CLV_API clv_array *clv_std_axes(clv_array *a, int count, const int64_t *axes, bool keepdims,
                                double ddof);

/** Whether any element is not zero. */
CLV_API clv_array *clv_any(clv_array *a);
/** clv_any() over the listed axes. */
CLV_API clv_array *clv_any_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** Whether no element is zero. */
CLV_API clv_array *clv_all(clv_array *a);
/** clv_all() over the listed axes. */
CLV_API clv_array *clv_all_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** How many elements are not zero, as int64. */
CLV_API clv_array *clv_count_nonzero(clv_array *a);
/** clv_count_nonzero() over the listed axes. */
CLV_API clv_array *clv_count_nonzero_axes(clv_array *a, int count, const int64_t *axes,
                                          bool keepdims);

/** The square root of the sum of squared magnitudes: the Euclidean or Frobenius norm. */
CLV_API clv_array *clv_norm(clv_array *a);
/** clv_norm() over the listed axes. */
CLV_API clv_array *clv_norm_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** `log(sum(exp(a)))` of a real array, without overflow. */
CLV_API clv_array *clv_logsumexp(clv_array *a);
/** clv_logsumexp() over the listed axes. */
CLV_API clv_array *clv_logsumexp_axes(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** `exp(a) / sum(exp(a))` of a real array, without overflow. The sum is over the listed axes, or
 * CLV_ALL_AXES, and the result has the shape of `a`. */
CLV_API clv_array *clv_softmax(clv_array *a, int count, const int64_t *axes);
/** The logarithm of clv_softmax(), which stays finite where that underflows to 0. */
CLV_API clv_array *clv_log_softmax(clv_array *a, int count, const int64_t *axes);

/** The vector norm of any `order` over the listed axes: `sum(abs(a) ** order) ** (1 / order)`.
 * Infinity gives the greatest magnitude, minus infinity the least, and 0 counts non-zeros.
 * Like clv_norm(), it neither overflows nor underflows on the way to a result that fits. */
CLV_API clv_array *clv_vector_norm(clv_array *a, int count, const int64_t *axes, bool keepdims,
                                   double order);

/** Elementwise: whether `abs(a - b) <= atol + rtol * abs(b)`, or the two are the same infinity.
 * NumPy's defaults are 1e-5, 1e-8 and false. */
CLV_API clv_array *clv_isclose(clv_array *a, clv_array *b, double rtol, double atol,
                               bool equal_nan);

/** Whether clv_isclose() holds everywhere, as a 0-d bool. */
CLV_API clv_array *clv_allclose(clv_array *a, clv_array *b, double rtol, double atol,
                                bool equal_nan);

/** A 0-d bool: whether two numeric arrays have the same shape and equal elements. */
CLV_API clv_array *clv_array_equal(clv_array *a, clv_array *b, bool equal_nan);

/** The running sum along an axis, with the types of clv_sum(). */
CLV_API clv_array *clv_cumsum(clv_array *a, int axis);

/** The running product along an axis, with the types of clv_sum(). */
CLV_API clv_array *clv_cumprod(clv_array *a, int axis);

/** The array API's clv_cumsum(), which with `include_initial` starts each line with one more 0. */
CLV_API clv_array *clv_cumulative_sum(clv_array *a, int axis, bool include_initial);

/** The array API's clv_cumprod(), which with `include_initial` starts each line with one more 1. */
CLV_API clv_array *clv_cumulative_prod(clv_array *a, int axis, bool include_initial);

/** The running minimum along an axis, which is NumPy's `minimum.accumulate`. NaN propagates. */
CLV_API clv_array *clv_cummin(clv_array *a, int axis);

/** The running maximum along an axis, which is NumPy's `maximum.accumulate`. NaN propagates. */
CLV_API clv_array *clv_cummax(clv_array *a, int axis);

#endif
