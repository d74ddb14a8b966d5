#include "device/process.h"

#include "device/device.h"

#include <pthread.h>

/* Written only in a new child, which has one thread. */
static bool inherited;

static void note_fork(void) {
    inherited = true;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

bool device_runtime_is_inherited(void) {
    return inherited;
}

clv_status device_check_process(void) {
    if (!inherited)
        return CLV_OK;
    return error_set(CLV_ERR_DEVICE,
                     "this process was forked after its parent started OpenCL, which does not "
                     "survive a fork; fork before the first clv_open, or exec a new program");
}

clv_status process_start_runtime(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(device_check_process());
    pthread_once(&once, watch_forks);
    return CLV_OK;
}
