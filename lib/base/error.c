#include "base/error.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096 };

static _Thread_local clv_status last_status;
static _Thread_local bool from_query;
static _Thread_local char last_message[MESSAGE_BYTES];

clv_status error_set(clv_status status, const char *format, ...) {
    /* Formatted aside, since an argument may be the standing message. */
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, strlen(message) + 1);
    last_status = status;
    from_query = false;
    return status;
}

clv_status error_status(void) {
    return last_status != CLV_OK ? last_status : error_set(CLV_ERR_ARGUMENT, "an argument is NULL");
}

void error_mark_query(void) {
    from_query = true;
}

bool error_is_from_query(void) {
    return from_query;
}

clv_status error_last(void) {
    return last_status;
}

const char *error_message(void) {
    return last_message;
}

void error_clear(void) {
    last_status = CLV_OK;
    from_query = false;
    last_message[0] = '\0';
}
