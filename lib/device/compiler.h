/* From OpenCL C to a built program. */
#ifndef CLVIEW_DEVICE_COMPILER_H
#define CLVIEW_DEVICE_COMPILER_H

#include "device/device.h"
#include "device/runtime.h"

/* The caller releases `*program`, even after a failure. */
clv_status compiler_build(Device *device, const char *source, cl_program *program);

#endif
