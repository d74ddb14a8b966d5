#include "api/capture.h"

#include "api/call.h"
#include "api/check.h"
#include "api/strict.h"
#include "base/epoch.h"
#include "command/explain.h"
#include "exec/replay.h"
#include "graph/elementwise.h"

#include <inttypes.h>

enum { MAX_LOOP_DEPTH = 32 };

static void capture_finish(void *self) {
    Capture *capture = self;
    for (size_t k = 0; k < capture->gradients.count; k++) {
        object_release(capture->gradients.items[k].output);
        object_release(capture->gradients.items[k].variable);
    }
    list_free(&capture->gradients);
}

clv_status capture_note_gradient(Capture *capture, Node *output, Node *variable) {
    if (!capture || capture->loop_depth == 0)
        return CLV_OK;
    return list_append(&capture->gradients,
                       (LoopGradient){object_retain(output), object_retain(variable), epoch_now()});
}

clv_status clv_capture_begin(clv_context *ctx) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    TRY(exec_leave_tape(call.executor, "captures don't nest"));
    Capture *capture = object_new(sizeof *capture, capture_finish);
    if (!capture || !tape_begin(call.executor, TAPE_CAPTURE, 1))
        return error_status();
    capture->gradients.on_heap = true;
    capture->strictness = ctx->strictness;
    capture->tracks_history = call.executor->tracks_history;
    ctx->strictness = CLV_STRICT_ON;
    call.executor->tracks_history = true;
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
    if (count < 0)
        return error_null(CLV_ERR_ARGUMENT, "a loop can't make %" PRId64 " trips", count);
    if (ctx->capture->loop_depth == MAX_LOOP_DEPTH)
        return error_null(CLV_ERR_LIMIT, "loops nest at most %d deep", MAX_LOOP_DEPTH);
    const Tape *tape = tape_begin(call.executor, TAPE_LOOP, count);
    if (!tape)
        return NULL;
    ctx->capture->loop_depth++;
    return call_return_node(&call,
                            node_varying(CLV_I64, (Varying){tape->counter, 0, 1, NO_COLUMN}));
}

/* What the second trip would refuse, if the calls were made again. */
static clv_status check_later_trips(clv_context *ctx, const Tape *tape) {
    const Node *broken = tape_find_broken(tape, tape->written.count, tape->written.items);
    if (broken)
        return refuse_stale(broken);
    for (size_t k = 0; k < ctx->capture->gradients.count; k++) {
        const LoopGradient *gradient = &ctx->capture->gradients.items[k];
        if (gradient->epoch >= tape->epoch)
            TRY(strict_check_gradient(ctx, gradient->output, gradient->variable));
    }
    return CLV_OK;
}

clv_status clv_loop_end(clv_context *ctx) {
    CALL(call);
    TRY(call_begin_in(&call, ctx, 0, NULL) ? require_capture(ctx) : error_status());
    if (ctx->capture->loop_depth == 0)
        return error_set(CLV_ERR_CAPTURE, "no loop is open; call clv_loop_begin");
    Tape *tape = pool_hold(call.executor->tape);
    if (!tape)
        return error_status();
    ctx->capture->loop_depth--;
    int64_t count = tape->counter->trip_count;
    Commands *commands = replay_trips(replay_end_loop(call.executor, 0, NULL), 0, count, NULL);
    TRY(commands ? exec_submit(call.executor, commands) : error_status());
    return count > 1 ? check_later_trips(ctx, tape) : CLV_OK;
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
    call.executor->tracks_history = ctx->capture->tracks_history;
    object_release(ctx->capture);
    ctx->capture = NULL;
    if (status) {
        tapes_discard(call.executor);
        return NULL;
    }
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
    Progress progress = {.callback = call.context->progress, .data = call.context->progress_data};
    TRY(progress_report(&progress));
    return replay_capture(call.executor, tape, &progress);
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
