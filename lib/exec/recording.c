#include "exec/recording.h"

#include "exec/tape.h"

clv_status exec_start_recording(const Executor *executor, Recorder *recorder) {
    *recorder = (Recorder){executor->capabilities, executor->plan, commands_new(), false};
    return recorder->commands ? CLV_OK : error_status();
}

clv_status exec_run_recording(Executor *executor, const Recorder *recorder) {
    TRY(commands_close(recorder->commands));
    return exec_submit(executor, recorder->commands);
}
