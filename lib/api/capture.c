/* Capturing calls as a program, loops inside a capture, and running the program. */
#include "api/capture.h"

#include "api/call.h"
#include "api/check.h"
#include "command/explain.h"
#include "exec/replay.h"
#include "graph/elementwise.h"
#include "journal/trips.h"

#include <inttypes.h>

enum { MAX_LOOP_DEPTH = 32 };

clv_status clv_capture_begin(clv_context *ctx) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    TRY(exec_leave_tape(call.executor, "captures don't nest"));
    Capture *capture = object_new(sizeof *capture, NULL);
    Journal *journal = capture ? journal_new(true) : NULL;
    if (!journal || !tape_begin(call.executor, TAPE_CAPTURE, counter_new(1)))
        return error_status();
    if (!chapter_open(journal, (Object *)call.executor->tape, true)) {
        tape_discard(call.executor);
        return error_status();
    }
    call.executor->journal = object_retain(journal);
    capture->strictness = ctx->strictness;
    capture->tracks_cuts = call.executor->tracks_cuts;
    ctx->strictness = CLV_STRICT_ON;
    call.executor->tracks_cuts = true;
    ctx->capture = object_retain(capture);
    return CLV_OK;
}

static clv_status require_capture(const clv_context *ctx) {
    return ctx->capture ? CLV_OK
                        : error_set(CLV_ERR_CAPTURE, "%s needs a capture; call clv_capture_begin",
                                    ctx->executor.caller);
}

clv_array *clv_loop_begin(clv_context *ctx, int64_t count) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || require_capture(ctx))
        return NULL;
    if (count < 0) {
        error_unless_passed_on(true, CLV_ERR_ARGUMENT, "a loop can't make %" PRId64 " trips",
                               count);
        return NULL;
    }
    if (ctx->capture->loop_depth == MAX_LOOP_DEPTH)
        return error_null(CLV_ERR_LIMIT, "loops nest at most %d deep", MAX_LOOP_DEPTH);
    Tape *tape = tape_begin(call.executor, TAPE_LOOP, counter_new(count));
    if (!tape)
        return NULL;
    if (!chapter_open(call.executor->journal, (Object *)tape, true)) {
        tape_discard(call.executor);
        return NULL;
    }
    ctx->capture->loop_depth++;
    return call_return_node(&call,
                            node_varying(CLV_I64, (Varying){tape->counter, 0, 1, NO_COLUMN}));
}

/* The body of a captured loop is built only once. This finds the errors that building it again for
 * the second trip would give: a stale expression, or a gradient through the first trip. */
static clv_status check_later_trips(const Executor *executor) {
    const Tape *tape = executor->tape;
    const Node *broken = tape_find_broken(tape, tape->written.count, tape->written.items);
    bool spans = false;
    if (broken)
        return refuse_stale(broken);
    TRY(gradients_span_trips(*list_last(&executor->journal->chapters), 0, NULL, &spans));
    if (!spans)
        return CLV_OK;
    return error_set(CLV_ERR_GRADIENT,
                     "a gradient inside a captured loop can't pass back through earlier trips; ask "
                     "for it after clv_loop_end, or cut the way with clv_stop_gradient(...)");
}

clv_status clv_loop_end(clv_context *ctx) {
    CALL(call);
    TRY(call_begin_in(&call, ctx, 0, NULL) ? require_capture(ctx) : error_status());
    if (ctx->capture->loop_depth == 0)
        return error_set(CLV_ERR_CAPTURE, "no loop is open; call clv_loop_begin");
    ctx->capture->loop_depth--;
    TripRange trips = {.count = call.executor->tape->counter->trip_count};
    clv_status status = trips.count > 1 ? check_later_trips(call.executor) : CLV_OK;
    chapter_close(call.executor->journal);
    if (status) {
        tape_discard(call.executor);
        return status;
    }
    return replay_trips(call.executor, replay_end_loop(call.executor, 0, NULL), trips, NULL, false);
}

static clv_status check_complete(const Capture *capture) {
    if (capture->failure.status)
        return error_set(capture->failure.status, "%s", capture->failure.message);
    return capture->loop_depth == 0
               ? CLV_OK
               : error_set(CLV_ERR_CAPTURE, "a loop is still open; call clv_loop_end");
}

/* A program is a handle too, so that a freed one is told from a live one. */
static clv_program *new_program(clv_context *ctx, Tape *tape) {
    clv_array *handle = handle_new(ctx, value_plain(node_integer(0)));
    if (!handle)
        return NULL;
    handle_move_out(handle, 0);
    handle_slot(handle)->program = object_retain(tape);
    return (clv_program *)handle;
}

clv_program *clv_capture_end(clv_context *ctx) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || require_capture(ctx))
        return NULL;
    clv_status status = check_complete(ctx->capture);
    ctx->strictness = ctx->capture->strictness;
    call.executor->tracks_cuts = ctx->capture->tracks_cuts;
    object_release(ctx->capture);
    ctx->capture = NULL;
    object_release(call.executor->journal);
    call.executor->journal = NULL;
    while (status && call.executor->tape)
        tape_discard(call.executor);
    if (status)
        return NULL;
    Tape *tape = object_retain(call.executor->tape);
    clv_program *program = replay_end_capture(call.executor) ? NULL : new_program(ctx, tape);
    object_release(tape);
    return program;
}

static const Tape *begin_on_program(Call *call, clv_program *program) {
    const clv_array *handle = (clv_array *)program;
    if (!call_begin_on(call, handle))
        return NULL;
    const Tape *tape = (Tape *)handle_slot(handle)->program;
    return tape ? tape : error_null(CLV_ERR_ARGUMENT, "this is an array, not a program");
}

clv_status clv_program_run(clv_program *program) {
    CALL(call);
    const Tape *tape = begin_on_program(&call, program);
    if (!tape)
        return error_status();
    TRY(exec_leave_tape(call.executor, "make the program's calls there instead"));
    TRY(progress_report(call.executor->progress));
    return replay_capture(call.executor, tape);
}

clv_status clv_program_explain(clv_program *program, FILE *stream) {
    CALL(call);
    const Tape *tape = begin_on_program(&call, program);
    TRY(tape ? check_pointer(stream, "the stream") : error_status());
    TRY(commands_explain(tape->commands, true, stream));
    return check_explained(stream);
}

void clv_program_free(clv_program *program) {
    CALL(call);
    if (program && begin_on_program(&call, program))
        handle_release((clv_array *)program);
}
