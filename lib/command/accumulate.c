/* Records a scatter-add by the method that scatter_method.h chooses. A view that is one-to-one
 * takes a plain addition instead. Minima and maxima take the same ways as sums. */
#include "command/accumulate.h"

#include "base/integer.h"
#include "command/destination.h"
#include "command/launch.h"
#include "command/reduce.h"
#include "command/repeats.h"
#include "command/routine.h"
#include "command/scatter_method.h"
#include "command/sorted_terms.h"
#include "graph/elementwise.h"
#include "view/movement.h"
#include "view/overlap.h"

enum {
    FEW_BINS = 1 << 14,       /* these cost less to clear and read than a launch does */
    MOST_BYTES_PER_TERM = 32, /* in one buffer, when each term has a bin of its own */
};

static const char READS_DESTINATION[] = "it reads what the statement writes";

/* Plans the additions, from a copy of the terms if they read what the additions write. */
static clv_status plan_terms(Recorder *recorder, const Work *work, Output *output) {
    TRY(plan_work(recorder, work));
    if (!plan_reads(recorder->plan, output->destination, false))
        return CLV_OK;
    output->source = record_copy(recorder, output->source, READS_DESTINATION);
    return output->source ? plan_work(recorder, work) : error_status();
}

static clv_status add_terms(Recorder *recorder, ScatterMethod method, int64_t bins, Output output) {
    if (!output.destination || !output.source)
        return error_status();
    Work work = {.action = method.action,
                 .shape = &output.destination->shape,
                 .count = 1,
                 .outputs = &output,
                 .bins = bins * method.width,
                 .groups = method.groups,
                 .compensated = method.width == 2};
    TRY(plan_terms(recorder, &work, &output));
    return record_launch(recorder);
}

static Node *number_of_each_bin(Node *bins, int number) {
    return node_view(bins, move_at(&bins->shape, 2, number));
}

static Node *sum_of_copies(Recorder *recorder, Node *bins) {
    Node *sum = node_reduce(bins, REDUCE_SUM, 1);
    Node *memory = sum ? node_temporary(sum->dtype, &sum->shape, "it is a reduction") : NULL;
    return memory && !record_totals(recorder, 1, &(Assignment){memory, sum}, 0) ? memory : NULL;
}

/* The sum of the terms in each bin of an array of this shape, where `places` sends them. */
static Node *sum_in_bins(Recorder *recorder, ScatterMethod method, const Shape *shape,
                         const Map *places, Node *terms) {
    int64_t copies = method.action == ACTION_ADD_PRIVATE ? method.groups : 1;
    int64_t count = shape_count(shape);
    Node *bins = node_temporary(method.dtype, &(Shape){3, {copies, count, method.width}},
                                "it holds the bins of a scatter-add");
    if (!bins || record_zeros(recorder, bins))
        return NULL;
    Node *sums = number_of_each_bin(bins, 0);
    Node *first_copy = sums ? node_view(sums, move_at(&sums->shape, 0, 0)) : NULL;
    Output output = {.destination = node_view(first_copy, places),
                     .source = node_cast(terms, method.dtype)};
    if (add_terms(recorder, method, count, output))
        return NULL;
    if (method.width == 2)
        sums = node_binary(OP_ADD, sums, number_of_each_bin(bins, 1));
    if (copies > 1)
        sums = sum_of_copies(recorder, sums);
    return node_reshape(sums, shape);
}

static BinTotals fill_bins(Recorder *recorder, ScatterMethod method, const Shape *shape,
                           const Map *places, Node *terms) {
    if (method.sorted)
        return record_sorted_terms(recorder, method.reduction, shape, places,
                                   node_cast(terms, method.dtype));
    Node *sums = sum_in_bins(recorder, method, shape, places, terms);
    return (BinTotals){sums, node_cast(sums, CLV_BOOL)};
}

static Node *merged(Reduction reduction, Node *elements, Node *totals) {
    if (reduction == REDUCE_SUM)
        return node_increased(elements, totals);
    return node_binary(reduction_op(reduction), elements, totals);
}

