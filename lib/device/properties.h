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
    cl_device_type type;
    bool usable;   /* available, with a compiler */
    bool host_cpu; /* the processor that runs the host program, and nothing else */
    bool dedicated_memory;
    bool exact_division; /* can round float division and sqrt correctly */
    int64_t megahertz;
    int alignment; /* of the first byte of each buffer */
} Properties;

/* Applies CLVIEW_SCHEDULE and CLVIEW_INDEX_BITS. */
clv_status properties_read(cl_device_id id, Properties *properties);

#endif
