#include "command/launch.h"

#include "codegen/source.h"
#include "command/index_check.h"
#include "command/reach.h"

#include <assert.h>

clv_status plan_work(Recorder *recorder, const Work *work) {
    TRY(plan_kernel(recorder->plan, recorder->capabilities, work));
    if (recorder->plan->too_big)
        return error_set(CLV_ERR_LIMIT, "a view is too complex for one kernel on this device; copy "
                                        "it with clv_copy");
    return CLV_OK;
}

static const char *summary_of(const KernelCode *code, const Work *work) {
    static const char *const actions[] = {
        [ACTION_STORE] = "elementwise",
        [ACTION_REDUCE] = "reduction",
        [ACTION_ADD_PRIVATE] = "scatter-add to private bins",
        [ACTION_ADD_OWNED] = "scatter-add to owned ranges",
        [ACTION_ADD_ATOMIC] = "atomic scatter-add",
        [ACTION_ADD_LOCAL] = "scatter-add to local bins",
    };
    if (work->product)
        return "matrix product";
    if (work->segments)
        return code->segments == SEGMENTS_PIECES ? "pieces of long segments" : "segments";
    if (work->action > ACTION_REDUCE && work->outputs->reduction != REDUCE_SUM)
        return code->action == ACTION_ADD_ATOMIC ? "atomic extremes" : "extremes in order";
    if (!work->fold_count)
        return actions[code->action];
    return work->count ? "row reductions and elementwise" : "row reductions";
}

static const char *write_source(const Command *command) {
    return kernel_source(&command->blueprint);
}

static clv_status record_in(Recorder *recorder, Chain *chain) {
    Plan *plan = recorder->plan;
    assert(!plan->too_big);
    Kernel *kernel = &plan->kernel;
    const KernelCode *code = kernel->code;
    const Work *work = plan->work;
    TRY(plan_unroll(plan));
    Command command = {.kind = COMMAND_LAUNCH,
                       .buffer_count = code->buffer_count,
                       .buffers = kernel->buffers,
                       .summary = summary_of(code, work),
                       .bytes_moved = plan_bytes_moved(plan),
                       .key = code,
                       .key_bytes = kernel_key_bytes(code),
                       .write_source = write_source,
                       .parameters = kernel->words,
                       .parameter_bytes = sizeof(uint32_t) * code->word_count,
                       .parameters_in_buffer = code->words_in_buffer,
                       .groups = kernel->groups,
                       .group_size = code->group_size,
                       .blueprint = {code, kernel->function_count, kernel->functions},
                       .shape = *work->shape,
                       .loops.rank = plan->loops.count,
                       .patch_count = kernel->patch_count,
                       .patches = kernel->patches};
    if (recorder->notes_reach && !(command.detail = reach_of_plan(plan)))
        return error_status();
    for (int axis = 0; axis < plan->loops.count; axis++)
        command.loops.dims[axis] = plan->loops.axes[axis].length;
    TRY(index_check_start(recorder));
    TRY(chain_append(chain, &command));
    return index_check_finish(plan, chain);
}

clv_status record_launch(Recorder *recorder) {
    return record_in(recorder, &recorder->commands->all);
}

clv_status record_final_launch(Recorder *recorder) {
    return record_in(recorder, &recorder->commands->writes);
}

clv_status record_store(Recorder *recorder, Node *destination, Node *source) {
    if (!destination || !source)
        return error_status();
    if (shape_count(&destination->shape) == 0)
        return CLV_OK;
    Output output = {.destination = destination, .source = source};
    Work work = {.shape = &destination->shape, .count = 1, .outputs = &output};
    TRY(plan_work(recorder, &work));
    return record_launch(recorder);
}

clv_status record_zeros(Recorder *recorder, Node *destination) {
    return record_store(
        recorder, destination,
        destination ? node_constant(destination->dtype, (Scalar){.real = 0, .imag = 0}) : NULL);
}

Node *record_copy(Recorder *recorder, Node *source, const char *reason) {
    Node *copy = source ? node_temporary(source->dtype, &source->shape, reason) : NULL;
    return record_store(recorder, copy, source) ? NULL : copy;
}

Node *seen_in_memory(Node *node) {
    if (!node)
        return NULL;
    const Node *viewed = node->kind == NODE_VIEW && !node->memo.memory ? node->inputs[0] : node;
    const Node *held = viewed->storage ? viewed : viewed->memo.memory;
    if (!held)
        return node;
    return node_stored(held->storage,
                       viewed == node ? held->map : map_compose(node->map, held->map), held->dtype);
}

Node *record_dense(Recorder *recorder, Node *node) {
    node = seen_in_memory(node);
    if (!node || (node->storage && node_is_dense(node)))
        return node;
    return record_copy(recorder, node, "a routine needs its elements in order");
}
