/* The last stage, and the only one that touches a device. */
#ifndef CLVIEW_EXEC_RUN_H
#define CLVIEW_EXEC_RUN_H

#include "command/commands.h"
#include "device/device.h"

/* Builds the kernels that the device lacks, together, and then enqueues each command. The list must
 * be closed. */
clv_status commands_run(Device *device, const Commands *commands);

#endif
