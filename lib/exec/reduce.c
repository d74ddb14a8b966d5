/* Reductions. Each tile of the work gives one partial result; where a result has several, they go
 * to memory and are reduced in turn, so a sum has the same order of additions on every run. */
#include "exec/evaluation.h"
#include "exec/routine.h"
#include "exec/workspace.h"
#include "view/movement.h"

enum { VALUES, POSITIONS };

typedef struct Pass {
    Reduction reduction;
    AxisSet axes;
    Node *sources[2];
    Node *results[2]; /* dense, with the reduced axes of length 1; may be NULL */
} Pass;

static size_t stream_count(const Pass *pass) {
    return pass->reduction >= REDUCE_ARGMIN ? 2 : 1;
}

static clv_status plan_pass(Executor *executor, Pass *pass, Node *const *results, Work *work,
                            Output *outputs) {
    const Shape *shape = &pass->sources[VALUES]->shape;
    for (size_t k = 0; k < stream_count(pass); k++) {
        outputs[k] = (Output){node_broadcast(results[k], shape), pass->sources[k], NULL};
        if (results[k] && !outputs[k].destination)
            return error_status();
    }
    *work = (Work){.action = ACTION_REDUCE,
                   .shape = shape,
                   .count = stream_count(pass),
                   .outputs = outputs,
                   .reduction = pass->reduction,
                   .axes = pass->axes};
    TRY(work_fit(executor, work, &outputs[VALUES].source));
    pass->sources[VALUES] = outputs[VALUES].source;
    return CLV_OK;
}

static clv_status run_pass(Executor *executor, Pass *pass) {
    Work work;
    Output outputs[2];
    TRY(plan_pass(executor, pass, pass->results, &work, outputs));
    int64_t parts = executor->workspace->plan.kernel.parts;
    if (parts == 1)
        return work_launch(executor);

    const Shape *kept = &pass->results[stream_count(pass) - 1]->shape;
    Shape stacked = {2, {parts, shape_count(kept)}};
    Pass next = {.reduction = pass->reduction, .axes = 1};
    Node *first_parts[2] = {NULL};
    for (size_t k = 0; k < stream_count(pass); k++) {
        next.sources[k] = exec_allocate(executor, pass->sources[k]->dtype, &stacked);
        next.results[k] = node_reshape(pass->results[k], &(Shape){2, {1, stacked.dims[1]}});
        first_parts[k] = node_reshape(node_view(next.sources[k], move_at(&stacked, 0, 0)), kept);
        if (!first_parts[k] || (pass->results[k] && !next.results[k]))
            return error_status();
    }
    TRY(plan_pass(executor, pass, first_parts, &work, outputs));
    TRY(work_launch(executor));
    return run_pass(executor, &next);
}

/* Each element's row-major position within the reduced axes. */
static Node *positions_within(const Executor *executor, const Shape *shape, AxisSet axes) {
    Shape reduced = shape_with_unit_axes(shape, ~axes);
    return node_position(move_broadcast(&reduced, shape),
                         routine_index_type(executor, shape_count(&reduced) + 1));
}

clv_status compute_reduction(Executor *executor, const Node *node, Node *out) {
    Node *input = node->inputs[0];
    if (shape_count(&input->shape) == 0) {
        Number identity = number_integer(node->reduction == REDUCE_PRODUCT);
        Node *value = node_constant(node->dtype, number_to_scalar(identity, node->dtype));
        return exec_assign(executor, 1, &(Assignment){out, value});
    }
    Pass pass = {.reduction = node->reduction, .axes = node->axes, .sources = {input}};
    pass.results[stream_count(&pass) - 1] = out;
    if (stream_count(&pass) == 2) {
        pass.sources[POSITIONS] = positions_within(executor, &input->shape, node->axes);
        if (!pass.sources[POSITIONS])
            return error_status();
    }
    return run_pass(executor, &pass);
}
