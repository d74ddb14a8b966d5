/** @file
 * Exchanging arrays with other libraries through DLPack, without a copy.
 *
 * The members of a tensor are declared in `<dlpack/dlpack.h>`, the versioned one from DLPack 1.0.
 */
#ifndef CLVIEW_DLPACK_H
#define CLVIEW_DLPACK_H

#include <clview/types.h>

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/** A stored array on the elements of `tensor`: kDLOpenCL memory as for clv_wrap_buffer(), or kDLCPU
 * memory as for clv_wrap_host().
 *
 * On success clview owns the tensor, and calls its deleter once no array on its buffer is left.
 * After a failure the tensor is still the caller's. */
CLV_API clv_array *clv_from_dlpack(clv_context *ctx, struct DLManagedTensor *tensor);

/** A kDLOpenCL tensor on the elements of `a`, a writable numeric view that strides can describe.
 *
 * Waits for pending work. The tensor keeps the buffer alive, even past clv_close(), until its
 * deleter is called, from any thread. */
CLV_API struct DLManagedTensor *clv_to_dlpack(clv_array *a);

/** clv_to_dlpack() as a kDLCPU tensor, on a device that shares the host's memory. After any later
 * statement on the array, call clv_sync() before the host touches it. */
CLV_API struct DLManagedTensor *clv_to_dlpack_host(clv_array *a);

/** clv_from_dlpack() for a tensor of DLPack 1.x. A read-only tensor gives an array that can't be
 * assigned to, and is refused if the context has a writable array on the same memory. */
CLV_API clv_array *clv_from_dlpack_versioned(clv_context *ctx,
                                             struct DLManagedTensorVersioned *tensor);

/** clv_to_dlpack() as a tensor of DLPack 1.0. An array that can't be written is flagged so. */
CLV_API struct DLManagedTensorVersioned *clv_to_dlpack_versioned(clv_array *a);

/** The same for clv_to_dlpack_host(). */
CLV_API struct DLManagedTensorVersioned *clv_to_dlpack_host_versioned(clv_array *a);

#endif
