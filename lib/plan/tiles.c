/* Tiles and groups.
 *
 * On a CPU a group is one item, which runs through a contiguous tile in native vectors. On a GPU
 * the items of a group lie side by side along the columns, and several rows deep if those are
 * short. Sizes only change the tiling words, so they build no new kernel. */
#include "plan/passes.h"

#include "base/integer.h"

enum {
    GPU_STEPS = 4, /* vectors for each item of a tile */
    GPU_WARP = 32,
    GPU_NARROWEST_TEAM = 8, /* its vectors still fill a cache line */
    GPU_TEAM_STEPS = 8,     /* vectors for each item, that repay merging the team's totals */
    CPU_TILE = 1 << 14,     /* elements */
    CPU_MIN_TILE = 1 << 12, /* less doesn't repay a second thread */
    CPU_BLOCKED_COLUMNS = 512,
    /* The most additions in one tile, where there are two levels of accumulators: along the
     * columns, and down the depth. */
    LONGEST_NESTED_RUN = 1 << 13,
    DEEPEST_TILE = LONGEST_RUN * LONGEST_RUN,
};

/* The size of equal pieces of `length` that are at most about `most`, in whole vectors. */
static int64_t even_pieces(int64_t length, int64_t most, int64_t lanes) {
    return length <= most ? length
                          : int_round_up(int_divide_up(length, int_divide_up(length, most)), lanes);
}

static int64_t tuned(const Plan *plan, int64_t usual) {
    int percent = plan->kernel.code->action == ACTION_STORE ? plan->capabilities->tile_percent : 0;
    return percent ? int_max(usual * percent / 100, 1) : usual;
}

static void tile_for_cpu(Plan *plan, int64_t *tiling) {
    const KernelCode *code = plan->kernel.code;
    int64_t share =
        shape_count(plan->work->shape) / (4 * (int64_t)plan->capabilities->compute_units);
    int64_t size = int_max(int_min(share, tuned(plan, CPU_TILE)), CPU_MIN_TILE);
    int64_t most = plan->loops.blocked ? CPU_BLOCKED_COLUMNS : size;
    if (code->action == ACTION_REDUCE && !code->reduces_columns) {
        most = int_min(most, kernel_accumulators(code) * (int64_t)code->lanes);
        tiling[TILING_TILE_DEPTH] = even_pieces(tiling[TILING_DEPTH], LONGEST_RUN, 1);
    } else if (code->action == ACTION_REDUCE) {
        size = int_min(int_max(int_min(share, 4 * (int64_t)CPU_TILE), CPU_TILE),
                       LONGEST_NESTED_RUN * (int64_t)code->lanes);
        /* The rows of a blocked tile share cache lines, so all of them must fit in the cache. */
        most = plan->loops.blocked ? int_min(size, CPU_MIN_TILE) : size;
    }
    /* A few long rows share tiles, so that an operand that is broadcast to them is read once. */
    bool few_rows = code->action == ACTION_STORE && tiling[TILING_ROWS] > 1 &&
                    tiling[TILING_ROWS] < SHORT_AXIS && tiling[TILING_COLUMNS] > CPU_TILE;
    if (few_rows)
        most = CPU_MIN_TILE;
    if (code->fold_passes)
        most = tiling[TILING_COLUMNS];
    int64_t columns = even_pieces(tiling[TILING_COLUMNS], most, MAX_LANES);
    if (code->action == ACTION_REDUCE && !code->reduces_columns)
        columns = int_min(columns, most);
    int64_t room = int_max(size / int_round_up(columns, code->lanes), 1);
    if (plan->loops.blocked || few_rows)
        room = int_max(room, 16);
    if (code->reduces_columns || code->deep)
        tiling[TILING_TILE_DEPTH] = even_pieces(tiling[TILING_DEPTH], room, 1);
    tiling[TILING_TILE_COLUMNS] = columns;
    tiling[TILING_TILE_ROWS] = int_max(room / tiling[TILING_TILE_DEPTH], 1);
}

/* The depth is cut only if the columns are too few to share out. */
static void tile_for_running_down(const Plan *plan, int64_t *tiling) {
    int64_t lanes = plan->kernel.code->lanes;
    int64_t wanted = 8 * (int64_t)plan->capabilities->compute_units;
    int64_t vectors = tiling[TILING_ROWS] * int_divide_up(tiling[TILING_COLUMNS], lanes);
    int64_t share = int_max(tiling[TILING_DEPTH] / int_divide_up(wanted, vectors), CPU_MIN_TILE);
    int64_t depth = even_pieces(tiling[TILING_DEPTH], int_min(share, DEEPEST_TILE), 1);
    int64_t room = int_max(int_min(vectors / wanted, 4 * CPU_TILE / depth), 1);
    tiling[TILING_TILE_DEPTH] = depth;
    tiling[TILING_TILE_COLUMNS] = even_pieces(tiling[TILING_COLUMNS], room * lanes, lanes);
    tiling[TILING_TILE_ROWS] = int_max(room * lanes / tiling[TILING_TILE_COLUMNS], 1);
}

