/* The calling thread's last failure.
 *
 * Whoever detects a failure records it once. Callers pass on the NULL or the status, and any
 * function given a NULL object returns NULL or error_status() without recording anything. */
#ifndef CLVIEW_BASE_ERROR_H
#define CLVIEW_BASE_ERROR_H

#include "os/os.h"

#include <clview/types.h>

/* Returns `status`. An argument may be error_message(), to add context to it. */
clv_status error_set(clv_status status, const char *format, ...) PRINTF_LIKE(2);

/* error_set for functions that return a pointer. */
#define error_null(...) (error_set(__VA_ARGS__), NULL)

/* Records the failure that errno describes: CLV_ERR_FILE, or CLV_ERR_MEMORY. */
clv_status file_error(void);

/* The status to return after a callee gave NULL. Never CLV_OK. */
clv_status error_status(void);

/* A query such as clv_rank fails with an answer, -1 or CLV_RECORD, that a nested call then takes as
 * an argument. The query marks its error, and the mark lasts as long as the error. */
void error_mark_query(void);
bool error_is_from_query(void);

/* error_set for a bad argument. `like_answer` says that the argument is a value that a failed query
 * returns. If the last error is indeed a query's, it is the real cause, so it is kept instead. */
#define error_unless_passed_on(like_answer, ...) \
    ((like_answer) && error_is_from_query() ? error_last() : error_set(__VA_ARGS__))

clv_status error_last(void);
const char *error_message(void);
void error_clear(void);

/* This thread's count of the failures that it has recorded or passed on. Comparing it before and
 * after some work tells whether that work failed. */
const uint64_t *error_tally(void);

enum { ERROR_MESSAGE_BYTES = 4096 };

/* For trying something that may fail without that being the call's failure. */
typedef struct ErrorState {
    clv_status status;
    bool from_query;
    uint64_t tally;
    char message[ERROR_MESSAGE_BYTES];
} ErrorState;

void error_save(ErrorState *state);
void error_restore(const ErrorState *state);

/* error_restore, unless the try ran out of memory: that is the call's failure after all. */
clv_status error_end_try(const ErrorState *before);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                   \
    do {                            \
        clv_status tried_ = (call); \
        if (tried_ != CLV_OK)       \
            return tried_;          \
    } while (0)

#endif
