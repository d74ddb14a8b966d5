/* What a device reports about itself, and what follows from that. */
#ifndef CLVIEW_DEVICE_PROPERTIES_H
#define CLVIEW_DEVICE_PROPERTIES_H

#include "base/capabilities.h"
#include "device/runtime.h"

#include <clview/devices.h>

typedef struct Properties {
    cl_device_id id;
    cl_platform_id platform;
    clv_device_info info;
    Capabilities capabilities;
    char version[256]; /* the OpenCL version and the runtime's own details */
    char vendor[64];   /* "AMD", "Intel", "NVIDIA", or whatever another calls itself */
    char board[128];   /* the card's name where the device has only its chip's, else "" */
    char extras[64];   /* build options that tell kernels what the device has beyond OpenCL 1.2 */
    cl_device_type type;
    bool rasterizer; /* Mesa's llvmpipe, which runs a GPU's kernels on the host */
    bool usable;     /* available, with a compiler */
    bool host_cpu;   /* the processor that runs the host program, and nothing else */
    bool dedicated_memory;
    bool exact_division; /* can round float division and sqrt correctly */
    int64_t megahertz;
    int alignment; /* of the first byte of each buffer */
} Properties;

/* Returns the code of the first query that failed. Only a lack of host memory is recorded. */
cl_int properties_read(cl_device_id id, Properties *properties);

typedef struct Title {
    char text[400];
} Title;

/* The device's name, and its card's if that differs. */
Title properties_title(const Properties *properties);

#endif
