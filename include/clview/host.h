/** @file
 * Host memory as an array, without a copy, on devices that share it.
 */
#ifndef CLVIEW_HOST_H
#define CLVIEW_HOST_H

#include <clview/records.h>

/** A stored array whose element (0, 0, ...) is at `data`. `strides` gives the bytes between
 * neighbours along each axis, of any sign; NULL means dense and row-major.
 *
 * Call clv_sync() before the host touches the memory again. It must stay valid until every view and
 * expression of it is released; the last release waits for pending work. Memory that lies inside a
 * live wrap aliases it, and any other overlap is refused.
 *
 * Fails with CLV_ERR_UNSUPPORTED unless clv_device_info::shares_memory is set. */
CLV_API clv_array *clv_wrap_host(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                                 void *data, const int64_t *strides);

/** clv_wrap_host() for an array of structs. */
CLV_API clv_array *clv_wrap_host_structs(clv_context *ctx, const clv_struct *type, int rank,
                                         const int64_t *dims, void *data, const int64_t *strides);

#endif
