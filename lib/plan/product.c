/* A product's kernel has three bodies, each with loops of its own: one packs a block of the left
 * operand, one a block of the right, and the last makes the outputs from a tile of sums. In each,
 * `row` numbers the matrix, `column` runs along one of its axes, and `depth` along the other. */
#include "plan/passes.h"

#include "base/product.h"

static const Node *matrices_of(const Plan *plan, int phase) {
    return phase == PHASE_RESULT ? plan->work->product : plan->work->product->inputs[phase];
}

/* Whether the phase's accesses lie closer together down its matrices than across them. */
static bool is_transposed(const Plan *plan, int phase) {
    int64_t across = 0, down = 0;
    int last = plan->loops.count - 1;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        if (access->phase != phase || !access->storage)
            continue;
        int64_t steps[] = {int_abs(loops_usual_step(&plan->loops, last, access->map)),
                           int_abs(loops_usual_step(&plan->loops, last - 1, access->map))};
        AxisSet steady = map_broadcast_axes(access->map);
        across += axes_have(steady, last) ? 0
                  : steps[0]              ? int_min(steps[0], CACHE_LINE)
                                          : CACHE_LINE;
        down += axes_have(steady, last - 1) ? 0
                : steps[1]                  ? int_min(steps[1], CACHE_LINE)
                                            : CACHE_LINE;
    }
    return down < across;
}

static void choose_loops_of_phase(Plan *plan, int phase) {
    const Shape *shape = &matrices_of(plan, phase)->shape;
    Loops *loops = &plan->loops;
    int last = shape->rank - 1;
    *loops = (Loops){.count = shape->rank, .short_axis = -1};
    for (int axis = 0; axis <= last; axis++)
        loops->axes[axis] = (LoopAxis){shape->dims[axis], 1, axis, false};
    if (phase != PHASE_RESULT && is_transposed(plan, phase)) {
        plan->kernel.code->transposed[phase] = true;
        loops->axes[last] = loops->axes[last - 1];
        loops->axes[last - 1] = (LoopAxis){shape->dims[last], 1, last, false};
    }
    loops->axes[last - 1].reduced = true;
}

void build_product_addresses(Plan *plan) {
    KernelCode *code = plan->kernel.code;
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        int first = code->count;
        choose_loops_of_phase(plan, phase);
        build_addresses_of_phase(plan, phase);
        for (int k = first; k < code->count; k++)
            code->instructions[k].skips = (uint16_t) ~(1U << phase);
    }
}

/* Pieces of `length` that are whole multiples of `unit`, as even as can be. */
static int64_t piece_of(int64_t length, int64_t pieces, int64_t unit) {
    return int_round_up(int_divide_up(length, pieces), unit);
}

/* The tiles are as large as the cache allows, unless the threads would then get uneven shares. */
static void tile_product_for_cpu(Plan *plan, int64_t count, int64_t *tiling) {
    KernelCode *code = plan->kernel.code;
    int size = node_item_size(plan->work->product);
    int64_t m = tiling[TILING_ROWS], n = tiling[TILING_COLUMNS];
    int64_t threads = plan->capabilities->compute_units;
    int64_t down = int_divide_up(m, CPU_PRODUCT_ROWS);
    int64_t across = int_divide_up(n, CPU_PRODUCT_COLUMNS * 4 / size);
    code->product_lanes = (uint8_t)(plan->capabilities->vector_bytes / size);
    /* Twelve sums fit the sixteen registers of narrow vectors, and AVX-512 has twice as many. */
    code->product_rows = plan->capabilities->vector_bytes > 32 ? 12 : 6;
    while (count * down * across < 8 * threads && count * down * across % threads != 0 &&
           int_max(m / down, n / across) >= GPU_PRODUCT_SIDE)
        ++*(m / down >= n / across ? &down : &across);
    tiling[TILING_TILE_ROWS] = piece_of(m, down, code->product_rows);
    tiling[TILING_TILE_COLUMNS] = piece_of(n, across, 2L * code->product_lanes);
}

void choose_product_tiles(Plan *plan) {
    Kernel *kernel = &plan->kernel;
    const Node *product = plan->work->product;
    int64_t *tiling = kernel->tiling;
    int last = product->shape.rank - 1;
    int64_t count = shape_count_over(&product->shape, (1U << (last - 1)) - 1);
    for (int field = 0; field < TILING_COUNT; field++)
        tiling[field] = 0;
    tiling[TILING_ROWS] = product->shape.dims[last - 1];
    tiling[TILING_COLUMNS] = product->shape.dims[last];
    tiling[TILING_DEPTH] = product->inputs[0]->shape.dims[last];
    tiling[TILING_TILE_ROWS] = tiling[TILING_TILE_COLUMNS] = GPU_PRODUCT_SIDE;
    tiling[TILING_SHIFT] = int_log2_up(GPU_PRODUCT_STEP);
    if (plan_is_for_cpu(plan))
        tile_product_for_cpu(plan, count, tiling);
    tiling[TILING_COLUMN_TILES] =
        int_divide_up(tiling[TILING_COLUMNS], tiling[TILING_TILE_COLUMNS]);
    tiling[TILING_SPAN] =
        tiling[TILING_COLUMN_TILES] * int_divide_up(tiling[TILING_ROWS], tiling[TILING_TILE_ROWS]);
    tiling[TILING_TILES] = count * tiling[TILING_SPAN];
    kernel->parts = 1;
    kernel->groups = int_min(tiling[TILING_TILES], MOST_GROUPS);
}
