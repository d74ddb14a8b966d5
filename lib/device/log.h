/* Remarks for the application's log callback. */
#ifndef CLVIEW_DEVICE_LOG_H
#define CLVIEW_DEVICE_LOG_H

#include "base/error.h"

#include <clview/context.h>

typedef struct Log {
    clv_log_callback callback; /* NULL: nobody listens */
    void *data;
} Log;

void log_write(const Log *log, clv_log_level level, const char *format, ...) PRINTF_LIKE(3);

#endif
