/* Host memory as arrays. */
#include "api/call.h"
#include "api/strided.h"

clv_array *clv_wrap_host(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                         void *data, const int64_t *strides) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    Strided array;
    bool valid = strided_numbers(dtype, rank, dims, strides, &array) == CLV_OK;
    return call_return(&call, valid ? strided_on_host(ctx->device, &array, data) : NO_VALUE);
}

clv_array *clv_wrap_host_structs(clv_context *ctx, const clv_struct *type, int rank,
                                 const int64_t *dims, void *data, const int64_t *strides) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    Strided array;
    bool valid = strided_structs(type, rank, dims, strides, &array) == CLV_OK;
    return call_return(&call, valid ? strided_on_host(ctx->device, &array, data) : NO_VALUE);
}
