/* OpenCL's failures as clview's, and the count of OpenCL objects that the library holds. */
#ifndef CLVIEW_DEVICE_RUNTIME_H
#define CLVIEW_DEVICE_RUNTIME_H

#include "base/error.h"

#include <CL/cl.h>

/* Records that `call` gave `code`, which is not CL_SUCCESS. */
clv_status runtime_failure(const char *call, cl_int code);

static inline clv_status runtime_check(const char *call, cl_int code) {
    return code == CL_SUCCESS ? CLV_OK : runtime_failure(call, code);
}

/* Whether freeing buffers might let the call succeed. */
static inline bool runtime_lacks_memory(cl_int code) {
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

/* Like runtime_check, for a call that creates or retains an object. Counts the object. */
clv_status runtime_acquired(const char *call, cl_int code);

/* Each accepts NULL, and does nothing once the runtime is no longer whole (see process.h). */
void release_buffer(cl_mem buffer);
void release_event(cl_event event);
void release_kernel(cl_kernel kernel);
void release_program(cl_program program);
void release_queue(cl_command_queue queue);
void release_context(cl_context context);

#endif
