#include "device/log.h"

#include <stdarg.h>

void log_write(const Log *log, clv_log_level level, const char *format, ...) {
    if (!log->callback)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    os_format(message, sizeof message, format, arguments);
    va_end(arguments);
    log->callback(log->data, level, message);
}
