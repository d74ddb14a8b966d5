/** @file
 * Sharing queues, buffers and events with an application's own OpenCL code.
 *
 * A wrapped or exported buffer is retained, never pooled or swapped, and never assumed unchanged.
 * Wraps of one buffer, and of its sub-buffers, are known to alias. clview can't see the
 * application's writes, so they don't make an expression stale: build expressions after them.
 */
#ifndef CLVIEW_OPENCL_H
#define CLVIEW_OPENCL_H

#include <clview/records.h>

#ifndef CL_TARGET_OPENCL_VERSION
/** @cond Unless the application chose a version, it gets the calls of 1.2 and of later ones. */
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
/** @endcond */
#endif
#include <CL/cl.h>

/** Opens a context that enqueues on `queue`, which must be in-order, and retains it. The
 * application's commands and clview's then run in the order of their calls. */
CLV_API clv_context *clv_open_queue(cl_command_queue queue);

/** The queue of any context. clGetCommandQueueInfo() gives its OpenCL context and device. It is
 * valid until clv_close(), unless the caller retains it. */
CLV_API cl_command_queue clv_queue(clv_context *ctx);

/** A stored array whose elements are in `buffer`, a buffer or sub-buffer of the queue's context.
 *
 * Element (0, 0, ...) is `offset` bytes in. `strides` gives the bytes between neighbours along each
 * axis, of any sign; NULL means dense and row-major. A column-major matrix with leading dimension
 * `ld` has the strides `{size, ld * size}`. Every element must lie inside the buffer.
 *
 * The flags of the root buffer apply: CL_MEM_READ_ONLY gives an array that can't be assigned to,
 * and CL_MEM_WRITE_ONLY is refused. */
CLV_API clv_array *clv_wrap_buffer(clv_context *ctx, cl_mem buffer, clv_dtype dtype, int rank,
                                   const int64_t *dims, int64_t offset, const int64_t *strides);

/** clv_wrap_buffer() for an array of structs. */
CLV_API clv_array *clv_wrap_buffer_structs(clv_context *ctx, cl_mem buffer, const clv_struct *type,
                                           int rank, const int64_t *dims, int64_t offset,
                                           const int64_t *strides);

/** Gives the buffer of a stored array, and its `offset` and `strides` as clv_wrap_buffer() takes
 * them. `strides` has room for one number per axis, or is NULL to insist on a dense row-major
 * array. Axes of length 1 get the stride that they would have in a dense one.
 *
 * The buffer is valid while any view of the array lives; retain it to keep it longer. An empty
 * array may give NULL. Expressions, columns and views that strides can't describe are errors:
 * export a clv_copy() or a field. Nothing waits. */
CLV_API clv_status clv_export_buffer(clv_array *a, cl_mem *buffer, int64_t *offset,
                                     int64_t *strides);

/** Makes the context's later work wait for `events`, which may come from other queues. The host
 * does not wait. */
CLV_API clv_status clv_wait_for_events(clv_context *ctx, size_t count, const cl_event *events);

/** Gives an event that completes with the work enqueued so far. The caller releases it. */
CLV_API clv_status clv_record_event(clv_context *ctx, cl_event *event);

#endif
