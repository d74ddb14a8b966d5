/* The application's own queues, buffers and events. */
#include "api/call.h"
#include "api/check.h"
#include "api/strided.h"
#include "exec/tape.h"

#include <clview/opencl.h>

clv_context *clv_open_queue(cl_command_queue queue) {
    return check_pointer(queue, "the queue") ? NULL : clv_open_with(&(clv_options){.queue = queue});
}

cl_command_queue clv_queue(clv_context *ctx) {
    CALL(call);
    return call_begin_in(&call, ctx, 0, NULL) ? device_queue(ctx->device) : NULL;
}

clv_array *clv_wrap_buffer(clv_context *ctx, cl_mem buffer, clv_dtype dtype, int rank,
                           const int64_t *dims, int64_t offset, const int64_t *strides) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    Strided array;
    bool valid = strided_numbers(dtype, rank, dims, strides, &array) == CLV_OK;
    return call_return(&call,
                       valid ? strided_in_buffer(ctx->device, &array, buffer, offset) : NO_VALUE);
}

clv_array *clv_wrap_buffer_structs(clv_context *ctx, cl_mem buffer, const clv_struct *type,
                                   int rank, const int64_t *dims, int64_t offset,
                                   const int64_t *strides) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    Strided array;
    bool valid = strided_structs(type, rank, dims, strides, &array) == CLV_OK;
    return call_return(&call,
                       valid ? strided_in_buffer(ctx->device, &array, buffer, offset) : NO_VALUE);
}

clv_status clv_export_buffer(clv_array *a, cl_mem *buffer, int64_t *offset, int64_t *strides) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    TRY(check_exportable(call.executor, handle_value(a)));
    TRY(check_pointer(buffer, "buffer"));
    TRY(check_pointer(offset, "offset"));
    int64_t unwanted[MAX_AXES];
    TRY(strided_describe(handle_value(a), strides ? strides : unwanted));
    const Node *node = handle_value(a).node;
    if (!strides && !map_is_dense(node->map, strided_item_bytes(handle_value(a))))
        return error_set(CLV_ERR_ARGUMENT,
                         "strides is NULL, but the array is not dense and row-major");
    TRY(sharing_export(call.context->device, node->storage));
    watch_report_export(node->storage);
    *buffer = node->storage->buffer;
    *offset = node->map->offset.base;
    return CLV_OK;
}

clv_status clv_wait_for_events(clv_context *ctx, size_t count, const cl_event *events) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    TRY(exec_leave_tape(call.executor, "an event belongs to one run; call it before the run"));
    if (count > CL_UINT_MAX)
        return error_set(CLV_ERR_LIMIT, "%zu events are more than OpenCL can wait for", count);
    for (size_t i = 0; i < count; i++)
        TRY(check_pointer(events ? events[i] : NULL, "an event"));
    return device_await_events(ctx->device, count, events);
}

clv_status clv_record_event(clv_context *ctx, cl_event *event) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    TRY(check_pointer(event, "event"));
    TRY(exec_leave_tape(call.executor, "an event belongs to one run; call it after the run"));
    return device_record_event(ctx->device, event);
}
