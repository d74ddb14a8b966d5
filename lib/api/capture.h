/* The state of a capture that is open, apart from its tapes (exec/tape.h).
 *
 * A program with a call missing would be silently wrong. So the first call that fails inside a
 * capture is remembered, and clv_capture_end reports it, even if the application ignored it. */
#ifndef CLVIEW_API_CAPTURE_H
#define CLVIEW_API_CAPTURE_H

#include "exec/tape.h"

#include <clview/context.h>

typedef struct Capture {
    Object object;
    clv_strictness strictness; /* the context's own two settings, to go back to */
    bool tracks_cuts;
    int loop_depth;

    const uint64_t *tally; /* error_tally of the thread that used the context last */
    uint64_t tally_seen;
    ErrorState failure; /* the first one since the capture began */
} Capture;

/* Call this as each of the application's calls starts and ends. It keeps the thread's error if one
 * was recorded since the last time. */
static inline void capture_notice_failures(Capture *capture) {
    const uint64_t *tally = error_tally();
    if (tally == capture->tally && *tally != capture->tally_seen && !capture->failure.status) {
        error_save(&capture->failure);
        if (!capture->failure.status)
            capture->failure = (ErrorState){
                .status = CLV_ERR_CAPTURE,
                .message = "a call inside the capture failed, and its error has been cleared"};
    }
    capture->tally = tally;
    capture->tally_seen = *tally;
}

#endif
