/* Adding to a view that may show an element many times.
 *
 * Broadcast axes are a sum, and a one-to-one view a plain addition. Otherwise the terms go to dense
 * bins that are then added to the elements; integers may go straight to their elements.
 *
 * Any number of terms may meet in one bin, so a floating bin has twice the precision of its terms.
 * It is of a wider type, or else compensated: a sum, followed by what rounding took from it. */
#include "base/integer.h"
#include "exec/destination.h"
#include "exec/evaluation.h"
#include "exec/repeats.h"
#include "exec/routine.h"
#include "exec/workspace.h"
#include "graph/elementwise.h"
#include "view/movement.h"
#include "view/overlap.h"

enum {
    TERMS_PER_GROUP = 1 << 15, /* fewer don't repay another thread */
    TERMS_PER_LOCAL_BIN = 16,
    BINS_PER_TERM = 8,        /* more would cost more to clear and read than the terms do to add */
    FEW_BINS = 1 << 14,       /* these cost less to clear and read than a launch does */
    MOST_BYTES_PER_TERM = 32, /* in one buffer, when each term has a bin of its own */
};

typedef struct Method {
    Action action;
    bool binned;
    int64_t groups;
    clv_dtype dtype; /* of the bins */
    int width;       /* the numbers in a bin: 2 if it is compensated, else 1 */
} Method;

static bool is_inexact(clv_dtype dtype) {
    return dtypes[dtype].kind >= KIND_FLOAT;
}

/* Sums are kept in a type that atomics have, and that holds many terms. */
static Method choose_bins(const Capabilities *device, clv_dtype dtype) {
    if (!is_inexact(dtype))
        return (Method){.dtype = dtypes[dtype].size >= 4 ? dtype : CLV_I32, .width = 1};
    bool has_wider = !dtype_needs_fp64(dtype) && device->fp64 &&
                     (device->schedule == SCHEDULE_CPU || device->atomics64);
    return (Method){.binned = true,
                    .dtype = dtype_promote(dtype, has_wider ? CLV_F64 : CLV_F32),
                    .width = has_wider ? 1 : 2};
}

static int64_t bin_bytes(Method method) {
    return (int64_t)method.width * dtypes[method.dtype].size;
}

static Method with_action(Method method, Action action, bool binned, int64_t groups) {
    return (Method){action, method.binned || binned, groups, method.dtype, method.width};
}

static Method choose_method(const Capabilities *device, const Node *destination, int64_t bins) {
    int64_t terms = shape_count(&destination->shape);
    Method method = choose_bins(device, destination->dtype);
    const TypeInfo *bin = &dtypes[method.dtype];
    int64_t bytes = bins * bin_bytes(method);
    int64_t groups = int_min(int_divide_up(terms, TERMS_PER_GROUP), device->compute_units);
    if (device->schedule == SCHEDULE_GPU && (dtypes[bin->real].size == 4 || device->atomics64)) {
        if (bytes <= LOCAL_BIN_BYTES && device->local_bytes >= 2 * LOCAL_BIN_BYTES &&
            terms >= TERMS_PER_LOCAL_BIN * bins)
            return with_action(method, ACTION_ADD_LOCAL, true, 0);
        bool direct = bin->size == node_item_size(destination) && node_is_aligned(destination);
        if (method.binned || direct || bins <= BINS_PER_TERM * terms)
            return with_action(method, ACTION_ADD_ATOMIC, !direct, 0);
    }
    if (groups > 1 && bins * groups <= terms && bytes * groups <= device->buffer_bytes)
        return with_action(method, ACTION_ADD_PRIVATE, true, groups);
    return with_action(method, ACTION_ADD_OWNED, false, groups);
}

/* Plans the additions, from a copy of the terms if they read what the additions write. */
static clv_status plan_terms(Executor *executor, const Work *work, Output *output) {
    TRY(work_fit(executor, work, &output->source));
    if (!plan_reads(&executor->workspace->plan, output->destination, false))
        return CLV_OK;
    output->source = exec_copy(executor, output->source);
    return output->source ? work_plan(executor, work) : error_status();
}

static clv_status add_terms(Executor *executor, Method method, int64_t bins, Output output) {
    if (!output.destination || !output.source)
        return error_status();
    Work work = {.action = method.action,
                 .shape = &output.destination->shape,
                 .count = 1,
                 .outputs = &output,
                 .bins = bins * method.width,
                 .groups = method.groups,
                 .compensated = method.width == 2};
    TRY(plan_terms(executor, &work, &output));
    return work_launch(executor);
}

static Node *number_of_each_bin(Node *bins, int number) {
    return node_view(bins, move_at(&bins->shape, 2, number));
}

/* The sum of the terms in each bin of an array of this shape, where `places` sends them. */
static Node *sum_in_bins(Executor *executor, Method method, const Shape *shape, const Map *places,
                         Node *terms) {
    int64_t copies = method.action == ACTION_ADD_PRIVATE ? method.groups : 1;
    int64_t count = shape_count(shape);
    Node *bins = exec_allocate(executor, method.dtype, &(Shape){3, {copies, count, method.width}});
    if (!bins || exec_fill_with_zeros(executor, bins))
        return NULL;
    Node *sums = number_of_each_bin(bins, 0);
    Node *first_copy = sums ? node_view(sums, move_at(&sums->shape, 0, 0)) : NULL;
    Output output = {node_view(first_copy, places), node_cast(terms, method.dtype), NULL};
    if (add_terms(executor, method, count, output))
        return NULL;
    if (method.width == 2)
        sums = node_binary(OP_ADD, sums, number_of_each_bin(bins, 1));
    if (copies > 1)
        sums = exec_dense(executor, node_reduce(sums, REDUCE_SUM, 1));
    return node_reshape(sums, shape);
}

