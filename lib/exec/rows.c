#include "exec/rows.h"

#include "exec/workspace.h"
#include "view/overlap.h"

static bool can_fold(const Node *node, const Node *last, const Shape *shape) {
    return node->kind == NODE_REDUCE && node->reduction < REDUCE_ARGMIN &&
           node->axes == last->axes && node->dtype == last->dtype &&
           shape_equal(&node->inputs[0]->shape, shape);
}

static size_t count_folds(const Steps *steps, const Shape *shape) {
    size_t count = 0;
    while (count < steps->count && count < MAX_FOLDS &&
           can_fold(steps->steps[steps->count - 1 - count].node,
                    steps->steps[steps->count - 1].node, shape))
        count++;
    return count;
}

static bool can_share_a_kernel(size_t count, const Assignment *pairs) {
    for (size_t k = 0; k < count; k++) {
        const Node *destination = pairs[k].destination;
        if (k == MAX_OUTPUTS || shape_count(&destination->shape) < 2 ||
            !shape_equal(&destination->shape, &pairs[0].destination->shape) ||
            !map_is_one_to_one(destination->map, node_item_size(destination)))
            return false;
        for (size_t n = 0; n < k; n++)
            if (nodes_may_overlap(pairs[n].destination, destination))
                return false;
    }
    return true;
}

/* The totals also go to memory, for the other statements that use them. */
static clv_status list_folds(Executor *executor, Step *steps, const Work *work, Output *folds) {
    for (size_t k = 0; k < work->fold_count; k++) {
        Node *node = steps[k].node;
        steps[k].memory = exec_allocate(executor, node->dtype, &node->shape);
        folds[k] = (Output){node_broadcast(steps[k].memory, work->shape), node, NULL};
        if (!folds[k].destination)
            return error_status();
    }
    return CLV_OK;
}

clv_status rows_try_to_assign(Evaluation *evaluation, size_t count, const Assignment *pairs) {
    Executor *executor = evaluation->executor;
    const Shape *shape = &pairs[0].destination->shape;
    size_t fold_count = count_folds(&evaluation->steps, shape);
    if (fold_count == 0 || !can_share_a_kernel(count, pairs))
        return CLV_OK;
    TRY(evaluation_run(evaluation, evaluation->steps.count - fold_count));

    Step *steps = &evaluation->steps.steps[evaluation->done];
    Output outputs[MAX_OUTPUTS];
    Output folds[MAX_FOLDS];
    for (size_t k = 0; k < count; k++)
        outputs[k] = (Output){pairs[k].destination, pairs[k].source, NULL};
    Work work = {.action = ACTION_STORE,
                 .shape = shape,
                 .count = count,
                 .outputs = outputs,
                 .axes = steps->node->axes,
                 .fold_count = fold_count,
                 .folds = folds};
    TRY(list_folds(executor, steps, &work, folds));
    TRY(work_plan(executor, &work));
    const Plan *plan = &executor->workspace->plan;
    if (plan->too_big || plan->kernel.code.fold_count < fold_count ||
        plan_reads_outputs(plan, count, outputs))
        return CLV_OK;

    clv_status status = work_launch(executor);
    for (size_t k = 0; !status && k < fold_count; k++)
        node_set_result(steps[k].node, steps[k].memory);
    for (size_t k = 0; k < count; k++)
        exec_report_write(executor, pairs[k].destination);
    evaluation->done += fold_count;
    evaluation->delivered = true;
    return status;
}
