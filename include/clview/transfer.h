/** @file
 * Moving elements between host and device, and copying them on the device.
 */
#ifndef CLVIEW_TRANSFER_H
#define CLVIEW_TRANSFER_H

#include <clview/types.h>

/** A stored array with the row-major elements at `data`, which is free for reuse on return. */
CLV_API clv_array *clv_from_host(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                                 const void *data);

/** Waits for the elements of `a` and puts them at `out`, row-major and converted to `dtype`.
 * `bytes` must be their exact size. Reading a host scalar does not involve the device.
 *
 * CLV_RECORD reads whole structs, padding included, or columns as clv_to_structs() lays them out.
 * Only their size is checked, so pass a loaded file through clv_structs_as() first. */
CLV_API clv_status clv_read(clv_array *a, clv_dtype dtype, void *out, size_t bytes);

/** Assigns the row-major elements at `data`, of type `dtype`, to the stored array `a`. `bytes`
 * must be their exact size. CLV_RECORD takes structs laid out as clv_read() gives them. */
CLV_API clv_status clv_write(clv_array *a, clv_dtype dtype, const void *data, size_t bytes);

/** Reads the one element of `a`, which must not be complex. */
CLV_API clv_status clv_item(clv_array *a, double *out);

/** Reads the one element of an integer or bool array exactly, where clv_item() would round above
 * 2^53. A uint64 above INT64_MAX is CLV_ERR_LIMIT: clv_read() takes that. */
CLV_API clv_status clv_item_int(clv_array *a, int64_t *out);

/** A new, dense stored array with the present value of `a`. Records keep their fields and their
 * kind of storage. Gradients don't flow through a copy. */
CLV_API clv_array *clv_copy(clv_array *a);

/** The expression for `a` converted to `dtype`; for a record, each field. Float to integer
 * truncates, saturates and maps NaN to 0. Complex to real is an error. */
CLV_API clv_array *clv_astype(clv_array *a, clv_dtype dtype);

#endif
