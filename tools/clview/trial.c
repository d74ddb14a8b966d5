/* Checking a workload, and making it ready to be timed. */
#include "workloads.h"

#include "os/os.h"

/* A lazy result has cost nothing yet. */
static clv_array *compute(const Binding *binding) {
    clv_array *result = binding_evaluate(binding);
    return result && !clv_is_stored(result) ? clv_copy(result) : result;
}

static bool step(const void *data, Note *note) {
    const Binding *binding = data;
    clv_scope scope = clv_scope_begin(binding->ctx);
    bool done = compute(binding) || note_library(note);
    clv_scope_end(scope);
    return done;
}

bool trial_start(Trial *trial, const Workload *workload, Inputs *inputs, Note *note) {
    clv_context *ctx = inputs->ctx;
    if (!inputs_bind(inputs, workload->check.formula, &trial->binding, note))
        return false;
    clv_scope scope = clv_scope_begin(ctx);
    double start = os_seconds();
    clv_array *result = compute(&trial->binding);
    bool ran = result && clv_sync(ctx) == CLV_OK;
    trial->first_seconds = os_seconds() - start;
    bool right = check_result(&workload->check, inputs->problem, ran ? result : NULL, note);
    clv_scope_end(scope);

    int64_t launches = clv_counter(ctx, "launches");
    trial->timer = (Timer){.ctx = ctx, .step = step, .data = &trial->binding};
    if (right && timer_start(&trial->timer, note)) {
        trial->launches = clv_counter(ctx, "launches") - launches;
        return true;
    }
    clv_sync(ctx); /* so that the next case is not blamed for what this one left in the queue */
    return false;
}
