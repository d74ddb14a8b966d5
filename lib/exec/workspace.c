#include "exec/workspace.h"

#include "codegen/source.h"
#include "exec/explain.h"

enum { LEAST_BUDGET = 8 };

clv_status work_plan(Executor *executor, const Work *work) {
    return plan_kernel(&executor->workspace->plan, executor->capabilities, work);
}

static clv_status refuse_size(void) {
    return error_set(CLV_ERR_LIMIT,
                     "a view is too complex for one kernel on this device; copy it with clv_copy");
}

/* Fusion only estimates the size of a kernel. Where it was wrong, it tries again with less. */
clv_status work_fit(Executor *executor, const Work *work, Node **source) {
    Workspace *workspace = executor->workspace;
    TRY(work_plan(executor, work));
    if (!workspace->plan.too_big)
        return CLV_OK;
    int budget = workspace->budget;
    if (budget < LEAST_BUDGET)
        return refuse_size();
    workspace->budget = budget / 2;
    *source = exec_copy(executor, *source);
    workspace->budget = budget;
    TRY(*source ? work_plan(executor, work) : error_status());
    return workspace->plan.too_big ? refuse_size() : CLV_OK;
}

static clv_status explain_plan(Explanation *explanation, const Plan *plan, const Shape *shape) {
    static const char *const actions[] = {
        [ACTION_STORE] = "elementwise",
        [ACTION_REDUCE] = "reduction",
        [ACTION_ADD_PRIVATE] = "scatter-add to private bins",
        [ACTION_ADD_OWNED] = "scatter-add to owned ranges",
        [ACTION_ADD_ATOMIC] = "atomic scatter-add",
        [ACTION_ADD_LOCAL] = "scatter-add to local bins",
    };
    const KernelCode *code = &plan->kernel.code;
    Shape loops = {.rank = plan->loops.count};
    for (int axis = 0; axis < loops.rank; axis++)
        loops.dims[axis] = plan->loops.axes[axis].length;
    Text text = {0};
    text_format(&text, "%s over %s, as loops %s with %d lane%s and %d-bit indices",
                plan->work->fold_count ? "row reductions and elementwise" : actions[code->action],
                shape_text(shape).text, shape_text(&loops).text, code->lanes,
                code->lanes == 1 ? "" : "s", code->wide ? 64 : 32);
    const char *summary = text_string(&text);
    const char *source = summary ? kernel_source(&plan->kernel) : NULL;
    if (!source)
        return error_status();
    explain_kernel(explanation, summary, plan_bytes_moved(plan), source);
    return CLV_OK;
}

clv_status work_launch(Executor *executor) {
    Kernel *kernel = &executor->workspace->plan.kernel;
    const KernelCode *code = &kernel->code;
    Device *device = executor->device;
    const Shape *shape = executor->workspace->plan.work->shape;
    TRY(plan_unroll(&executor->workspace->plan));
    if (executor->explanation)
        return explain_plan(executor->explanation, &executor->workspace->plan, shape);
    Program *program = device_find_program(device, code, kernel_key_bytes(code));
    if (!program)
        program = device_build_program(device, code, kernel_key_bytes(code), kernel_source(kernel));
    if (!program)
        return error_status();
    Launch launch = {.buffers = kernel->buffers,
                     .buffer_count = code->buffer_count,
                     .parameters = kernel->words,
                     .parameter_bytes = sizeof(uint32_t) * code->word_count,
                     .groups = kernel->groups,
                     .group_size = code->group_size};
    if (code->words_in_buffer) {
        int64_t bytes = (int64_t)launch.parameter_bytes;
        Storage *words = device_allocate(device, bytes);
        TRY(words ? device_write(device, words, 0, kernel->words, bytes) : error_status());
        kernel->buffers[launch.buffer_count++] = words;
        launch.parameter_bytes = 0;
    }
    return device_launch(device, program, &launch);
}
