/* Reductions over segments, and the transpose of their sum.
 *
 * One kernel is enough unless a segment may be so long that the device would wait for it. Then the
 * axis is cut into equal pieces, and a first kernel reduces those that lie within one segment. */
#include "graph/segments.h"
#include "base/integer.h"
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"
#include "view/movement.h"

enum {
    /* The shortest pieces, as parts of the work that repays a kernel of its own. */
    CPU_PIECES_IN_LARGE_WORK = 8,
    GPU_PIECES_IN_LARGE_WORK = 64,
    SHORTEST_PIECE = 8,
    /* A CPU does not wait long for a segment that is this part of one thread's work. */
    SEGMENTS_PER_UNIT = 2,
    CPU_FILL_CHUNK = 1 << 13,
    GPU_FILL_CHUNK = 8,
};

typedef struct FillParameters {
    int64_t values_first, bounds_first, falls_first, out_first;
    Lines lines;
    int64_t segments, bounds, chunk, bundle, may_fall;
} FillParameters;

/* The pieces of a segment are merged in turn, so there are no more of them than terms in one. */
static int choose_piece_bits(const Recorder *recorder, int64_t length) {
    int64_t shortest =
        recorder->capabilities->large_work /
        (routine_on_gpu(recorder) ? GPU_PIECES_IN_LARGE_WORK : CPU_PIECES_IN_LARGE_WORK);
    return (int)int_max(int_log2_up(int_max(shortest, SHORTEST_PIECE)), int_log2_up(length) / 2);
}

static bool wants_pieces(const Recorder *recorder, const Segments *segments, int64_t terms,
                         int piece_bits) {
    const Capabilities *device = recorder->capabilities;
    if (terms < device->large_work || segments->longest >> piece_bits < 2)
        return false;
    return routine_on_gpu(recorder) ||
           segments->longest > segments->length / SEGMENTS_PER_UNIT / device->compute_units;
}

static clv_status record_stage(Recorder *recorder, const Work *work, SegmentWork *segments,
                               SegmentStage stage) {
    segments->stage = stage;
    TRY(plan_work(recorder, work));
    return record_launch(recorder);
}

/* The totals that one piece has, with the lanes that they fill. The work has been planned. */
static int64_t totals_in_piece(const Recorder *recorder, int64_t results) {
    const Plan *plan = recorder->plan;
    const KernelCode *code = plan->kernel.code;
    int64_t columns = code->reduces_columns ? 1 : plan->kernel.tiling[TILING_COLUMNS];
    return results / columns * int_round_up(columns, code->lanes);
}

clv_status record_segments(Recorder *recorder, const Node *node, Node *out) {
    Segments segments = segments_of(node);
    Node *terms = node->inputs[0];
    AxisSet axis = 1U << node->axis;
    Node *firsts = node_view(out, move_first_along(&out->shape, axis));
    Output output = {.destination = node_broadcast(firsts, &terms->shape),
                     .source = terms,
                     .reduction = node->reduction};
    SegmentWork cut = {.stage = SEGMENTS_ALONE,
                       .bounds = record_dense(recorder, segments.bounds),
                       .count = segments.count,
                       .stride = lines_along(&out->shape, node->axis).inner,
                       .piece_bits = choose_piece_bits(recorder, segments.length)};
    Work work = {.action = ACTION_REDUCE,
                 .shape = &terms->shape,
                 .count = 1,
                 .outputs = &output,
                 .axes = axis,
                 .segments = &cut};
    TRY(output.destination && cut.bounds ? plan_work(recorder, &work) : error_status());
    if (!wants_pieces(recorder, &segments, shape_count(&terms->shape), cut.piece_bits))
        return record_launch(recorder);

    int64_t pieces = segments.length >> cut.piece_bits;
    /* A running total of float16 is a float. */
    cut.pieces = routine_vector(summing_type(node->dtype),
                                pieces * totals_in_piece(recorder, shape_count(&firsts->shape)));
    cut.marks = cut.pieces ? routine_vector(CLV_U8, pieces) : NULL;
    TRY(cut.marks ? record_stage(recorder, &work, &cut, SEGMENTS_PIECES) : error_status());
    return record_stage(recorder, &work, &cut, SEGMENTS_FROM_PIECES);
}

clv_status record_segment_fill(Recorder *recorder, const Node *node, Node *out) {
    bool may_fall = node->input_count > 2, gpu = routine_on_gpu(recorder);
    Node *values = record_dense(recorder, node->inputs[0]);
    Node *bounds = values ? record_dense(recorder, node->inputs[1]) : NULL;
    Node *falls = bounds && may_fall ? record_dense(recorder, node->inputs[2]) : bounds;
    if (!falls)
        return error_status();
    Lines lines = lines_along(&node->shape, node->axis);
    int64_t bundle = gpu ? 1 : int_min(lines.inner, CPU_FILL_CHUNK);
    FillParameters p = {first_element(values),
                        first_element(bounds),
                        first_element(falls),
                        first_element(out),
                        lines,
                        .segments = values->shape.dims[node->axis],
                        .bounds = bounds->shape.dims[0],
                        .chunk = gpu ? GPU_FILL_CHUNK : CPU_FILL_CHUNK / bundle,
                        .bundle = bundle,
                        .may_fall = may_fall};
    Routine routine = {.stage = "FILL_SEGMENTS",
                       .source = cl_segment_fill,
                       .summary = "segment fill",
                       .dtype = node->dtype,
                       .index = bounds->dtype,
                       .arrays = {values, bounds, falls, out},
                       .groups = routine_groups(recorder, shape_count(&node->shape))};
    return record_routine(recorder, &routine, &p, sizeof p);
}
