/* From a tape that has ended to commands that run with no planning, building or allocating. */
#ifndef CLVIEW_EXEC_REPLAY_H
#define CLVIEW_EXEC_REPLAY_H

#include "command/loop.h"
#include "exec/tape.h"

/* Ends the innermost tape, which is a loop's body. */
Repeat *replay_end_loop(Executor *executor, size_t swap_count, const Swap *swaps);

/* Some trips of a loop, as one command. `rows` has the counter's columns for each. */
Commands *replay_trips(Repeat *repeat, int64_t first, int64_t count, const Scalar *rows);

/* Ends the innermost tape, which is a capture, and builds its kernels. The caller holds it. */
clv_status replay_end_capture(Executor *executor);

/* Runs a capture, and reports its writes. */
clv_status replay_capture(Executor *executor, const Tape *capture, Progress *progress);

/* The commands that the tape got after `last` will only run again once any of what `source` reads
 * has been written. Each such run counts as a write of `filled`. */
clv_status replay_only_if_changed(Executor *executor, Command *last, Node *source, Storage *filled);

#endif
