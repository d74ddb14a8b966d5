/* Faster ways to make an access than its stride suggests: through a transposed tile, by shuffling
 * whole vectors, past the cache, or with its memory fetched ahead. */
#include "plan/passes.h"

#include "base/integer.h"

enum {
    /* A processor has few buffers in which to gather the lines that bypass its cache. */
    MOST_STREAMED = 4,
    GPU_STAGE_SIDE = 32,
    GPU_STAGE_AREA = GPU_STAGE_SIDE * GPU_STAGE_SIDE,
    CPU_STAGE_ROW_BYTES = 512,
    CPU_STAGE_COLUMNS = 512,
    CPU_STAGE_BYTES = 1 << 20,
    /* How far ahead to fetch, along one row and over several. */
    PREFETCH_BYTES = 1024,
    ROW_PREFETCH_BYTES = 4096,
    LONG_ROW_BYTES = 5 * ROW_PREFETCH_BYTES,
};

static bool storage_is(const Plan *plan, const Storage *storage, bool written) {
    for (int k = 0; k < plan->access_count; k++)
        if (plan->accesses[k].storage == storage && plan->accesses[k].written == written)
            return true;
    return false;
}

/* In elements, along a loop axis; 0 if it is not always the same. */
static int64_t step_along(const Plan *plan, int axis, const Access *access) {
    int64_t step;
    return loops_step(&plan->loops, axis, access->map, &step) ? step / dtypes[access->dtype].size
                                                              : 0;
}

static bool is_strided(Plan *plan, const Access *access) {
    const Address *address = &plan_instruction(plan, access)->address;
    return access->storage && !address->packed && address->pattern == PATTERN_STRIDED;
}

/* The stride of an access that shuffles can serve, or 0. Each such stride has its own kernel. */
static uint8_t small_stride(Plan *plan, const Access *access) {
    if (!plan_is_for_cpu(plan) || !plan_is_large(plan) || !is_strided(plan, access))
        return 0;
    int64_t step = step_along(plan, plan->loops.count - 1, access);
    return step > 1 && step <= SHORT_AXIS ? (uint8_t)step : 0;
}

static bool lies_past(const Access *access, const Access *first, int elements) {
    Affine shifted = first->map->offset;
    shifted.base += (int64_t)elements * dtypes[first->dtype].size;
    return access->storage == first->storage && access->dtype == first->dtype &&
           map_is_affine(access->map) && map_is_affine(first->map) &&
           affine_equal(&access->map->offset, &shifted, first->map->shape.rank);
}

/* Outputs that interleave, such as the fields of a struct, are shuffled into whole vectors. */
static void weave_from(Plan *plan, int first) {
    uint8_t stride = small_stride(plan, &plan->accesses[first]);
    Address *strands[SHORT_AXIS];
    uint8_t count = 0;
    for (int k = first; k < plan->access_count && count < stride; k++) {
        const Access *access = &plan->accesses[k];
        Instruction *output = plan_instruction(plan, access);
        if (!access->written)
            continue;
        if (output->operands[1] || !lies_past(access, &plan->accesses[first], count))
            return;
        strands[count++] = &output->address;
    }
    for (uint8_t k = 0; count == stride && k < count; k++) {
        strands[k]->pattern = PATTERN_WOVEN;
        strands[k]->stride = stride;
        strands[k]->strand = k;
    }
}

/* The elements between those of a strided read must not be another item's to write. */
static bool may_read_gaps(Plan *plan, const Access *read) {
    for (int k = 0; k < plan->access_count; k++) {
        const Access *output = &plan->accesses[k];
        if (plan_instruction(plan, output)->address.pattern == PATTERN_WOVEN &&
            lies_past(read, output, 0))
            return true;
    }
    return !storage_is(plan, read->storage, true);
}

static bool can_stage(Plan *plan, const Access *access) {
    const Loops *loops = &plan->loops;
    if (!loops->blocked || plan->work->action != ACTION_STORE || access->written ||
        !is_strided(plan, access))
        return false;
    /* Large work skips tiles that it could never fill. Small work takes them, to share a kernel. */
    int64_t rows = loops->axes[loops->count - 2].length, columns = loops_column(loops)->length;
    bool small = !plan_is_for_cpu(plan) && rows * columns <= GPU_STAGE_AREA / 2;
    if ((small || int_min(rows, columns) < SHORT_AXIS) && plan_is_large(plan))
        return false;
    return step_along(plan, loops->count - 2, access) == 1;
}

