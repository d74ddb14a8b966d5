/** @file
 * Joining, padding and repeating. Each gives an expression, and takes records too.
 */
#ifndef CLVIEW_JOIN_H
#define CLVIEW_JOIN_H

#include <clview/types.h>

/** Joins arrays along an axis, in their common type. Their other axes must match. */
CLV_API clv_array *clv_concatenate(size_t count, clv_array *const *arrays, int axis);

/** Joins arrays of one shape along a new axis, which is axis `axis` of the result. */
CLV_API clv_array *clv_stack(size_t count, clv_array *const *arrays, int axis);

/** Joins vectors or 0-d arrays end to end, and any others along axis 1. */
CLV_API clv_array *clv_hstack(size_t count, clv_array *const *arrays);

/** Joins arrays along axis 0. A vector or a 0-d array counts as one row. */
CLV_API clv_array *clv_vstack(size_t count, clv_array *const *arrays);

/** Joins arrays along axis 1. A vector or a 0-d array counts as one column. */
CLV_API clv_array *clv_column_stack(size_t count, clv_array *const *arrays);

/** Joins arrays along axis 2. A matrix counts as one layer, and a vector as a layer of one row. */
CLV_API clv_array *clv_dstack(size_t count, clv_array *const *arrays);

/** The elements of `a` and then those of `values`, as one vector. To append along an axis, use
 * clv_concatenate(). */
CLV_API clv_array *clv_append(clv_array *a, clv_array *values);

/** What clv_pad() puts beyond the ends of `1 2 3`. */
typedef enum clv_pad_mode {
    CLV_PAD_CONSTANT = 0, /**< `0 0 | 1 2 3 | 0 0` */
    CLV_PAD_EDGE = 1,     /**< `1 1 | 1 2 3 | 3 3` */
    CLV_PAD_WRAP = 2,     /**< `2 3 | 1 2 3 | 1 2` */
    CLV_PAD_REFLECT = 3,  /**< `3 2 | 1 2 3 | 2 1` */
    CLV_PAD_SYMMETRIC = 4 /**< `2 1 | 1 2 3 | 3 2` */
} clv_pad_mode;

/** Extends every axis at both ends. `widths` holds one width for all ends, or a pair (before,
 * after) for all axes, or such a pair for each axis. */
CLV_API clv_array *clv_pad(clv_array *a, int count, const int64_t *widths, clv_pad_mode mode);

/** clv_pad() with a 0-d `value`, converted to the type of `a`, in the new places. */
CLV_API clv_array *clv_pad_with(clv_array *a, int count, const int64_t *widths, clv_array *value);

/** Repeats the whole of `a`, `repeats[k]` times along each of its last `count` axes. */
CLV_API clv_array *clv_tile(clv_array *a, int count, const int64_t *repeats);

/** Repeats each element `repeats` times along an axis. */
CLV_API clv_array *clv_repeat(clv_array *a, int axis, int64_t repeats);

/** Repeats element k along an axis `repeats[k]` times. `repeats` holds integers, none negative,
 * and broadcasts to the length of the axis. Waits for their total. */
CLV_API clv_array *clv_repeat_each(clv_array *a, int axis, clv_array *repeats);

#endif
