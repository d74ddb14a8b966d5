/* Adding to a view that may show an element many times.
 *
 * Broadcast axes are a sum, and a one-to-one view a plain addition. Otherwise the terms go either
 * straight to their elements, or to dense bins that are then added to those elements. */
#include "base/integer.h"
#include "exec/destination.h"
#include "exec/evaluation.h"
#include "exec/workspace.h"
#include "graph/elementwise.h"
#include "view/movement.h"
#include "view/overlap.h"

enum {
    TERMS_PER_GROUP = 1 << 15, /* fewer don't repay another thread */
    TERMS_PER_LOCAL_BIN = 16,
    BINS_PER_TERM = 8, /* more would cost more to clear and read than the terms do to add */
};

typedef struct Method {
    Action action;
    bool binned;
    int64_t groups;
} Method;

/* The type that sums are kept in: one that atomics have, and that holds many terms. */
static clv_dtype bin_type(clv_dtype dtype) {
    if (dtypes[dtype].size >= 4)
        return dtype;
    return dtype == CLV_F16 ? CLV_F32 : CLV_I32;
}

static Method choose_method(const Capabilities *device, const Node *destination, int64_t bins) {
    int64_t terms = shape_count(&destination->shape);
    const TypeInfo *bin = &dtypes[bin_type(destination->dtype)];
    int64_t groups = int_min(int_divide_up(terms, TERMS_PER_GROUP), device->compute_units);
    if (device->schedule == SCHEDULE_GPU && (dtypes[bin->real].size == 4 || device->atomics64)) {
        if (bins * bin->size <= LOCAL_BIN_BYTES && device->local_bytes >= 2 * LOCAL_BIN_BYTES &&
            terms >= TERMS_PER_LOCAL_BIN * bins)
            return (Method){ACTION_ADD_LOCAL, true, 0};
        if (bin->size == node_item_size(destination) && node_is_aligned(destination))
            return (Method){ACTION_ADD_ATOMIC, false, 0};
        if (bins <= BINS_PER_TERM * terms)
            return (Method){ACTION_ADD_ATOMIC, true, 0};
    }
    /* Half precision would round at each term. */
    bool needs_bins = destination->dtype == CLV_F16 && bins <= BINS_PER_TERM * terms;
    if (groups > 1 && bins * groups <= terms)
        return (Method){ACTION_ADD_PRIVATE, true, groups};
    return (Method){ACTION_ADD_OWNED, needs_bins, groups};
}

static clv_status add_terms(Executor *executor, Method method, int64_t bins, Output output) {
    const Plan *plan = &executor->workspace->plan;
    Work work = {.action = method.action,
                 .shape = output.destination ? &output.destination->shape : NULL,
                 .count = 1,
                 .outputs = &output,
                 .bins = method.binned ? bins : 0,
                 .groups = method.groups};
    if (!output.destination || !output.source)
        return error_status();
    TRY(work_fit(executor, &work, &output.source));
    if (plan_reads(plan, output.destination, false)) {
        output.source = exec_copy(executor, output.source);
        TRY(output.source ? work_plan(executor, &work) : error_status());
    }
    return work_launch(executor);
}

/* Bins that received nothing leave their elements alone, bit for bit. */
static clv_status add_bins(Executor *executor, Node *elements, Node *sums) {
    if (!elements || !sums)
        return error_status();
    Node *totals = node_binary(OP_ADD, node_cast(elements, sums->dtype), sums);
    Output output = {elements, node_cast(totals, elements->dtype), node_cast(sums, CLV_BOOL)};
    Work work = {.action = ACTION_STORE, .shape = &elements->shape, .count = 1, .outputs = &output};
    TRY(output.source && output.guard ? work_fit(executor, &work, &output.source) : error_status());
    return work_launch(executor);
}