/* A tile is square, unless large work is too thin for that. It keeps its area. */
static int rows_of_gpu_tile(const Plan *plan) {
    const Loops *loops = &plan->loops;
    int64_t rows = loops->axes[loops->count - 2].length, columns = loops_column(loops)->length;
    if (!plan_is_large(plan) || int_min(rows, columns) >= GPU_STAGE_SIDE)
        return GPU_STAGE_SIDE;
    return rows < columns ? 1 << int_log2_up(rows) : GPU_STAGE_AREA >> int_log2_up(columns);
}

static void stage_transposed_operands(Plan *plan) {
    KernelCode *code = plan->kernel.code;
    bool cpu = plan_is_for_cpu(plan);
    int64_t room = cpu ? CPU_STAGE_BYTES : plan->capabilities->local_bytes * 3 / 4;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        if (!can_stage(plan, access))
            continue;
        int size = dtypes[access->dtype].size;
        int rows = cpu ? CPU_STAGE_ROW_BYTES / size : rows_of_gpu_tile(plan);
        int columns = cpu ? CPU_STAGE_COLUMNS : GPU_STAGE_AREA / rows;
        rows = code->stage_rows ? code->stage_rows : rows;
        int64_t tile_bytes = (int64_t)rows * (columns + int_max(GPU_STAGE_SIDE / rows, 1)) * size;
        if (tile_bytes > room)
            continue;
        plan_instruction(plan, access)->address.pattern = PATTERN_STAGED;
        code->stage_rows = (uint16_t)rows;
        code->stage_columns = (uint16_t)columns;
        room -= tile_bytes;
    }
}

void refine_patterns(Plan *plan) {
    bool stores_on_cpu = plan_is_for_cpu(plan) && plan->work->action == ACTION_STORE;
    stage_transposed_operands(plan);
    for (int k = 0; stores_on_cpu && k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        Address *address = &plan_instruction(plan, access)->address;
        if (!access->written)
            continue;
        weave_from(plan, k);
        address->streamed =
            ((address->pattern == PATTERN_UNIT && plan->work->count <= MOST_STREAMED) ||
             address->pattern == PATTERN_WOVEN) &&
            !storage_is(plan, access->storage, false);
    }
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        Address *address = &plan_instruction(plan, access)->address;
        uint8_t stride = access->written ? 0 : small_stride(plan, access);
        if (stride && may_read_gaps(plan, access)) {
            address->pattern = PATTERN_SPACED;
            address->stride = stride;
        }
    }
}

/* A long row fetches further along itself, and a short one the same place in a later row. */
static int64_t prefetch_distance(const Plan *plan, const Access *access) {
    const Loops *loops = &plan->loops;
    int64_t step = loops_usual_step(loops, loops->count - 1, access->map);
    int64_t row_bytes = plan->kernel.tiling[TILING_TILE_COLUMNS] * int_abs(step);
    int64_t longest = plan->work->action == ACTION_REDUCE ? ROW_PREFETCH_BYTES : LONG_ROW_BYTES;
    bool by_rows = loops->count > 1 && row_bytes > 0 &&
                   (plan->kernel.code->fold_passes || row_bytes <= longest);
    int64_t row_step = by_rows ? loops_usual_step(loops, loops->count - 2, access->map) : 0;
    int64_t bytes = int_abs(row_step) >= CACHE_LINE
                        ? row_step * int_divide_up(ROW_PREFETCH_BYTES, row_bytes)
                    : step < 0 ? -PREFETCH_BYTES
                               : PREFETCH_BYTES;
    return bytes / dtypes[access->dtype].size;
}

/* A CPU's own prefetcher stops at each page, and takes some lines to find a stream. */
void place_prefetches(Plan *plan) {
    if (!plan_is_for_cpu(plan) || plan->kernel.code->lanes == 1 || plan->kernel.code->runs_down)
        return;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        Address *address = &plan_instruction(plan, access)->address;
        Pattern pattern = (Pattern)address->pattern;
        if (access->storage && (!access->written || plan->kernel.code->stage_rows) &&
            (pattern == PATTERN_UNIT || pattern == PATTERN_REVERSE || pattern == PATTERN_SPACED))
            address->ahead = (uint16_t)plan_index(plan, prefetch_distance(plan, access));
    }
}
