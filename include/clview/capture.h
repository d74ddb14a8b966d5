/** @file
 * Captured programs: calls that are collected once, and then run many times with no planning,
 * building or allocating.
 *
 * Running a program has the effect of making its calls again, on the arrays' present contents. Host
 * scalars and the host's bytes are constants, so what changes between runs lives in stored arrays.
 * A program keeps its arrays alive. Those made inside the capture are its own, and hold what its
 * last run left there. An expression goes stale if a run writes what it reads, so to read one after
 * a run, take its clv_copy() inside the capture. docs/programs.md has the rules.
 */
#ifndef CLVIEW_CAPTURE_H
#define CLVIEW_CAPTURE_H

#include <clview/types.h>

/** A captured program. */
typedef struct clv_program clv_program;

/** From here on the context's statements are collected, and not run. Strict mode is on. Reading a
 * value on the host is refused with CLV_ERR_CAPTURE, and so is a shape that depends on values
 * computed inside. Captures don't nest. */
CLV_API clv_status clv_capture_begin(clv_context *ctx);

/** Ends the capture, and builds its kernels. Returns NULL, with the first error, if any call that
 * this thread made in between failed, or if a loop is still open. */
CLV_API clv_program *clv_capture_end(clv_context *ctx);

/** Inside a capture: the calls until clv_loop_end() will run `count` times. Returns the index of
 * the trip, a 0-d int64 expression. Loops nest, up to 32 deep.
 *
 * The calls are collected once, so a trip hands values to the next only by writing them. */
CLV_API clv_array *clv_loop_begin(clv_context *ctx, int64_t count);

/** Ends the innermost loop. */
CLV_API clv_status clv_loop_end(clv_context *ctx);

/** Enqueues the program. It waits only to check indices that may have changed, or to keep pace with
 * a progress callback. If a check fails, what came before it stands, and the rest is not run. */
CLV_API clv_status clv_program_run(clv_program *program);

/** Prints the program's commands, as clv_explain() does for a statement. */
CLV_API clv_status clv_program_explain(clv_program *program, FILE *stream);

/** Frees a program, which clv_close() does otherwise. Any later use of it fails. Accepts NULL. */
CLV_API void clv_program_free(clv_program *program);

#endif
