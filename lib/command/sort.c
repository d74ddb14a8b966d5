/* Chooses among the kernels that sort, and launches them. cl_kernels/sort.cl describes
 * the entries that sorts move. */
#include "base/integer.h"
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

#include <string.h>

enum {
    LANES = 8, /* as in sort_cpu.cl */
    SHORTEST_LANE = 8,
    LINE_LANE_BYTES = 16384, /* a network is faster than splitting, for whole lines up to this */
    SPLIT_LANE_BYTES = 1024, /* and a piece is split until its ranges are this small */
    LONG_LANE_BYTES = 4096,  /* or this, for single words, if there are enough to fill the lanes */
    LONG_PIECE = 1 << 16,
    DIGIT_BITS = 8, /* as in radix.cl */
    DIGITS = 1 << DIGIT_BITS,
    LONGEST_RADIX_PIECE = 1 << 30, /* a group counts in 32 bits */
};

typedef struct SortParameters {
    int64_t in_first, out_first;
    int64_t lines, length, inner;
    int64_t pieces, piece_length, run_length, tile, shift;
} SortParameters;

typedef struct Sort {
    Recorder *recorder;
    const Node *in, *out;
    Routine routine;
    SortParameters p;
    int entry_words;
} Sort;

#define ARRAYS(...) ((const Node *[ROUTINE_MAX_ARRAYS]){__VA_ARGS__})

static int64_t power_of_two_from(int64_t count) {
    return (int64_t)1 << int_log2_up(count);
}

static clv_status launch(const Sort *sort, const char *stage, const char *summary,
                         const Node *const *arrays) {
    Routine routine = sort->routine;
    routine.stage = stage;
    routine.summary = summary;
    memcpy(routine.arrays, arrays, sizeof routine.arrays);
    return record_routine(sort->recorder, &routine, &sort->p, sizeof sort->p);
}

static clv_status make_entries(const Sort *sort, int64_t count, const Node **entries) {
    *entries = routine_vector(sort->routine.index, count * sort->entry_words);
    return *entries ? CLV_OK : error_status();
}

static void cut_lines(SortParameters *p, int64_t piece_length) {
    p->piece_length = p->run_length = piece_length;
    p->pieces = int_divide_up(p->length, piece_length);
}

static void swap_sides(const Node **sides) {
    const Node *first = sides[0];
    sides[0] = sides[1];
    sides[1] = first;
}

static clv_status merge_runs(Sort *sort, const char *stage, const Node **sides) {
    for (; sort->p.run_length < sort->p.length; swap_sides(sides)) {
        sort->p.run_length *= 2;
        TRY(launch(sort, stage, "merge of sorted runs",
                   ARRAYS(sort->in, sort->out, sides[0], sides[1])));
    }
    return CLV_OK;
}

static int64_t entries_within(const Sort *sort, int64_t bytes) {
    int64_t entry_bytes = (int64_t)sort->entry_words * dtypes[sort->routine.index].size;
    return int_power_within(bytes / entry_bytes, SHORTEST_LANE, LINE_LANE_BYTES);
}

static clv_status sort_lines_in_lanes(Sort *sort) {
    SortParameters *p = &sort->p;
    cut_lines(p, p->length);
    p->tile = int_max(SHORTEST_LANE, power_of_two_from(p->length));
    sort->routine.groups = int_min(sort->routine.groups, int_divide_up(p->lines, LANES));
    const Node *tiles;
    TRY(make_entries(sort, sort->routine.groups * p->tile * LANES, &tiles));
    return launch(sort, "SORT_LINES", "sort", ARRAYS(sort->in, sort->out, tiles));
}

/* Lines are cut only to give each core a piece. */
static clv_status sort_on_cpu(Sort *sort) {
    SortParameters *p = &sort->p;
    sort->routine.source = cl_sort_cpu;
    if (p->length <= entries_within(sort, p->lines >= LANES ? LINE_LANE_BYTES : SPLIT_LANE_BYTES))
        return sort_lines_in_lanes(sort);
    int64_t cores = int_min(sort->routine.groups, sort->recorder->capabilities->compute_units);
    cut_lines(p, int_divide_up(p->length, int_divide_up(cores, p->lines)));
    bool long_lanes = sort->entry_words == 1 && p->piece_length >= LONG_PIECE;
    p->tile = entries_within(sort, long_lanes ? LONG_LANE_BYTES : SPLIT_LANE_BYTES);
    int64_t groups = sort->routine.groups = int_min(sort->routine.groups, p->lines * p->pieces);
    const Node *sides[2], *tiles;
    for (int side = 0; side < 2; side++)
        TRY(make_entries(sort, (p->pieces > 1 ? p->lines : groups) * p->length, &sides[side]));
    TRY(make_entries(sort, groups * p->tile * LANES, &tiles));
    TRY(launch(sort, "SORT_PIECES", "sort",
               ARRAYS(sort->in, sort->out, sides[0], sides[1], tiles)));
    TRY(merge_runs(sort, "MERGE_RUNS", sides));
    if (p->pieces == 1 || sort->entry_words > 1 || dtypes[sort->in->dtype].kind != KIND_FLOAT)
        return CLV_OK;
    return launch(sort, "RESTORE_TIES", "order of zeros and NaNs", ARRAYS(sort->in, sort->out));
}

