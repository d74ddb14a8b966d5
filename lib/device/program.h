/* Built kernels, found by key. Past a limit, a build evicts the one unused for longest. */
#ifndef CLVIEW_DEVICE_PROGRAM_H
#define CLVIEW_DEVICE_PROGRAM_H

#include "base/cache.h"
#include "device/compiler.h"

enum { MAX_PROGRAMS = 1024, REMEMBERED_BUFFERS = 32 };

struct Program {
    Object object;
    Build *build; /* retained; the kernels that were built together share it */
    cl_kernel kernel;
    size_t group_limit;
    /* The buffers that the kernel's first arguments were last set to. They need not be set again
     * while Memory.generation keeps this value. */
    uint64_t generation;
    int bound_count;
    cl_mem bound[REMEMBERED_BUFFERS];
};

/* Also saves new binaries to the disk cache. The queue must be idle. */
void programs_release(Device *device);

#endif
