/** @file
 * Sorting, searching, counting and sets.
 *
 * A parameter of type `clv_array **` asks for a further result, unless it is NULL. It receives a
 * new handle, or NULL if the call fails.
 */
#ifndef CLVIEW_ORDER_H
#define CLVIEW_ORDER_H

#include <clview/types.h>

/** The int64 positions that sort `a` along an axis. Stable, with NaN last. */
CLV_API clv_array *clv_argsort(clv_array *a, int axis);

/** The expression for `a` sorted along an axis. Stable, with NaN last. */
CLV_API clv_array *clv_sort(clv_array *a, int axis);

/** `a` in an order in which each position `kth` along an axis holds what a sort would put there,
 * with nothing greater before it and nothing less after it. Rely on no more than that. */
CLV_API clv_array *clv_partition(clv_array *a, int count, const int64_t *kth, int axis);

/** The int64 positions of the elements of such a partition. */
CLV_API clv_array *clv_argpartition(clv_array *a, int count, const int64_t *kth, int axis);

/** The `k` largest elements along an axis, from the largest down; or else the smallest, from the
 * smallest up. Equal elements keep their order, and NaN comes last either way. `indices` receives
 * their int64 positions. */
CLV_API clv_array *clv_top_k(clv_array *a, int64_t k, int axis, bool largest, clv_array **indices);

/** The int64 positions that sort along an axis by the last key, its ties by the key before it, and
 * so on. The keys have one shape and any types. Stable, with NaN last. */
CLV_API clv_array *clv_lexsort(size_t count, clv_array *const *keys, int axis);

/** The int64 place at which each of `values` would go into the ascending vector `sorted`: before
 * equal elements, or after them if `right`. */
CLV_API clv_array *clv_searchsorted(clv_array *sorted, clv_array *values, bool right);

/** How often each number occurs in a vector of integers, none negative, as int64. The result has
 * at least `min_length` bins. Waits for the least and greatest value. */
CLV_API clv_array *clv_bincount(clv_array *a, int64_t min_length);

/** clv_bincount() that adds up `weights`, of the shape of `a`, in place of ones. The result is
 * float64, as in NumPy; on a device without it, float32 weights give float32. */
CLV_API clv_array *clv_bincount_weighted(clv_array *a, clv_array *weights, int64_t min_length);

/** The distinct elements as a sorted vector. With `equal_nan` all NaNs are one element. Waits for
 * their count. The further results are int64: the row-major position where each first occurs; for
 * each element of `a`, in its shape, its place in the result; and how often each occurs. */
CLV_API clv_array *clv_unique(clv_array *a, bool equal_nan, clv_array **indices,
                              clv_array **inverse, clv_array **counts);

/** clv_unique() of the slices along an axis, such as rows, ordered by their first elements, then
 * their second, and so on. A slice with a NaN equals no other. `inverse` is a vector. */
CLV_API clv_array *clv_unique_along(clv_array *a, int axis, clv_array **indices,
                                    clv_array **inverse, clv_array **counts);

/** For each element of `a`, whether it equals any of `members`, an array of any shape. */
CLV_API clv_array *clv_isin(clv_array *a, clv_array *members);

#endif
