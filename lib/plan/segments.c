/* The lanes and tiles of a reduction over segments. Their axis is the columns, or else the depth.
 *
 * On a CPU a tile takes a share of that axis, and the segments that start in it. On a GPU a tile is
 * a group's worth of results: along the columns, a team of items shares each segment, and down the
 * depth each item has a column of one. */
#include "plan/passes.h"

#include "base/integer.h"

enum {
    CPU_TILE = 1 << 14, /* terms */
    /* Shorter segments leave too many lanes idle, unless vectors save costly work. */
    SHORTEST_IN_VECTORS = 32,
    SHORTEST_COSTLY_IN_VECTORS = 4,
    GPU_TERMS_PER_ITEM = 4,
    STEPS_IN_RUN = 64, /* of one accumulator */
};

static int64_t axis_length(const Work *work) {
    return shape_count_over(work->shape, work->axes);
}

static int64_t part_count(const Work *work) {
    const SegmentWork *segments = work->segments;
    return segments->stage == SEGMENTS_PIECES ? axis_length(work) >> segments->piece_bits
                                              : segments->count;
}

static int64_t mean_length(const Work *work) {
    return int_divide_up(axis_length(work), part_count(work));
}

void start_segments(Plan *plan) {
    const Work *work = plan->work;
    const SegmentWork *segments = work->segments;
    Kernel *kernel = &plan->kernel;
    KernelCode *code = kernel->code;
    code->segments = (uint8_t)segments->stage;
    code->wide_bounds = segments->bounds->dtype == CLV_I64;
    /* A CPU counts terms and segments together, and there may be more results than terms. */
    code->wide = code->wide || shape_count(work->shape) > INT32_MAX / 2 ||
                 segments->count * shape_count_over(work->shape, ~work->axes) > INT32_MAX / 4;
    kernel->buffers[code->buffer_count++] = segments->bounds->storage;
    if (segments->stage == SEGMENTS_ALONE)
        return;
    kernel->buffers[code->buffer_count++] = segments->pieces->storage;
    kernel->buffers[code->buffer_count++] = segments->marks->storage;
}

/* The choice does not depend on the stage, since both must give the pieces one layout. */
void choose_segment_lanes(Plan *plan) {
    KernelCode *code = plan->kernel.code;
    code->lanes = 1;
    if (!plan_is_for_cpu(plan))
        return;
    choose_lanes(plan);
    int64_t columns = loops_column(&plan->loops)->length;
    if (!code->reduces_columns)
        code->lanes = (uint8_t)int_power_within(columns, 1, code->lanes);
    else if (columns / plan->work->segments->count <
             (code->costly ? SHORTEST_COSTLY_IN_VECTORS : SHORTEST_IN_VECTORS))
        code->lanes = 1;
}

/* A segment counts as one more term, so that many empty ones are shared out too. */
static void tile_for_cpu(const Plan *plan, int64_t *tiling) {
    const Work *work = plan->work;
    const KernelCode *code = plan->kernel.code;
    int64_t weight = axis_length(work) + part_count(work), width = 1;
    if (!code->reduces_columns)
        width = tiling[TILING_TILE_COLUMNS] =
            int_min(tiling[TILING_COLUMNS], (int64_t)SEGMENT_VECTORS * code->lanes);
    int64_t terms = int_min(CPU_TILE, int_max(plan->capabilities->large_work / 2, 16));
    int64_t share = int_min(weight, int_max(terms / width, mean_length(work)));
    tiling[TILING_TILE_ROWS] = int_max(terms / width / share, 1);
    tiling[TILING_DEPTH] = weight;
    if (work->segments->stage == SEGMENTS_PIECES) {
        share = int_max(share >> work->segments->piece_bits, 1);
        tiling[TILING_DEPTH] = part_count(work);
    }
    tiling[TILING_TILE_DEPTH] = share;
}

/* Each segment or piece of each row counts as a row of its own. */
static void tile_for_gpu(const Plan *plan, int64_t *tiling) {
    const KernelCode *code = plan->kernel.code;
    int64_t wanted = code->reduces_columns ? mean_length(plan->work) / GPU_TERMS_PER_ITEM
                                           : tiling[TILING_COLUMNS];
    int shift = int_log2_up(int_min(wanted, code->group_size));
    if (!code->reduces_columns)
        tiling[TILING_TILE_COLUMNS] = (int64_t)1 << shift;
    tiling[TILING_SHIFT] = shift;
    tiling[TILING_ROWS] *= part_count(plan->work);
    tiling[TILING_TILE_ROWS] = code->group_size >> shift;
}

static void place_segment_words(Plan *plan, int64_t rows) {
    const Work *work = plan->work;
    const SegmentWork *segments = work->segments;
    const int64_t *tiling = plan->kernel.tiling;
    KernelCode *code = plan->kernel.code;
    int64_t bounds = segments->bounds->shape.dims[0];
    int64_t side_by_side = code->reduces_columns ? code->lanes << tiling[TILING_SHIFT] : 1;
    int64_t row_slots =
        code->reduces_columns ? 1 : int_divide_up(tiling[TILING_COLUMNS], code->lanes);
    const int64_t fields[SEGMENT_FIELD_COUNT] = {
        [SEGMENT_PARTS] = part_count(work),
        [SEGMENT_BOUNDS] = bounds,
        [SEGMENT_FIRST_BOUND] =
            segments->bounds->map->offset.base / node_item_size(segments->bounds),
        [SEGMENT_LENGTH] = axis_length(work),
        [SEGMENT_LEAST] = bounds == segments->count,
        [SEGMENT_PIECE_BITS] = segments->piece_bits,
        [SEGMENT_RUN] = int_min(STEPS_IN_RUN * side_by_side, (int64_t)1 << segments->piece_bits),
        [SEGMENT_ROW_SLOTS] = row_slots,
        [SEGMENT_SLOTS] = rows * row_slots};
    code->segment_word = code->word_count;
    for (int field = 0; field < SEGMENT_FIELD_COUNT; field++)
        plan_index_word(plan, fields[field]);
}

void choose_segment_tiles(Plan *plan) {
    Kernel *kernel = &plan->kernel;
    const Loops *loops = &plan->loops;
    int64_t *tiling = kernel->tiling, rows = 1;
    for (int field = 0; field < TILING_COUNT; field++)
        tiling[field] = field != TILING_SHIFT;
    for (int axis = 0; axis < loops->count - 1; axis++)
        rows *= loops->axes[axis].reduced ? 1 : loops->axes[axis].length;
    tiling[TILING_ROWS] = rows;
    tiling[TILING_COLUMNS] = tiling[TILING_TILE_COLUMNS] = loops_column(loops)->length;
    tiling[TILING_SPAN] = plan->work->segments->stride;
    (plan_is_for_cpu(plan) ? tile_for_cpu : tile_for_gpu)(plan, tiling);
    tiling[TILING_COLUMN_TILES] =
        int_divide_up(tiling[TILING_COLUMNS], tiling[TILING_TILE_COLUMNS]);
    tiling[TILING_DEPTH_TILES] = int_divide_up(tiling[TILING_DEPTH], tiling[TILING_TILE_DEPTH]);
    tiling[TILING_TILES] = int_divide_up(tiling[TILING_ROWS], tiling[TILING_TILE_ROWS]) *
                           tiling[TILING_DEPTH_TILES] * tiling[TILING_COLUMN_TILES];
    kernel->parts = 1;
    kernel->groups = int_min(tiling[TILING_TILES], MOST_GROUPS);
    place_segment_words(plan, rows);
}