static Node *increased(Node *elements, Node *sums) {
    if (!elements || !sums)
        return NULL;
    return node_cast(node_binary(OP_ADD, node_cast(elements, sums->dtype), sums), elements->dtype);
}

/* Bins that received nothing leave their elements alone, bit for bit. */
static clv_status store_totals(Executor *executor, Node *elements, Node *totals, Node *sums) {
    Output output = {elements, totals, totals ? node_cast(sums, CLV_BOOL) : NULL};
    if (!output.guard)
        return error_status();
    Work work = {.action = ACTION_STORE, .shape = &elements->shape, .count = 1, .outputs = &output};
    TRY(work_fit(executor, &work, &output.source));
    return work_launch(executor);
}

static clv_status add_with_bin_for_each_element(Executor *executor, Method method, Assignment pair,
                                                const Split *split) {
    Node *sums = sum_in_bins(executor, method, &split->box->shape, split->positions, pair.source);
    Node *elements = node_stored(pair.destination->storage, split->box, pair.destination->dtype);
    return store_totals(executor, elements, increased(elements, sums), sums);
}

/* For a few terms among many elements. Those of one element meet in the bin of the last of them. */
static clv_status add_with_bin_for_each_term(Executor *executor, Assignment pair) {
    const Shape *shape = &pair.destination->shape;
    Split split;
    TRY(destination_split(pair.destination, &split));
    int64_t count = shape_count(shape), extent = shape_count(&split.box->shape);
    Node *keys = node_position(split.positions, routine_index_type(executor, extent));
    Node *last = repeats_last_positions(executor, keys, extent);
    Table *table = last ? table_new(last->storage, last->dtype, count, count) : NULL;
    if (!table)
        return error_status();
    const Map *places =
        move_gather(&(Shape){1, {count}}, 1, &(AxisIndex){0, table, *shape}, shape, 0);
    Method method = choose_method(executor->capabilities, pair.destination, count);
    Node *sums = sum_in_bins(executor, method, shape, places, pair.source);
    /* Many terms read an element that one of them writes, so the reads come first. */
    Node *totals = increased(pair.destination, sums);
    return store_totals(executor, pair.destination, totals ? exec_copy(executor, totals) : NULL,
                        sums);
}

static bool fits_in_one_piece(const Capabilities *device, const Shape *terms) {
    return shape_count(terms) <= int_min(device->buffer_bytes / MOST_BYTES_PER_TERM, UINT32_MAX);
}

/* Halves the terms until their bins fit in a buffer. The source has the destination's shape. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static clv_status add_in_pieces(Executor *executor, Assignment pair) {
    if (!pair.destination || !pair.source)
        return error_status();
    const Shape *shape = &pair.destination->shape;
    if (fits_in_one_piece(executor->capabilities, shape))
        return add_with_bin_for_each_term(executor, pair);
    int axis = 0;
    while (shape->dims[axis] == 1)
        axis++;
    const int64_t ends[] = {0, shape->dims[axis] / 2, shape->dims[axis]};
    clv_status status = CLV_OK;
    for (int k = 0; k < 2 && !status; k++) {
        PoolMark mark = pool_mark();
        const Map *half = move_slice(shape, axis, ends[k], ends[k + 1] - ends[k], 1);
        status = add_in_pieces(executor, (Assignment){node_view(pair.destination, half),
                                                      node_view(pair.source, half)});
        pool_drain(mark);
    }
    return status;
}

static clv_status add_sparsely(Executor *executor, Assignment pair) {
    const Shape *shape = &pair.destination->shape;
    if (!fits_in_one_piece(executor->capabilities, shape)) {
        /* A later piece must not read what an earlier one wrote. */
        const Plan *plan = &executor->workspace->plan;
        Output output = {pair.destination, node_cast(pair.source, pair.destination->dtype), NULL};
        Work work = {.action = ACTION_STORE, .shape = shape, .count = 1, .outputs = &output};
        TRY(output.source ? work_plan(executor, &work) : error_status());
        if (plan->too_big || plan_reads(plan, pair.destination, false))
            pair.source = exec_copy(executor, pair.source);
    }
    return add_in_pieces(executor,
                         (Assignment){pair.destination, node_broadcast(pair.source, shape)});
}

static clv_status add_repeated(Executor *executor, Assignment pair) {
    const Capabilities *device = executor->capabilities;
    Split split;
    TRY(destination_split(pair.destination, &split));
    int64_t count = shape_count(&split.box->shape);
    Method method = choose_method(device, pair.destination, count);
    if (!method.binned)
        return add_terms(executor, method, 0, (Output){pair.destination, pair.source, NULL});
    int64_t most = int_max(FEW_BINS, BINS_PER_TERM * shape_count(&pair.destination->shape));
    if (is_inexact(method.dtype) && count > int_min(most, device->buffer_bytes / bin_bytes(method)))
        return add_sparsely(executor, pair);
    return add_with_bin_for_each_element(executor, method, pair, &split);
}

/* Sums of float16 stay in float32, so that each element is rounded once. */
static Assignment sum_broadcast_axes(Assignment pair, AxisSet axes) {
    const Shape *shape = &pair.destination->shape;
    Node *terms = node_cast(pair.source, summing_type(pair.destination->dtype));
    return (Assignment){node_view(pair.destination, move_first_along(shape, axes)),
                        node_reduce(node_broadcast(terms, shape), REDUCE_SUM, axes)};
}

static Assignment as_plain_addition(Assignment pair) {
    return (Assignment){pair.destination, increased(pair.destination, pair.source)};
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
