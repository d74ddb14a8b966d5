/* Moving elements to or from positions along their lines, by cl_kernels/pick.cl and place.cl. */
#include "base/integer.h"
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

typedef struct PickParameters {
    int64_t in_first, positions_first, out_first;
    Lines lines;
    int64_t count, share;
} PickParameters;

typedef struct PlaceParameters {
    int64_t in_first, positions_first, out_first;
    Lines lines;
} PlaceParameters;

/* Only bits move, so real types of one size share a kernel. */
static clv_dtype moved_as(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_COMPLEX ? dtype
                                              : dtype_find(KIND_UNSIGNED, dtypes[dtype].size);
}

/* `whole` is the shape that the positions point into. */
static clv_status launch(Recorder *recorder, const Node *node, Node *out, const Shape *whole,
                         Routine routine) {
    int64_t moved = shape_count(&node->inputs[1]->shape);
    if (moved == 0)
        return CLV_OK;
    Node *in = record_dense(recorder, node->inputs[0]);
    Node *positions = in ? record_dense(recorder, node->inputs[1]) : NULL;
    if (!positions)
        return error_status();
    int64_t count = positions->shape.dims[node->axis];
    PickParameters p = {.in_first = first_element(in),
                        .positions_first = first_element(positions),
                        .out_first = first_element(out),
                        .lines = lines_along(whole, node->axis),
                        .count = count,
                        .share = node->distinct ? 1 : count};
    routine.source = cl_pick;
    routine.index = routine_index_type(recorder->capabilities, moved);
    routine.arrays[0] = in;
    routine.arrays[1] = positions;
    routine.arrays[2] = out;
    routine.groups = routine_groups(recorder, ORDER_COST * moved);
    return record_routine(recorder, &routine, &p, sizeof p);
}

clv_status record_pick(Recorder *recorder, const Node *node, Node *out) {
    return launch(recorder, node, out, &node->inputs[0]->shape,
                  (Routine){.stage = "PICK",
                            .summary = "pick along an axis",
                            .dtype = moved_as(node->dtype)});
}

clv_status record_deposit(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    TRY(record_zeros(recorder, out));
    return launch(
        recorder, node, out, &node->shape,
        (Routine){.stage = "DEPOSIT", .summary = "deposit along an axis", .dtype = node->dtype});
}

clv_status record_placement(Recorder *recorder, const Node *node, Node *out) {
    int64_t count = shape_count(&node->shape);
    if (count == 0)
        return CLV_OK;
    Node *in = record_dense(recorder, node->inputs[0]);
    Node *positions = in ? record_dense(recorder, node->inputs[1]) : NULL;
    if (!positions)
        return error_status();
    PlaceParameters p = {first_element(in), first_element(positions), first_element(out),
                         lines_along(&node->shape, node->axis)};
    Routine routine = {.stage = "PLACE",
                       .source = cl_place,
                       .summary = "placement by a permutation",
                       .dtype = moved_as(in->dtype),
                       .index = routine_index_type(recorder->capabilities, count),
                       .arrays = {in, positions, out},
                       .groups = routine_groups(recorder, ORDER_COST * count)};
    return record_routine(recorder, &routine, &p, sizeof p);
}
