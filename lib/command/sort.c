/* Launches the kernels that order elements: cl_kernels/sort.cl and search.cl. */
#include "base/integer.h"
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

/* What sorting or searching for one element costs, counted in elements of light work. */
enum { ORDER_COST = 4 };

typedef struct SortParameters {
    int64_t in_first, out_first;
    int64_t lines, length, inner;
    int64_t pieces, piece_length, run_length, tile;
} SortParameters;

typedef struct SearchParameters {
    int64_t sorted_first, values_first, out_first;
    int64_t length, count, right;
} SearchParameters;

/* An unsigned type that holds each word of a key, and any position below `length`. */
static clv_dtype word_type(const Recorder *recorder, clv_dtype dtype, int64_t length) {
    bool narrow = dtypes[dtypes[dtype].real].size <= 4;
    return narrow && routine_index_type(recorder->capabilities, length) == CLV_I32 ? CLV_U32
                                                                                   : CLV_U64;
}

static int64_t power_of_two_from(int64_t count) {
    return (int64_t)1 << int_log2_up(count);
}

/* A GPU sorts what fits in local memory. A CPU cuts lines only to give each core a piece. */
static void cut_into_pieces(const Recorder *recorder, SortParameters *p, int64_t groups) {
    if (routine_on_gpu(recorder)) {
        int tile = routine_tile(recorder->capabilities);
        p->piece_length = int_min(power_of_two_from(p->length), tile);
        p->tile = int_min(power_of_two_from(p->lines) * p->piece_length, tile);
    } else {
        int64_t cores = int_min(groups, recorder->capabilities->compute_units);
        p->piece_length = int_divide_up(p->length, int_divide_up(cores, p->lines));
    }
    p->pieces = int_divide_up(p->length, p->piece_length);
    p->run_length = p->piece_length;
}

static clv_status merge_runs(Recorder *recorder, Routine routine, SortParameters p) {
    const Node *from = routine.arrays[1], *to = routine.arrays[2], *out = routine.arrays[3];
    routine.stage = "MERGE_RUNS";
    routine.summary = "merge of sorted runs";
    routine.arrays[2] = out;
    routine.arrays[3] = NULL;
    while (p.run_length < p.length) {
        p.run_length *= 2;
        routine.arrays[0] = from;
        routine.arrays[1] = to;
        TRY(record_routine(recorder, &routine, &p, sizeof p));
        from = to;
        to = routine.arrays[0];
    }
    return CLV_OK;
}

clv_status record_argsort(Recorder *recorder, const Node *node, Node *out) {
    int64_t count = shape_count(&node->shape);
    if (count == 0)
        return CLV_OK;
    Node *in = record_dense(recorder, node->inputs[0]);
    if (!in)
        return error_status();
    Lines lines = lines_along(&node->shape, node->axis);
    SortParameters p = {.in_first = first_element(in),
                        .out_first = first_element(out),
                        .lines = lines.outer * lines.inner,
                        .length = lines.length,
                        .inner = lines.inner};
    int64_t groups = routine_groups(recorder, ORDER_COST * count);
    cut_into_pieces(recorder, &p, groups);
    groups = int_min(groups, p.lines * p.pieces);

    int64_t room = p.pieces > 1 ? count : routine_on_gpu(recorder) ? 1 : groups * p.length;
    int64_t words = room * (dtypes[in->dtype].kind == KIND_COMPLEX ? 3 : 2);
    clv_dtype word = word_type(recorder, in->dtype, p.length);
    Node *entries = routine_vector(word, words);
    Node *spare = entries ? routine_vector(word, words) : NULL;
    if (!spare)
        return error_status();
    Routine routine = {.stage = "SORT_PIECES",
                       .library = cl_order,
                       .source = cl_sort,
                       .summary = "sort",
                       .dtype = in->dtype,
                       .index = word,
                       .arrays = {in, entries, spare, out},
                       .groups = groups};
    TRY(record_routine(recorder, &routine, &p, sizeof p));
    return merge_runs(recorder, routine, p);
}

clv_status record_search(Recorder *recorder, const Node *node, Node *out) {
    int64_t count = shape_count(&node->shape), length = shape_count(&node->inputs[0]->shape);
    if (count == 0)
        return CLV_OK;
    Node *values = record_dense(recorder, node->inputs[1]);
    /* An empty array has no buffer to pass, and nothing is read from its stand-in. */
    Node *sorted = values && length ? record_dense(recorder, node->inputs[0]) : values;
    if (!sorted)
        return error_status();
    SearchParameters p = {.sorted_first = first_element(sorted),
                          .values_first = first_element(values),
                          .out_first = first_element(out),
                          .length = length,
                          .count = count,
                          .right = node->right};
    Routine routine = {.stage = "SEARCH",
                       .library = cl_order,
                       .source = cl_search,
                       .summary = "binary search",
                       .dtype = values->dtype,
                       .index = word_type(recorder, values->dtype, 0),
                       .arrays = {sorted, values, out},
                       .groups = routine_groups(recorder, ORDER_COST * count)};
    return record_routine(recorder, &routine, &p, sizeof p);
}
