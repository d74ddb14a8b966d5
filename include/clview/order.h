/** @file
 * Sorting, searching and counting.
 */
#ifndef CLVIEW_ORDER_H
#define CLVIEW_ORDER_H

#include <clview/types.h>

/** The int64 positions that sort `a` along an axis. Stable, with NaN last. */
CLV_API clv_array *clv_argsort(clv_array *a, int axis);

/** The expression for `a` sorted along an axis. Stable, with NaN last. */
CLV_API clv_array *clv_sort(clv_array *a, int axis);

/** The int64 place at which each of `values` would go into the ascending vector `sorted`: before
 * equal elements, or after them if `right`. */
CLV_API clv_array *clv_searchsorted(clv_array *sorted, clv_array *values, bool right);

/** How often each number occurs in a vector of integers, none negative, as int64. The result has
 * at least `min_length` bins. Waits for the least and greatest value. */
CLV_API clv_array *clv_bincount(clv_array *a, int64_t min_length);

/** clv_bincount() that adds up `weights`, of the shape of `a`, in place of ones. The result is
 * float64, as in NumPy; on a device without it, float32 weights give float32. */
CLV_API clv_array *clv_bincount_weighted(clv_array *a, clv_array *weights, int64_t min_length);

#endif
