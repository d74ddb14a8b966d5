/* The OpenCL runtime's place in the life of the process. */
#ifndef CLVIEW_DEVICE_PROCESS_H
#define CLVIEW_DEVICE_PROCESS_H

#include "base/error.h"

/* Call before the first use of OpenCL on any path. Fails in a child that inherited the runtime. */
clv_status process_start_runtime(void);

#endif
