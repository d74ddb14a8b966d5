/* Running commands that are no statement. Private to lib/exec. */
#ifndef CLVIEW_EXEC_RECORDING_H
#define CLVIEW_EXEC_RECORDING_H

#include "command/commands.h"
#include "exec/exec.h"

/* An empty list to record in, and the way to run it. */
clv_status exec_start_recording(const Executor *executor, Recorder *recorder);
clv_status exec_run_recording(Executor *executor, const Recorder *recorder);

#endif
