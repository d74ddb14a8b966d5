#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static _Thread_local ErrorState last;

clv_status error_set(clv_status status, const char *format, ...) {
    /* Formatted aside, since an argument may be the standing message. */
    char message[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    os_format(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last.message, message, strlen(message) + 1);
    last.status = status;
    last.from_query = false;
    last.tally++;
    return status;
}

clv_status file_error(void) {
    int number = errno;
    return error_set(number == ENOMEM ? CLV_ERR_MEMORY : CLV_ERR_FILE, "%s",
                     os_error_text(number).text);
}

clv_status error_status(void) {
    last.tally++;
    return last.status != CLV_OK ? last.status : error_set(CLV_ERR_ARGUMENT, "an argument is NULL");
}

void error_mark_query(void) {
    last.from_query = true;
}

bool error_is_from_query(void) {
    return last.from_query;
}

clv_status error_last(void) {
    return last.status;
}

const char *error_message(void) {
    return last.message;
}

void error_clear(void) {
    last.status = CLV_OK;
    last.from_query = false;
    last.message[0] = '\0';
}

const uint64_t *error_tally(void) {
    return &last.tally;
}

static void copy_state(ErrorState *to, const ErrorState *from) {
    memcpy(to, from, offsetof(ErrorState, message) + strlen(from->message) + 1);
}

void error_save(ErrorState *state) {
    copy_state(state, &last);
}

void error_restore(const ErrorState *state) {
    copy_state(&last, state);
}

clv_status error_end_try(const ErrorState *before) {
    if (last.tally != before->tally && last.status == CLV_ERR_MEMORY)
        return CLV_ERR_MEMORY;
    error_restore(before);
    return CLV_OK;
}
