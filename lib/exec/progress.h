/* Telling the application how far a long run has come, and letting it cancel. */
#ifndef CLVIEW_EXEC_PROGRESS_H
#define CLVIEW_EXEC_PROGRESS_H

#include "device/device.h"

/* The state of one run. It starts with its first two members set. */
typedef struct Progress {
    clv_progress_callback callback; /* may be NULL */
    void *data;
    clv_progress now;
    int64_t steps, steps_per_wait;
    double last_wait; /* seconds */
} Progress;

/* CLV_ERR_CANCELLED if the callback asks to stop. */
clv_status progress_report(const Progress *progress);

/* Call after each trip, or each launch of many. With a callback it waits for the device now and
 * then. Otherwise progress would be the host's alone, and a cancelled run would go on. */
clv_status progress_keep_pace(Progress *progress, Device *device);

#endif