static clv_status sort_in_tiles(Sort *sort) {
    SortParameters *p = &sort->p;
    int tile = routine_tile(sort->recorder->capabilities);
    cut_lines(p, int_min(power_of_two_from(p->length), tile));
    p->tile = int_min(power_of_two_from(p->lines) * p->piece_length, tile);
    sort->routine.source = cl_sort_gpu;
    sort->routine.groups = int_min(sort->routine.groups, p->lines * p->pieces);
    const Node *sides[2];
    for (int side = 0; side < 2; side++)
        TRY(make_entries(sort, p->pieces > 1 ? p->lines * p->length : 1, &sides[side]));
    TRY(launch(sort, "SORT_TILES", "sort", ARRAYS(sort->in, sort->out, sides[0])));
    return merge_runs(sort, "MERGE_TILES", sides);
}

/* Each piece has a group of its own. */
static clv_status sort_by_digits(Sort *sort) {
    SortParameters *p = &sort->p;
    int64_t groups = sort->routine.groups, bits = (int64_t)8 * node_item_size(sort->in);
    int64_t even_share = int_divide_up(p->length, int_divide_up(groups, p->lines));
    int tile = routine_tile(sort->recorder->capabilities);
    cut_lines(p, int_min(int_round_up(even_share, tile), LONGEST_RADIX_PIECE));
    sort->routine.source = cl_radix;
    const Node *counts = routine_vector(sort->routine.index, p->lines * DIGITS * (p->pieces + 1));
    if (!counts)
        return error_status();
    /* The first pass reads the input and the last writes the result, so short keys need less. */
    const Node *sides[2];
    for (int side = 0; side < 2; side++)
        TRY(make_entries(sort, bits > (int64_t)(2 - side) * DIGIT_BITS ? p->lines * p->length : 1,
                         &sides[side]));
    for (p->shift = 0; p->shift < bits; p->shift += DIGIT_BITS, swap_sides(sides)) {
        p->run_length = p->shift + DIGIT_BITS < bits ? 0 : p->length;
        sort->routine.groups = p->lines * p->pieces;
        TRY(launch(sort, "COUNT_DIGITS", "counts of digits", ARRAYS(sort->in, sides[0], counts)));
        sort->routine.groups = int_min(groups, p->lines * DIGITS);
        TRY(launch(sort, "SUM_DIGITS", "places of digits", ARRAYS(counts)));
        sort->routine.groups = p->lines * p->pieces;
        TRY(launch(sort, "SORT_DIGITS", "sort by a digit",
                   ARRAYS(sort->in, sort->out, sides[0], sides[1], counts)));
    }
    return CLV_OK;
}

/* Whether a GPU makes fewer passes by digits than by merges, and has the local memory for them. */
static bool suits_radix(const Capabilities *capabilities, const TypeInfo *type, int64_t length) {
    int64_t mask_bytes = 4 * int_divide_up(capabilities->group_size, 32);
    int64_t local_bytes = DIGITS * (mask_bytes + 8) + (int64_t)8 * capabilities->group_size;
    return type->kind != KIND_COMPLEX && local_bytes <= capabilities->local_bytes &&
           length > (int64_t)routine_tile(capabilities) << type->size;
}

clv_status record_sort(Recorder *recorder, const Node *node, Node *out) {
    int64_t count = shape_count(&node->shape);
    if (count == 0)
        return CLV_OK;
    Node *in = record_dense(recorder, node->inputs[0]);
    if (!in)
        return error_status();
    Lines lines = lines_along(&node->shape, node->axis);
    const TypeInfo *type = &dtypes[in->dtype];
    bool gpu = routine_on_gpu(recorder), elements = node->kind == NODE_SORT;
    bool radix = gpu && suits_radix(recorder->capabilities, type, lines.length);
    /* A GPU's network needs positions to keep zeros and NaNs in their order. */
    bool bare = elements && (type->kind == KIND_FLOAT ? !gpu || radix : type->kind != KIND_COMPLEX);
    Sort sort = {.recorder = recorder,
                 .in = in,
                 .out = out,
                 .routine = {.option = bare       ? "BARE"
                                       : elements ? "ELEMENTS"
                                                  : NULL,
                             .libraries = {cl_order, cl_sort},
                             .dtype = in->dtype,
                             .index = routine_word_type(recorder, in->dtype, lines.length),
                             .groups = routine_groups(recorder, ORDER_COST * count)},
                 .p = {.in_first = first_element(in),
                       .out_first = first_element(out),
                       .lines = lines.outer * lines.inner,
                       .length = lines.length,
                       .inner = lines.inner},
                 .entry_words = (type->kind == KIND_COMPLEX ? 2 : 1) + !bare};
    return radix ? sort_by_digits(&sort) : gpu ? sort_in_tiles(&sort) : sort_on_cpu(&sort);
}
