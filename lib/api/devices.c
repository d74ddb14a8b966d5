/* Describing devices, and a context's pool and tuning. */
#include "api/call.h"
#include "api/check.h"
#include "device/tuning.h"

#include <inttypes.h>

int clv_device_count(void) {
    return device_count();
}

clv_status clv_device_describe(int index, clv_device_info *info) {
    TRY(check_pointer(info, "info"));
    return device_describe(index, info);
}

clv_status clv_context_describe(clv_context *ctx, clv_device_info *info) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    TRY(check_pointer(info, "info"));
    *info = *device_description(ctx->device);
    return CLV_OK;
}

const char *clv_device_name(clv_context *ctx) {
    CALL(call);
    return call_begin_in(&call, ctx, 0, NULL) ? device_description(ctx->device)->name : NULL;
}

clv_status clv_set_pool_limit(clv_context *ctx, int64_t bytes) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    if (bytes < 0)
        return error_set(CLV_ERR_ARGUMENT, "the pool's limit is negative: %" PRId64, bytes);
    device_set_pool_limit(ctx->device, bytes);
    return CLV_OK;
}

clv_status clv_save_tuning(clv_context *ctx) {
    CALL(call);
    return call_begin_in(&call, ctx, 0, NULL) ? tuning_save(ctx->device) : error_status();
}
