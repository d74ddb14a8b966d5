#include "exec/evaluation.h"

#include "exec/algorithms.h"
#include "exec/workspace.h"
#include "view/overlap.h"

/* A smaller result gets memory of its own, where later writes can't force it to be recomputed. */
enum { LEAST_DELIVERED_BYTES = 1 << 16 };

static clv_status check_fresh(const Node *node) {
    if (!node->watch.stale)
        return CLV_OK;
    return error_set(CLV_ERR_STALE,
                     "an expression is stale: the %s array of shape %s that it reads was written "
                     "after it was built; build it again, or store its value first with clv_copy",
                     dtypes[node->dtype].name, shape_text(&node->shape).text);
}

/* Looks beneath kept results: they don't excuse a stale input, and are void if the application
 * may have changed one. */
static clv_status review_results(size_t count, Node *const *roots) {
    Order order;
    TRY(graph_walk(count, roots, NULL, &order));
    bool *foreign = pool_array(order.count, sizeof *foreign);
    if (!foreign)
        return error_status();
    for (size_t k = 0; k < order.count; k++) {
        Node *node = order.nodes[k];
        TRY(check_fresh(node));
        foreign[k] = node->storage && node->storage->foreign;
        for (size_t n = 0; n < node->input_count; n++)
            foreign[k] = foreign[k] || foreign[node->inputs[n]->place];
        if (foreign[k])
            node_set_result(node, NULL);
    }
    return CLV_OK;
}

static clv_status walk_and_check(Evaluation *evaluation, size_t count, Node *const *roots) {
    const Executor *executor = evaluation->executor;
    Order *order = &evaluation->order;
    TRY(graph_walk(count, roots, fusion_is_leaf, order));
    if (executor->workspace->depth > 1)
        return CLV_OK;
    bool has_results = false;
    for (size_t k = 0; k < order->count; k++) {
        const Node *node = order->nodes[k];
        TRY(check_fresh(node));
        if (dtype_needs_fp64(node->dtype) && !executor->capabilities->fp64)
            return error_set(CLV_ERR_UNSUPPORTED,
                             "this device has no double precision (fp64), which %s work needs; use "
                             "float32 or complex64",
                             dtypes[node->dtype].name);
        has_results = has_results || node->result;
    }
    if (!has_results)
        return CLV_OK;
    TRY(review_results(count, roots));
    return graph_walk(count, roots, fusion_is_leaf, order);
}

/* The stored elements that a leaf of the walk stands for, or NULL. */
static const Node *memory_of(const Node *node) {
    return node->storage ? node : node_result(node);
}

static bool can_deliver(const Evaluation *evaluation, const Node *node, const Node *destination) {
    int size = node_item_size(destination);
    if (node->kind == NODE_MATMUL) {
        if (!map_is_one_to_one(destination->map, size))
            return false;
    } else if (!node_is_dense(destination) ||
               shape_count(&destination->shape) * size < LEAST_DELIVERED_BYTES) {
        return false;
    }
    for (size_t k = 0; k < evaluation->order.count; k++) {
        const Node *memory = memory_of(evaluation->order.nodes[k]);
        if (memory && nodes_may_overlap(memory, destination))
            return false;
    }
    return true;
}

static clv_status compute(Executor *executor, Node *node, Node *out) {
    typedef clv_status (*Computer)(Executor *, const Node *, Node *);
    static const Computer computers[] = {
        [NODE_REDUCE] = compute_reduction, [NODE_SCATTER] = compute_scatter,
        [NODE_JOIN] = compute_join,        [NODE_SCAN] = compute_scan,
        [NODE_ARGSORT] = compute_argsort,  [NODE_SEARCH] = compute_search,
        [NODE_MATMUL] = compute_matmul,    [NODE_REINTERPRET] = compute_reinterpretation};
    if (!out)
        return error_status();
    if (shape_count(&out->shape) == 0)
        return CLV_OK;
    if (!node_is_fusible(node))
        return computers[node->kind](executor, node, out);
    Output output = {out, node, NULL};
    Work work = {.action = ACTION_STORE, .shape = &node->shape, .count = 1, .outputs = &output};
    TRY(work_fit(executor, &work, &output.source));
    return work_launch(executor);
}

static clv_status deliver(Executor *executor, Node *node, Node *destination) {
    Node *out = node_reshape(destination, &node->shape);
    clv_status status = compute(executor, node, out);
    exec_report_write(executor, destination);
    /* Without the memory to note the result, it is only computed again if it is needed. */
    if (!status && !executor->explanation)
        node_set_result(node, node_snapshot(out));
    return status;
}

static clv_status store(Executor *executor, const Step *step) {
    Node *node = step->node;
    Node *out = step->memory ? step->memory : exec_allocate(executor, node->dtype, &node->shape);
    TRY(compute(executor, node, out));
    node_set_result(node, out);
    return CLV_OK;
}

clv_status evaluation_begin(Evaluation *evaluation, Executor *executor, size_t count,
                            Node *const *roots) {
    *evaluation = (Evaluation){.executor = executor};
    executor->workspace->depth++;
    TRY(walk_and_check(evaluation, count, roots));
    Steps steps;
    TRY(fusion_plan(&evaluation->order, count, roots, executor->workspace->budget, &steps));
    evaluation->steps = steps;
    return CLV_OK;
}

/* Into `destination`, if there is one. */
static clv_status run_next_step(Evaluation *evaluation, Node *destination) {
    const Step *step = &evaluation->steps.steps[evaluation->done++];
    PoolMark mark = pool_mark();
    clv_status status = destination ? deliver(evaluation->executor, step->node, destination)
                                    : store(evaluation->executor, step);
    pool_drain(mark);
    for (const Step *dead = step->expired; dead; dead = dead->next_expired)
        node_set_result(dead->node, NULL);
    return status;
}

clv_status evaluation_run(Evaluation *evaluation, size_t end) {
    while (evaluation->done < end)
        TRY(run_next_step(evaluation, NULL));
    return CLV_OK;
}

clv_status evaluation_finish(Evaluation *evaluation, const Assignment *pair) {
    size_t count = evaluation->steps.count;
    if (evaluation->done == count)
        return CLV_OK;
    const Node *last = evaluation->steps.steps[count - 1].node;
    evaluation->delivered = pair && !node_is_fusible(last) &&
                            last == node_beneath_reshape(pair->source) &&
                            shape_equal(&pair->source->shape, &pair->destination->shape) &&
                            can_deliver(evaluation, last, pair->destination);
    TRY(evaluation_run(evaluation, count - 1));
    return run_next_step(evaluation, evaluation->delivered ? pair->destination : NULL);
}

clv_status evaluation_prepare(Evaluation *evaluation, Executor *executor, Node *root) {
    TRY(evaluation_begin(evaluation, executor, 1, &root));
    return evaluation_finish(evaluation, NULL);
}

void evaluation_end(Evaluation *evaluation) {
    for (size_t k = 0; k < evaluation->steps.count; k++) {
        Node *node = evaluation->steps.steps[k].node;
        if (node_is_fusible(node) || evaluation->executor->explanation)
            node_set_result(node, NULL);
    }
    evaluation->executor->workspace->depth--;
}
