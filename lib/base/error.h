/* The calling thread's last failure.
 *
 * Whoever detects a failure records it once. Callers pass on the NULL or the status, and any
 * function given a NULL object returns NULL or error_status() without recording anything. */
#ifndef CLVIEW_BASE_ERROR_H
#define CLVIEW_BASE_ERROR_H

#include <clview/types.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))

/* Returns `status`. An argument may be error_message(), to add context to it. */
clv_status error_set(clv_status status, const char *format, ...) PRINTF_LIKE(2);

/* error_set for functions that return a pointer. */
#define error_null(...) (error_set(__VA_ARGS__), NULL)

/* The status to return after a callee gave NULL. Never CLV_OK. */
clv_status error_status(void);

clv_status error_last(void);
const char *error_message(void);
void error_clear(void);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                   \
    do {                            \
        clv_status tried_ = (call); \
        if (tried_ != CLV_OK)       \
            return tried_;          \
    } while (0)

#endif
