/* Launching a built kernel. Every statement pays for this path, so it does little. */
#include "base/integer.h"
#include "device/custody.h"
#include "device/state.h"

#include <inttypes.h>

/* Some drivers miscount items from here on. */
#define MAX_ITEMS ((int64_t)1 << 31)

static clv_status check_limits(const Device *device, const Launch *launch) {
    int64_t bytes =
        launch->buffer_count * (int64_t)sizeof(cl_mem) + (int64_t)launch->parameter_bytes;
    if (bytes > device->properties.info.parameter_bytes)
        return error_set(CLV_ERR_LIMIT,
                         "a kernel needs %" PRId64 " bytes of arguments; the device takes %" PRId64,
                         bytes, device->properties.info.parameter_bytes);
    if (launch->groups >= MAX_ITEMS || launch->groups * launch->group_size >= MAX_ITEMS)
        return error_set(CLV_ERR_LIMIT, "a kernel needs %" PRId64 " groups of %d: too many items",
                         launch->groups, launch->group_size);
    return CLV_OK;
}

static cl_int set_arguments(const Device *device, Program *program, const Launch *launch) {
    int known = program->generation == device->memory.generation ? program->bound_count : 0;
    program->generation = device->memory.generation;
    program->bound_count = 0;
    for (int i = 0; i < launch->buffer_count; i++) {
        cl_mem buffer = launch->buffers[i] ? launch->buffers[i]->buffer : NULL;
        if (i < known && program->bound[i] == buffer)
            continue;
        cl_int code = clSetKernelArg(program->kernel, (cl_uint)i, sizeof(cl_mem), &buffer);
        if (code != CL_SUCCESS)
            return code;
        if (i < REMEMBERED_BUFFERS)
            program->bound[i] = buffer;
    }
    program->bound_count = (int)int_min(launch->buffer_count, REMEMBERED_BUFFERS);
    if (launch->parameter_bytes == 0)
        return CL_SUCCESS;
    return clSetKernelArg(program->kernel, (cl_uint)launch->buffer_count, launch->parameter_bytes,
                          launch->parameters);
}

static cl_int set_loop_flag(const Device *device, const Program *program, const Launch *launch) {
    cl_uint last = (cl_uint)launch->buffer_count + (launch->parameter_bytes > 0);
    return clSetKernelArg(program->kernel, last, sizeof(cl_mem), &device->loop_flag);
}

clv_status device_launch(Device *device, Program *program, const Launch *launch) {
    if (!program)
        return error_status();
    if (launch->groups == 0)
        return CLV_OK;
    TRY(check_limits(device, launch));
    TRY(custody_to_device(device, launch->buffer_count, launch->buffers));
    TRY(runtime_check("clSetKernelArg", set_arguments(device, program, launch)));
    if (device->loop_flag)
        TRY(runtime_check("clSetKernelArg", set_loop_flag(device, program, launch)));

    size_t local = (size_t)launch->group_size;
    while (local > 1 && local > program->group_limit)
        local /= 2;
    size_t global = (size_t)launch->groups * local;
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = clEnqueueNDRangeKernel(device->queue.handle, program->kernel, 1, NULL, &global,
                                      &local, 0, NULL, &event);
    TRY(runtime_check("clEnqueueNDRangeKernel", code));
    queue_launched(device, event, false);
    return CLV_OK;
}
