/* The state of a context's capture, besides its tapes. */
#ifndef CLVIEW_API_CAPTURE_H
#define CLVIEW_API_CAPTURE_H

#include "exec/tape.h"

#include <clview/context.h>

typedef struct Capture {
    Object object;
    clv_strictness strictness; /* the context's own two settings, to go back to */
    bool tracks_cuts;
    int loop_depth;

    const uint64_t *tally; /* of the thread that used the context last */
    uint64_t tally_seen;
    ErrorState failure; /* the first */
} Capture;

/* Call as the application's calls start and end. A failure in between fails the capture. */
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