/* Bins that received nothing leave their elements alone, bit for bit. */
static clv_status store_changes(Recorder *recorder, Node *elements, Node *values, Node *changes) {
    if (!values || !changes)
        return error_status();
    Output output = {.destination = elements, .source = values, .guard = changes};
    Work work = {.action = ACTION_STORE, .shape = &elements->shape, .count = 1, .outputs = &output};
    TRY(plan_work(recorder, &work));
    return record_launch(recorder);
}

static clv_status add_with_bin_for_each_element(Recorder *recorder, ScatterMethod method,
                                                Assignment pair, const Split *split) {
    BinTotals bins = fill_bins(recorder, method, &split->box->shape, split->positions, pair.source);
    Node *elements = node_stored(pair.destination->storage, split->box, pair.destination->dtype);
    return store_changes(recorder, elements, merged(method.reduction, elements, bins.totals),
                         bins.changes);
}

/* The same additions with the `rows` axes last. The source has the destination's shape. */
static Assignment with_axes_last(Assignment pair, AxisSet rows) {
    const Shape *shape = &pair.destination->shape;
    int order[MAX_AXES], count = 0;
    for (int last = 0; last < 2; last++)
        for (int axis = 0; axis < shape->rank; axis++)
            if (axes_have(rows, axis) == last)
                order[count++] = axis;
    const Map *permute = move_permute(shape, order);
    return (Assignment){node_view(pair.destination, permute), node_view(pair.source, permute)};
}

/* For each position, the last one that shows the same element. The last `row_rank` axes move whole
 * rows, so only the first element of each row is looked up. */
static const Map *last_positions(Recorder *recorder, Node *destination, int row_rank) {
    Shape starts = destination->shape, row = {.rank = row_rank};
    starts.rank -= row_rank;
    for (int axis = 0; axis < row_rank; axis++)
        row.dims[axis] = starts.dims[starts.rank + axis];
    const Map *firsts = map_dense(&starts, 0, shape_count(&row));
    Node *first_elements = node_view(destination, firsts);
    Split split;
    if (!first_elements || destination_split(first_elements, &split))
        return NULL;
    int64_t count = shape_count(&starts);
    Node *keys = split_keys(recorder->capabilities, &split);
    Node *last = record_last_positions(recorder, keys, shape_count(&split.box->shape));
    Table *table = last ? table_new(last->storage, last->dtype, count, count) : NULL;
    if (!table)
        return NULL;
    const Map *rows =
        move_gather(&(Shape){1, {count}}, 1, &(AxisIndex){0, table, starts}, &starts, 0);
    return map_append_axes(rows, &row, shape_count(&row), 1);
}

/* For a few terms among many elements. Those of one element meet in the bin of the last of them. */
static clv_status add_with_bin_for_each_term(Recorder *recorder, Reduction reduction,
                                             Assignment pair) {
    AxisSet rows = map_row_axes(pair.destination->map, node_item_size(pair.destination));
    pair = with_axes_last(pair, rows);
    if (!pair.destination || !pair.source)
        return error_status();
    const Shape *shape = &pair.destination->shape;
    int64_t count = shape_count(shape);
    const Map *places = last_positions(recorder, pair.destination, __builtin_popcount(rows));
    if (!places)
        return error_status();
    ScatterMethod method =
        choose_scatter_method(recorder->capabilities, reduction, pair.destination, count);
    if (reduction != REDUCE_SUM)
        method.sorted = true; /* only sums have other bins, and this piece may have few terms */
    BinTotals bins = fill_bins(recorder, method, shape, places, pair.source);
    /* Many terms read an element that one of them writes, so the reads come first. */
    Node *values = merged(reduction, pair.destination, bins.totals);
    return store_changes(recorder, pair.destination,
                         record_copy(recorder, values, READS_DESTINATION), bins.changes);
}

static bool fits_in_one_piece(const Capabilities *device, const Shape *terms) {
    return shape_count(terms) <= int_min(device->buffer_bytes / MOST_BYTES_PER_TERM, UINT32_MAX);
}

