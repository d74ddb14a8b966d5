/* The last stage, and the only one that touches a device. */
#ifndef CLVIEW_EXEC_RUN_H
#define CLVIEW_EXEC_RUN_H

#include "command/commands.h"
#include "exec/progress.h"

/* Builds the kernels that the device lacks, together, and then enqueues each command. The list must
 * be closed. */
clv_status commands_run(Device *device, const Commands *commands);

/* Enqueues a list that may hold loops. With `outside_loops`, no other loop is running, so the trips
 * of the list's outermost loops are what `progress` reports. `progress` may be NULL. */
clv_status commands_replay(Device *device, const Commands *commands, Progress *progress,
                           bool outside_loops);

#endif
