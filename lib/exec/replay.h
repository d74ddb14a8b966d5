/* From a tape that has ended to commands that run with no planning, building or allocating. */
#ifndef CLVIEW_EXEC_REPLAY_H
#define CLVIEW_EXEC_REPLAY_H

#include "command/loop.h"
#include "exec/tape.h"

/* Ends the innermost tape, which is a loop's body. */
Repeat *replay_end_loop(Executor *executor, size_t swap_count, const Swap *swaps);

/* Runs some trips of a loop, or adds them to the tape. `rows` has the counter's columns for each.
 * With `counted`, they are the trips that progress is reported in. */
clv_status replay_trips(Executor *executor, Repeat *repeat, TripRange range, const Scalar *rows,
                        bool counted);

/* Ends the innermost tape, which is a capture, and builds its kernels. The caller holds it. */
clv_status replay_end_capture(Executor *executor);

/* Runs a capture, and reports its writes. */
clv_status replay_capture(Executor *executor, const Tape *capture);

/* The commands that the tape got after `last` will only run again once any of what `source` reads
 * has been written. Each such run counts as a write of `filled`. */
clv_status replay_only_if_changed(Executor *executor, Command *last, Node *source, Storage *filled);

#endif
