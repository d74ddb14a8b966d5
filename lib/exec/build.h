/* Finding the program of a command, and building those that the device lacks. */
#ifndef CLVIEW_EXEC_BUILD_H
#define CLVIEW_EXEC_BUILD_H

#include "command/commands.h"
#include "device/device.h"

/* Builds the next kernels that are missing, from that of `command` on, together. */
clv_status build_missing(Device *device, const Command *command);

/* NULL after a failure. */
Program *program_for(Device *device, const Command *command);

#endif
