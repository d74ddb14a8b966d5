#include "device/runtime.h"

#include "base/integer.h"
#include "device/device.h"
#include "device/process.h"

#include <stdatomic.h>

#define NAMED(code) [-(code)] = #code

static const char *const code_names[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_HOST_PTR),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
};

static _Atomic int64_t live_objects;

clv_status runtime_failure(const char *call, cl_int code) {
    bool named = code < 0 && code > -(cl_int)COUNT_OF(code_names) && code_names[-code];
    const char *name = named ? code_names[-code] : "an error";
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY)
        return error_set(CLV_ERR_MEMORY, "out of memory: %s gave %s (%d)", call, name, code);
    return error_set(CLV_ERR_DEVICE, "the OpenCL runtime failed: %s gave %s (%d)", call, name,
                     code);
}

static void count_objects(int change) {
    atomic_fetch_add_explicit(&live_objects, change, memory_order_relaxed);
}

int64_t device_live_objects(void) {
    return atomic_load(&live_objects);
}

clv_status runtime_acquired(const char *call, cl_int code) {
    if (code != CL_SUCCESS)
        return runtime_failure(call, code);
    count_objects(1);
    return CLV_OK;
}

static void released(cl_int code) {
    if (code == CL_SUCCESS)
        count_objects(-1);
}

void release_buffer(cl_mem buffer) {
    if (buffer && process_runtime_is_whole())
        released(clReleaseMemObject(buffer));
}

void release_event(cl_event event) {
    if (event && process_runtime_is_whole())
        released(clReleaseEvent(event));
}

void release_kernel(cl_kernel kernel) {
    if (kernel && process_runtime_is_whole())
        released(clReleaseKernel(kernel));
}

void release_program(cl_program program) {
    if (program && process_runtime_is_whole())
        released(clReleaseProgram(program));
}

void release_queue(cl_command_queue queue) {
    if (queue && process_runtime_is_whole())
        released(clReleaseCommandQueue(queue));
}

void release_context(cl_context context) {
    if (context && process_runtime_is_whole())
        released(clReleaseContext(context));
}