/* Merging a team's totals takes a barrier for each halving. So where the rows fill the device
 * anyway, fewer items share each. Gives log2 of their number. */
static int narrow_teams(const Plan *plan, const int64_t *tiling, int shift) {
    const KernelCode *code = plan->kernel.code;
    int64_t vectors = int_divide_up(tiling[TILING_COLUMNS], code->lanes) * tiling[TILING_DEPTH];
    int64_t wanted_items = 4 * (int64_t)plan->capabilities->compute_units * code->group_size;
    while (1 << shift > GPU_NARROWEST_TEAM && vectors >> shift < GPU_TEAM_STEPS &&
           tiling[TILING_ROWS] << (shift - 1) >= wanted_items)
        shift--;
    return shift;
}

/* An item of a reduction takes `usual` steps at least. If that already leaves partial results,
 * since one tile would need `whole` steps, it may take fewer so that the work fills the device. */
static int64_t fewest_steps(const Plan *plan, int64_t usual, int64_t whole) {
    const KernelCode *code = plan->kernel.code;
    int64_t filling = shape_count(plan->work->shape) / code->group_size / code->lanes /
                      plan->capabilities->compute_units;
    bool can_fill = filling >= GPU_STEPS && whole > usual && plan_is_large(plan);
    return can_fill ? int_min(int_max(filling / 2, GPU_STEPS), usual) : usual;
}

/* Each item takes more steps once there are groups enough to fill the device. */
static int64_t spare_steps(const Plan *plan) {
    const KernelCode *code = plan->kernel.code;
    return shape_count(plan->work->shape) / code->group_size / code->lanes / 16 /
           plan->capabilities->compute_units;
}

/* For a reduction that keeps the columns. Gives log2 of the items that lie along them. */
static int tile_across_columns(const Plan *plan, int64_t *tiling, int64_t vectors, int shift) {
    const KernelCode *code = plan->kernel.code;
    int64_t items = code->group_size, depth = tiling[TILING_DEPTH];
    if (depth >= items / 4)
        shift = (int)int_min(shift, int_max(int_log2_up(items) - 2, 0));
    int64_t height = items >> shift;
    int64_t steps = int_max(spare_steps(plan), fewest_steps(plan, 32, depth / height));
    /* Columns that fill the device need no partial results. */
    if (tiling[TILING_ROWS] * (vectors >> shift) >= 4 * plan->capabilities->compute_units)
        steps = DEEPEST_TILE;
    /* Too shallow to share among the items of a column, which then take a row each. */
    bool shallow = depth < int_min(4 * height, LONGEST_RUN) && tiling[TILING_ROWS] > 1;
    tiling[TILING_TILE_COLUMNS] = (int64_t)code->lanes << shift;
    tiling[TILING_TILE_DEPTH] = shallow ? depth : height * int_min(steps, DEEPEST_TILE);
    tiling[TILING_TILE_ROWS] = shallow ? height : 1;
    return shift;
}

static void tile_for_gpu(Plan *plan, int64_t *tiling) {
    const KernelCode *code = plan->kernel.code;
    bool reduces = code->action == ACTION_REDUCE;
    int64_t items = code->group_size;
    int64_t vectors = int_divide_up(tiling[TILING_COLUMNS], code->lanes);
    int shift = int_log2_up(int_min(vectors, items));
    if (reduces && !code->reduces_columns) {
        shift = tile_across_columns(plan, tiling, vectors, shift);
    } else if (code->fold_passes) {
        shift = (int)int_min(shift, int_log2_up(int_max(vectors / GPU_STEPS, GPU_WARP)));
        tiling[TILING_TILE_COLUMNS] = tiling[TILING_COLUMNS];
        tiling[TILING_TILE_ROWS] = items >> shift;
    } else {
        shift = reduces ? narrow_teams(plan, tiling, shift) : shift;
        int64_t fewest =
            reduces ? fewest_steps(plan, 16, vectors * tiling[TILING_DEPTH] >> shift) : 1;
        int64_t steps = int_min(int_max(spare_steps(plan), fewest),
                                reduces ? LONGEST_RUN : tuned(plan, GPU_STEPS));
        int64_t along = int_min(int_divide_up(vectors, (int64_t)1 << shift), steps);
        tiling[TILING_TILE_COLUMNS] = (along * code->lanes) << shift;
        tiling[TILING_TILE_DEPTH] = int_min(tiling[TILING_DEPTH], steps / along);
        tiling[TILING_TILE_ROWS] = (items >> shift) * (reduces ? 1 : steps / along);
    }
    tiling[TILING_SHIFT] = shift;
}