/* Halves the terms until their bins fit in a buffer. The source has the destination's shape. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static clv_status add_in_pieces(Recorder *recorder, Reduction reduction, Assignment pair) {
    if (!pair.destination || !pair.source)
        return error_status();
    const Shape *shape = &pair.destination->shape;
    if (fits_in_one_piece(recorder->capabilities, shape))
        return add_with_bin_for_each_term(recorder, reduction, pair);
    int axis = 0;
    while (shape->dims[axis] == 1)
        axis++;
    const int64_t ends[] = {0, shape->dims[axis] / 2, shape->dims[axis]};
    clv_status status = CLV_OK;
    for (int k = 0; k < 2 && !status; k++) {
        PoolMark mark = pool_mark();
        const Map *half = move_slice(shape, axis, ends[k], ends[k + 1] - ends[k], 1);
        status = add_in_pieces(
            recorder, reduction,
            (Assignment){node_view(pair.destination, half), node_view(pair.source, half)});
        pool_drain(mark);
    }
    return status;
}

static clv_status add_sparsely(Recorder *recorder, Reduction reduction, Assignment pair) {
    const Shape *shape = &pair.destination->shape;
    if (!fits_in_one_piece(recorder->capabilities, shape)) {
        /* A later piece must not read what an earlier one wrote. */
        Output output = {.destination = pair.destination,
                         .source = node_cast(pair.source, pair.destination->dtype)};
        Work work = {.action = ACTION_STORE, .shape = shape, .count = 1, .outputs = &output};
        TRY(output.source ? plan_work(recorder, &work) : error_status());
        if (plan_reads(recorder->plan, pair.destination, false))
            pair.source = record_copy(recorder, pair.source, READS_DESTINATION);
    }
    return add_in_pieces(recorder, reduction,
                         (Assignment){pair.destination, node_broadcast(pair.source, shape)});
}

/* Whether a bin for each of `count` elements would cost more than the terms do, or not fit. */
static bool is_sparse(const Capabilities *device, ScatterMethod method, const Shape *terms,
                      int64_t count) {
    int64_t most = int_max(FEW_BINS, BINS_PER_TERM * shape_count(terms));
    if (method.sorted && !fits_in_one_piece(device, terms))
        return true;
    return (dtypes[method.dtype].kind >= KIND_FLOAT || device->schedule == SCHEDULE_GPU) &&
           count > int_min(most, device->buffer_bytes / scatter_bin_bytes(method));
}

clv_status record_scatter(Recorder *recorder, Reduction reduction, Assignment pair) {
    const Capabilities *device = recorder->capabilities;
    Split split;
    if (!(pair.source = seen_in_memory(pair.source)))
        return error_status();
    TRY(destination_split(pair.destination, &split));
    int64_t count = shape_count(&split.box->shape);
    ScatterMethod method = choose_scatter_method(device, reduction, pair.destination, count);
    if (!method.binned)
        return add_terms(recorder, method, 0,
                         (Output){.destination = pair.destination,
                                  .source = pair.source,
                                  .reduction = reduction});
    if (is_sparse(device, method, &pair.destination->shape, count))
        return add_sparsely(recorder, reduction, pair);
    return add_with_bin_for_each_element(recorder, method, pair, &split);
}

clv_status record_additions(Recorder *recorder, size_t count, const Assignment *pairs) {
    if (count == 0)
        return CLV_OK;
    const Node *first = pairs->destination;
    if (!map_is_one_to_one(first->map, node_item_size(first)))
        return record_scatter(recorder, REDUCE_SUM, *pairs);
    Output outputs[MAX_OUTPUTS];
    for (size_t k = 0; k < count; k++) {
        outputs[k] = (Output){.destination = pairs[k].destination,
                              .source = node_increased(pairs[k].destination, pairs[k].source)};
        if (!outputs[k].source)
            return error_status();
    }
    Work work = {.shape = &first->shape, .count = count, .outputs = outputs};
    TRY(plan_work(recorder, &work));
    return record_launch(recorder);
}