static clv_status add_repeated(Executor *executor, Assignment pair) {
    Split split;
    TRY(destination_split(pair.destination, &split));
    int64_t count = shape_count(&split.box->shape);
    Method method = choose_method(executor->capabilities, pair.destination, count);
    if (!method.binned)
        return add_terms(executor, method, count, (Output){pair.destination, pair.source, NULL});

    clv_dtype dtype = bin_type(pair.destination->dtype);
    Shape shape = {2, {method.action == ACTION_ADD_PRIVATE ? method.groups : 1, count}};
    Node *bins = exec_allocate(executor, dtype, &shape);
    TRY(exec_fill_with_zeros(executor, bins));
    Node *places = node_view(node_view(bins, move_at(&shape, 0, 0)), split.positions);
    TRY(add_terms(executor, method, count, (Output){places, node_cast(pair.source, dtype), NULL}));
    Node *sums = shape.dims[0] > 1 ? exec_dense(executor, node_reduce(bins, REDUCE_SUM, 1)) : bins;
    return add_bins(executor,
                    node_stored(pair.destination->storage, split.box, pair.destination->dtype),
                    node_reshape(sums, &split.box->shape));
}

static Assignment sum_broadcast_axes(Assignment pair, AxisSet axes) {
    const Shape *shape = &pair.destination->shape;
    clv_dtype dtype = pair.destination->dtype;
    Node *terms = node_cast(pair.source, summing_type(dtype));
    Node *sums = node_reduce(node_broadcast(terms, shape), REDUCE_SUM, axes);
    return (Assignment){node_view(pair.destination, move_first_along(shape, axes)),
                        node_cast(sums, dtype)};
}

static Assignment as_plain_addition(Assignment pair) {
    return (Assignment){pair.destination, node_binary(OP_ADD, pair.destination, pair.source)};
}

static bool is_one_to_one(const Node *view) {
    return map_is_one_to_one(view->map, node_item_size(view));
}

clv_status exec_accumulate(Executor *executor, Assignment pair) {
    TRY(destination_check_writable(pair.destination));
    AxisSet broadcast = map_broadcast_axes(pair.destination->map);
    if (broadcast)
        pair = sum_broadcast_axes(pair, broadcast);
    if (!pair.destination || !pair.source)
        return error_status();
    if (is_one_to_one(pair.destination)) {
        pair = as_plain_addition(pair);
        return exec_assign(executor, 1, &pair);
    }
    Evaluation evaluation;
    clv_status status = evaluation_prepare(&evaluation, executor, pair.source);
    if (!status) {
        status = add_repeated(executor, pair);
        exec_report_write(executor, pair.destination);
    }
    evaluation_end(&evaluation);
    return status;
}

clv_status compute_join(Executor *executor, const Node *node, Node *out) {
    Assignment *pairs = pool_array(node->input_count, sizeof *pairs);
    if (!pairs)
        return error_status();
    for (size_t k = 0; k < node->input_count; k++)
        pairs[k] = (Assignment){node_view(out, node->part_maps[k]), node->inputs[k]};
    return exec_assign(executor, node->input_count, pairs);
}

/* Parts that touch no element twice between them share kernels. */
clv_status compute_scatter(Executor *executor, const Node *node, Node *out) {
    TRY(exec_fill_with_zeros(executor, out));
    Assignment waiting[MAX_OUTPUTS];
    size_t count = 0;
    for (size_t k = 0; k < node->input_count; k++) {
        Assignment pair = {node_view(out, node->part_maps[k]), node->inputs[k]};
        if (!pair.destination)
            return error_status();
        bool plain = is_one_to_one(pair.destination);
        bool joins = plain && count < MAX_OUTPUTS;
        for (size_t n = 0; joins && n < count; n++)
            joins = !nodes_may_overlap(waiting[n].destination, pair.destination);
        if (!joins) {
            TRY(exec_assign(executor, count, waiting));
            count = 0;
        }
        if (plain)
            waiting[count++] = as_plain_addition(pair);
        else
            TRY(exec_accumulate(executor, pair));
    }
    return exec_assign(executor, count, waiting);
}