/* A CPU takes narrower tiles than it has room for, if some of its threads would have none. */
static void tile_for_staging(const Plan *plan, int64_t *tiling) {
    const KernelCode *code = plan->kernel.code;
    int64_t columns = code->stage_columns;
    int64_t share = shape_count(plan->work->shape) / plan->capabilities->compute_units;
    while (plan_is_for_cpu(plan) && columns > code->stage_rows &&
           2 * columns * code->stage_rows > share)
        columns /= 2;
    tiling[TILING_TILE_ROWS] = code->stage_rows;
    tiling[TILING_TILE_COLUMNS] = columns;
    tiling[TILING_SHIFT] = int_log2_up(columns);
}

static void cut_into_tiles(Plan *plan) {
    Kernel *kernel = &plan->kernel;
    const KernelCode *code = kernel->code;
    const Loops *loops = &plan->loops;
    int64_t *tiling = kernel->tiling;
    for (int field = 0; field < TILING_COUNT; field++)
        tiling[field] = field != TILING_SHIFT && field != TILING_STREAM;
    tiling[TILING_COLUMNS] = loops_column(loops)->length;
    for (int axis = 0; axis < loops->count - 1; axis++)
        tiling[plan_axis_is_depth(plan, axis) ? TILING_DEPTH : TILING_ROWS] *=
            loops->axes[axis].length;
    tiling[TILING_ROW_PERIOD] = tiling[TILING_ROWS];
    if (code->stage_rows) {
        tiling[TILING_ROW_PERIOD] = loops->axes[loops->count - 2].length;
        tile_for_staging(plan, tiling);
    } else if (code->runs_down) {
        tile_for_running_down(plan, tiling);
    } else if (plan_is_for_cpu(plan)) {
        tile_for_cpu(plan, tiling);
    } else {
        tile_for_gpu(plan, tiling);
    }
    tiling[TILING_COLUMN_TILES] =
        int_divide_up(tiling[TILING_COLUMNS], tiling[TILING_TILE_COLUMNS]);
    tiling[TILING_DEPTH_TILES] = int_divide_up(tiling[TILING_DEPTH], tiling[TILING_TILE_DEPTH]);
    int64_t row_tiles = tiling[TILING_ROWS] / tiling[TILING_ROW_PERIOD] *
                        int_divide_up(tiling[TILING_ROW_PERIOD], tiling[TILING_TILE_ROWS]);
    tiling[TILING_TILES] = row_tiles * tiling[TILING_DEPTH_TILES] * tiling[TILING_COLUMN_TILES];
    kernel->parts =
        tiling[TILING_DEPTH_TILES] * (code->reduces_columns ? tiling[TILING_COLUMN_TILES] : 1);
    kernel->groups = int_min(tiling[TILING_TILES], MOST_GROUPS);
}

static int64_t bytes_stored(const Plan *plan) {
    int64_t bytes = 0;
    for (size_t k = 0; k < plan->work->count; k++)
        bytes += node_item_size(plan->work->outputs[k].destination);
    return int_min(shape_count(plan->work->shape), INT32_MAX) * bytes;
}

/* The fields that depend on what happens to the outputs. */
static void place_outputs(Plan *plan) {
    Kernel *kernel = &plan->kernel;
    const Work *work = plan->work;
    int64_t *tiling = kernel->tiling;
    const Access *output = &plan->accesses[plan->access_count - 1];
    int64_t unit = plan_instruction(plan, output)->address.packed ? 1 : dtypes[output->dtype].size;
    if (work->groups)
        kernel->groups = work->groups;
    switch (work->action) {
    case ACTION_STORE:
        tiling[TILING_STREAM] =
            bytes_stored(plan) >= int_min(plan->capabilities->cache_bytes / 2, (int64_t)16 << 20);
        break;
    case ACTION_REDUCE:
        tiling[TILING_SPAN] = shape_count_over(work->shape, ~work->axes) * int_max(work->slices, 1);
        break;
    case ACTION_ADD_OWNED:
        tiling[TILING_FIRST] = output->map->low / unit;
        tiling[TILING_SPAN] = (output->map->high - output->map->low) / unit / work->groups + 1;
        break;
    case ACTION_ADD_LOCAL:
        kernel->groups = int_min(kernel->groups, 4 * (int64_t)plan->capabilities->compute_units);
        tiling[TILING_SPAN] = work->bins;
        break;
    case ACTION_ADD_PRIVATE:
    case ACTION_ADD_ATOMIC:
        tiling[TILING_SPAN] = work->bins;
        break;
    }
}

void choose_tiles(Plan *plan) {
    cut_into_tiles(plan);
    place_outputs(plan);
}
