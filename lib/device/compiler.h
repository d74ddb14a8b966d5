/* From OpenCL C to a built program. */
#ifndef CLVIEW_DEVICE_COMPILER_H
#define CLVIEW_DEVICE_COMPILER_H

#include "device/binaries.h"
#include "device/device.h"

typedef struct Build {
    Object object;
    cl_program program;
    Digest digest;
    bool worth_saving; /* the disk cache is on, and lacks it */
} Build;

/* The caller releases the program, even after a failure. */
clv_status compiler_build(Device *device, const char *source, Build *build);

/* Writes the source to the folder of CLVIEW_DUMP_KERNELS, if that is set. */
clv_status compiler_dump(const char *source);

#endif
