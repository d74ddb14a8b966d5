/** @file
 * Calls that give several views at once.
 *
 * Each writes its handles to an array of the caller's. On failure they are all NULL.
 */
#ifndef CLVIEW_SPLIT_H
#define CLVIEW_SPLIT_H

#include <clview/types.h>

/** Cuts an axis into `count` equal parts. Its length must be a multiple of `count`. */
CLV_API clv_status clv_split(clv_array *a, int axis, size_t count, clv_array **parts);

/** clv_split() for any length: the first parts are one longer than the rest. */
CLV_API clv_status clv_array_split(clv_array *a, int axis, size_t count, clv_array **parts);

/** Cuts an axis into `count` parts at the `count - 1` places in `cuts`. Part k is the slice
 * `cuts[k - 1]:cuts[k]`, with Python's rules. */
CLV_API clv_status clv_split_at(clv_array *a, int axis, size_t count, const int64_t *cuts,
                                clv_array **parts);

/** clv_at() for each index along an axis, whose length must be `count`. */
CLV_API clv_status clv_unstack(clv_array *a, int axis, size_t count, clv_array **parts);

/** Each of `arrays`, broadcast to the shape that they have together. */
CLV_API clv_status clv_broadcast_arrays(size_t count, clv_array *const *arrays, clv_array **views);

#endif
