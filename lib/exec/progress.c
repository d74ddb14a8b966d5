#include "exec/progress.h"

#include "base/error.h"
#include "base/integer.h"
#include "os/os.h"

enum { FEWEST_STEPS_PER_WAIT = 4, MOST_STEPS_PER_WAIT = 4096 };

#define SECONDS_PER_WAIT 0.05

clv_status progress_report(const Progress *progress) {
    if (!progress->callback || progress->callback(progress->data, &progress->now) == 0)
        return CLV_OK;
    return error_set(CLV_ERR_CANCELLED, "the application cancelled the run");
}

clv_status progress_keep_pace(Progress *progress, Device *device) {
    if (!progress->callback || ++progress->steps < progress->steps_per_wait)
        return CLV_OK;
    TRY(device_sync(device));
    double now = os_seconds();
    bool quick = progress->last_wait == 0 || now - progress->last_wait < SECONDS_PER_WAIT;
    int64_t steps = quick ? 2 * progress->steps : progress->steps / 2;
    progress->steps_per_wait = int_min(int_max(steps, FEWEST_STEPS_PER_WAIT), MOST_STEPS_PER_WAIT);
    progress->steps = 0;
    progress->last_wait = now;
    return CLV_OK;
}
