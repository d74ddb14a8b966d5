/* Reductions. Each tile of the work gives one partial result; where a result has several, they go
 * to memory and are reduced in turn, so a sum has the same order of additions on every run. */
#include "command/reduce.h"

#include "command/launch.h"
#include "command/routine.h"
#include "graph/elementwise.h"
#include "view/movement.h"

#include <assert.h>

/* One launch of a reduction. `streams` has an output for each running total, with a dense
 * destination whose reduced axes have length 1. `outputs` repeats them for each slice of the
 * unrolled axes. */
typedef struct Round {
    Shape shape;
    AxisSet axes, unrolled;
    size_t count;
    Output streams[MAX_OUTPUTS];

    Shape sliced;
    Output outputs[MAX_OUTPUTS];
    Work work;
} Round;

static clv_status plan_round(Recorder *recorder, Round *round) {
    int64_t slices = shape_count_over(&round->shape, round->unrolled);
    assert((size_t)slices * round->count <= MAX_OUTPUTS);
    Output *output = round->outputs;
    for (int64_t slice = 0; slice < slices; slice++)
        for (size_t k = 0; k < round->count; k++, output++) {
            *output = round->streams[k];
            output->at = move_to_slice(&round->shape, round->unrolled, slice);
            output->destination =
                node_view(node_broadcast(output->destination, &round->shape), output->at);
            if (!output->at || (round->streams[k].destination && !output->destination))
                return error_status();
        }
    round->sliced = shape_with_unit_axes(&round->shape, round->unrolled);
    round->work = (Work){.action = ACTION_REDUCE,
                         .shape = &round->sliced,
                         .slices = round->unrolled ? slices : 0,
                         .count = (size_t)(output - round->outputs),
                         .outputs = round->outputs,
                         .axes = round->axes};
    return plan_work(recorder, &round->work);
}

/* Records the planned round with its results in parts, and makes it the round that merges them. */
static clv_status record_parts(Recorder *recorder, Round *round, int64_t parts) {
    Shape kept = shape_with_unit_axes(&round->shape, round->axes);
    Shape stacked = {2, {parts, shape_count(&kept)}};
    Output merges[MAX_OUTPUTS];
    for (size_t k = 0; k < round->count; k++) {
        Output *stream = &round->streams[k];
        merges[k] = *stream;
        merges[k].source = node_temporary(stream->source->dtype, &stacked,
                                          "it holds the partial results of a reduction");
        merges[k].destination =
            node_reshape(stream->destination, &(Shape){2, {1, stacked.dims[1]}});
        if (stream->destination && !merges[k].destination)
            return error_status();
        stream->destination =
            node_reshape(node_view(merges[k].source, move_at(&stacked, 0, 0)), &kept);
        if (!stream->destination)
            return error_status();
    }
    TRY(plan_round(recorder, round));
    assert(recorder->plan->kernel.parts == parts && "the parts have the layout of the results");
    TRY(record_launch(recorder));
    round->shape = stacked;
    round->axes = 1;
    round->unrolled = 0;
    for (size_t k = 0; k < round->count; k++)
        round->streams[k] = merges[k];
    return CLV_OK;
}

/* Each element's row-major position within the reduced axes. */
static Node *positions_within(const Recorder *recorder, const Shape *shape, AxisSet axes) {
    Shape reduced = shape_with_unit_axes(shape, ~axes);
    return node_position(move_broadcast(&reduced, shape),
                         routine_index_type(recorder->capabilities, shape_count(&reduced) + 1));
}

/* What one term brings to a stream of its total: see reduction_streams. */
static Node *stream_source(const Recorder *recorder, const Node *total, int stream) {
    Node *terms = total->inputs[0];
    if (total->reduction == REDUCE_SPREAD)
        return stream == 1 ? terms : node_literal(terms->dtype, stream == 3);
    return stream == 0 ? terms : positions_within(recorder, &terms->shape, total->axes);
}

clv_status record_totals(Recorder *recorder, size_t count, const Assignment *totals,
                         AxisSet unrolled) {
    Round round = {.shape = totals->source->inputs[0]->shape,
                   .axes = totals->source->axes,
                   .unrolled = unrolled};
    for (const Assignment *total = totals; total < totals + count; total++) {
        Reduction reduction = total->source->reduction;
        for (int stream = 0; stream < reduction_streams(reduction); stream++) {
            bool is_result = stream == reduction_finds_place(reduction);
            Node *source = stream_source(recorder, total->source, stream);
            if (!source)
                return error_status();
            round.streams[round.count++] =
                (Output){.destination = is_result ? total->destination : NULL,
                         .source = source,
                         .reduction = reduction,
                         .stream = stream};
        }
    }
    for (;;) {
        TRY(plan_round(recorder, &round));
        if (recorder->plan->kernel.parts == 1)
            return record_launch(recorder);
        TRY(record_parts(recorder, &round, recorder->plan->kernel.parts));
    }
}
