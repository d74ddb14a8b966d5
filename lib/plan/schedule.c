/* Lanes, tiles and groups.
 *
 * On a CPU a group is one item, which runs through a contiguous tile in native vectors. On a GPU
 * the items of a group lie side by side along the columns, and several rows deep if those are
 * short. Sizes only change the tiling words, so they build no new kernel. */
#include "plan/passes.h"

#include "base/integer.h"

enum {
    MAX_LANES = 16,
    GPU_ACCESS_BYTES = 16,
    GPU_STEPS = 4, /* vectors for each item of a tile */
    GPU_MAX_GROUPS = 1 << 16,
    GPU_STAGE_SIDE = 32,
    CPU_TILE = 1 << 14,     /* elements */
    CPU_MIN_TILE = 1 << 12, /* less doesn't repay a second thread */
    CPU_BLOCKED_COLUMNS = 512,
    CPU_STAGE_ROWS = 64,
    CPU_STAGE_COLUMNS = 256,
    CPU_STAGE_BYTES = 1 << 19,
    /* The longest runs of additions in one tile, which bound the rounding error of a sum. Along
     * the columns there are two levels of accumulators. */
    LONGEST_RUN = 256,
    LONGEST_NESTED_RUN = 1 << 13,
};

static bool on_cpu(const Plan *plan) {
    return plan->kernel.code.schedule == SCHEDULE_CPU;
}

static Instruction *instruction_of(Plan *plan, const Access *access) {
    return &plan->kernel.code.instructions[access->instruction];
}

static bool storage_is(const Plan *plan, const Storage *storage, bool written) {
    for (int k = 0; k < plan->access_count; k++)
        if (plan->accesses[k].storage == storage && plan->accesses[k].written == written)
            return true;
    return false;
}

static bool steps_by(const Plan *plan, int axis, const Access *access, int64_t elements) {
    int64_t step;
    return loops_step(&plan->loops, axis, access->map, &step) &&
           step == elements * dtypes[access->dtype].size;
}

static bool can_stage(const Plan *plan, const Access *access) {
    const Loops *loops = &plan->loops;
    if (!loops->blocked || plan->work->action != ACTION_STORE)
        return false;
    /* Tiles that large work could never fill. */
    int64_t side = int_min(loops->axes[loops->count - 2].length, loops_column(loops)->length);
    if (side < 8 && shape_count(plan->work->shape) >= 1 << 15)
        return false;
    return steps_by(plan, loops->count - 2, access, 1);
}

/* Finds the strided reads that have a faster way. */
static void refine_patterns(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    uint16_t rows = on_cpu(plan) ? CPU_STAGE_ROWS : GPU_STAGE_SIDE;
    uint16_t columns = on_cpu(plan) ? CPU_STAGE_COLUMNS : GPU_STAGE_SIDE;
    int64_t room = on_cpu(plan) ? CPU_STAGE_BYTES : plan->capabilities->local_bytes * 3 / 4;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        Address *address = &instruction_of(plan, access)->address;
        if (!access->storage || address->packed)
            continue;
        if (access->written) {
            address->streamed = on_cpu(plan) && plan->work->action == ACTION_STORE &&
                                address->pattern == PATTERN_UNIT &&
                                !storage_is(plan, access->storage, false);
            continue;
        }
        if (address->pattern != PATTERN_STRIDED)
            continue;
        int64_t tile_bytes = (int64_t)rows * (columns + 1) * dtypes[access->dtype].size;
        if (tile_bytes <= room && can_stage(plan, access)) {
            address->pattern = PATTERN_STAGED;
            code->stage_rows = rows;
            code->stage_columns = columns;
            room -= tile_bytes;
        } else if (on_cpu(plan) && steps_by(plan, plan->loops.count - 1, access, 2) &&
                   !storage_is(plan, access->storage, true)) {
            address->pattern = PATTERN_PAIR;
        }
    }
}

typedef struct Census {
    int widest_value, widest_memory; /* bytes */
    int contiguous, scattered;       /* accesses that move with the columns */
    bool complex;
} Census;

static Census take_census(KernelCode *code) {
    Census census = {.widest_value = 1, .widest_memory = 1};
    for (int k = 1; k < code->count; k++) {
        const Instruction *instruction = &code->instructions[k];
        const TypeInfo *type = &dtypes[instruction->dtype];
        if (instruction_is_index(instruction))
            continue;
        census.complex = census.complex || type->kind == KIND_COMPLEX;
        if (instruction->level != LEVEL_COLUMN ||
            (instruction->kind == OUTPUT && code->action == ACTION_REDUCE))
            continue;
        int value_bytes = instruction->dtype == CLV_F16 ? 4 : type->size;
        census.widest_value = (int)int_max(census.widest_value, value_bytes);
        if (instruction->kind == VALUE_APPLY && ops[instruction->op].costly)
            code->costly = true;
        if (!instruction_uses_memory(instruction))
            continue;
        census.widest_memory = (int)int_max(census.widest_memory, type->size);
        Pattern pattern = (Pattern)instruction->address.pattern;
        bool apart = pattern == PATTERN_STRIDED || pattern == PATTERN_INDEXED ||
                     pattern == PATTERN_SAME || instruction->address.packed;
        ++*(apart ? &census.scattered : &census.contiguous);
    }
    code->costly = code->costly || code->count > 160;
    return census;
}

static int choose_lanes(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    Census census = take_census(code);
    if (census.complex || code->schedule != plan->capabilities->schedule)
        return 1;
    if (!on_cpu(plan)) {
        bool streaming = census.scattered == 0 && !code->stage_rows &&
                         (code->action == ACTION_STORE || code->action == ACTION_REDUCE);
        int lanes = GPU_ACCESS_BYTES / census.widest_memory;
        return streaming ? (int)int_min(lanes, 2 * GPU_ACCESS_BYTES / census.widest_value) : 1;
    }
    /* Filling vectors one element at a time only pays for arithmetic that needs them. */
    if (!code->costly && code->action != ACTION_REDUCE && census.scattered >= census.contiguous)
        return 1;
    return (int)int_min(plan->capabilities->vector_bytes / census.widest_value, MAX_LANES);
}

static bool access_is_aligned(const Plan *plan, const Access *access, int64_t bytes) {
    const Map *map = access->map;
    int64_t bits = map->offset.base | access->storage->alignment;
    for (int axis = 0; axis < plan->loops.count - 1; axis++)
        bits |= loop_stride(&plan->loops.axes[axis], map, &map->offset);
    for (int t = 0; t < map->term_count; t++)
        bits |= map->terms[t].scale;
    return !map->below && bits % bytes == 0;
}

static void choose_alignment(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    if (code->lanes == 1)
        return;
    const Instruction *first_output = NULL;
    code->aligned = !on_cpu(plan);
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        const Instruction *instruction = instruction_of(plan, access);
        if (access->written && !first_output)
            first_output = instruction;
        if (code->aligned && access->storage && instruction->address.pattern == PATTERN_UNIT &&
            !(access->written && code->action == ACTION_REDUCE))
            code->aligned =
                access_is_aligned(plan, access, (int64_t)code->lanes * dtypes[access->dtype].size);
    }
    code->peeled = !code->aligned && code->action == ACTION_STORE && !code->stage_rows &&
                   first_output && first_output->address.pattern == PATTERN_UNIT &&
                   !first_output->operands[1];
}

/* The size of equal pieces of `length` that are at most about `most`, in whole vectors. */
static int64_t even_pieces(int64_t length, int64_t most, int64_t lanes) {
    return length <= most ? length
                          : int_round_up(int_divide_up(length, int_divide_up(length, most)), lanes);
}

static void tile_for_cpu(Plan *plan, int64_t *tiling) {
    const KernelCode *code = &plan->kernel.code;
    int64_t share =
        shape_count(plan->work->shape) / (4 * (int64_t)plan->capabilities->compute_units);
    int64_t size = int_max(int_min(share, CPU_TILE), CPU_MIN_TILE);
    int64_t most = plan->loops.blocked ? CPU_BLOCKED_COLUMNS : size;
    if (code->action == ACTION_REDUCE && !code->reduces_columns) {
        most = int_min(most, MAX_ACCUMULATOR_VECTORS * (int64_t)code->lanes);
        tiling[TILING_TILE_DEPTH] = even_pieces(tiling[TILING_DEPTH], LONGEST_RUN, 1);
    } else if (code->action == ACTION_REDUCE) {
        size = int_min(int_max(int_min(share, 4 * (int64_t)CPU_TILE), CPU_TILE),
                       LONGEST_NESTED_RUN * (int64_t)code->lanes);
        /* The rows of a blocked tile share cache lines, so all of them must fit in the cache. */
        most = plan->loops.blocked ? int_min(size, CPU_MIN_TILE) : size;
    }
    int64_t columns = even_pieces(tiling[TILING_COLUMNS], most, MAX_LANES);
    if (code->action == ACTION_REDUCE && !code->reduces_columns)
        columns = int_min(columns, most);
    int64_t room = int_max(size / int_round_up(columns, code->lanes), 1);
    if (plan->loops.blocked)
        room = int_max(room, 16);
    if (code->reduces_columns)
        tiling[TILING_TILE_DEPTH] = int_min(tiling[TILING_DEPTH], room);
    tiling[TILING_TILE_COLUMNS] = columns;
    tiling[TILING_TILE_ROWS] = int_max(room / tiling[TILING_TILE_DEPTH], 1);
}

static void tile_for_gpu(Plan *plan, int64_t *tiling) {
    const KernelCode *code = &plan->kernel.code;
    int64_t items = code->group_size;
    int64_t vectors = int_divide_up(tiling[TILING_COLUMNS], code->lanes);
    int shift = int_log2_up(int_min(vectors, items));
    /* Each item takes more steps once there are groups enough to fill the device. */
    int64_t steps = shape_count(plan->work->shape) /
                    (items * code->lanes * 16 * plan->capabilities->compute_units);
    if (code->action == ACTION_REDUCE && !code->reduces_columns) {
        if (tiling[TILING_DEPTH] >= items / 4)
            shift = (int)int_min(shift, int_max(int_log2_up(items) - 2, 0));
        steps = int_min(int_max(steps, 32), LONGEST_RUN);
        /* Too shallow to share among the items of a column, which then take a row each. */
        bool shallow = tiling[TILING_DEPTH] < int_min(4 * (items >> shift), LONGEST_RUN) &&
                       tiling[TILING_ROWS] > 1;
        tiling[TILING_TILE_COLUMNS] = (int64_t)code->lanes << shift;
        tiling[TILING_TILE_DEPTH] = shallow ? tiling[TILING_DEPTH] : (items >> shift) * steps;
        tiling[TILING_TILE_ROWS] = shallow ? items >> shift : 1;
    } else {
        steps = code->action == ACTION_REDUCE ? int_min(int_max(steps, 16), LONGEST_RUN)
                                              : int_min(int_max(steps, 1), GPU_STEPS);
        int64_t along = int_min(int_divide_up(vectors, (int64_t)1 << shift), steps);
        tiling[TILING_TILE_COLUMNS] = (along * code->lanes) << shift;
        tiling[TILING_TILE_DEPTH] = int_min(tiling[TILING_DEPTH], steps / along);
        tiling[TILING_TILE_ROWS] =
            (items >> shift) * (code->action == ACTION_REDUCE ? 1 : steps / along);
    }
    tiling[TILING_SHIFT] = shift;
}

static void cut_into_tiles(Plan *plan) {
    Kernel *kernel = &plan->kernel;
    const KernelCode *code = &kernel->code;
    const Loops *loops = &plan->loops;
    int64_t *tiling = kernel->tiling;
    for (int field = 0; field < TILING_COUNT; field++)
        tiling[field] = field != TILING_SHIFT && field != TILING_STREAM;
    tiling[TILING_COLUMNS] = loops_column(loops)->length;
    for (int axis = 0; axis < loops->count - 1; axis++)
        tiling[loops->axes[axis].reduced ? TILING_DEPTH : TILING_ROWS] *= loops->axes[axis].length;
    tiling[TILING_ROW_PERIOD] = tiling[TILING_ROWS];
    if (code->stage_rows) {
        tiling[TILING_ROW_PERIOD] = loops->axes[loops->count - 2].length;
        tiling[TILING_TILE_ROWS] = code->stage_rows;
        tiling[TILING_TILE_COLUMNS] = code->stage_columns;
        tiling[TILING_SHIFT] = int_log2_up(code->stage_columns);
    } else if (on_cpu(plan)) {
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
    kernel->groups = int_min(tiling[TILING_TILES], GPU_MAX_GROUPS);
}

/* The fields that depend on what happens to the outputs. */
static void place_outputs(Plan *plan) {
    Kernel *kernel = &plan->kernel;
    const Work *work = plan->work;
    int64_t *tiling = kernel->tiling;
    const Access *output = &plan->accesses[plan->access_count - 1];
    int64_t unit = instruction_of(plan, output)->address.packed ? 1 : dtypes[output->dtype].size;
    if (work->groups)
        kernel->groups = work->groups;
    switch (work->action) {
    case ACTION_STORE:
        tiling[TILING_STREAM] = shape_count(work->shape) * unit >=
                                int_min(plan->capabilities->cache_bytes / 2, (int64_t)16 << 20);
        break;
    case ACTION_REDUCE:
        tiling[TILING_SPAN] =
            tiling[TILING_ROWS] * (kernel->code.reduces_columns ? 1 : tiling[TILING_COLUMNS]);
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

void choose_schedule(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    /* The owner of a range or of bins works alone, on any device. */
    bool alone = code->action == ACTION_ADD_OWNED || code->action == ACTION_ADD_PRIVATE;
    code->schedule = (uint8_t)(alone ? SCHEDULE_CPU : plan->capabilities->schedule);
    code->group_size = (uint16_t)(on_cpu(plan) ? 1 : plan->capabilities->group_size);
    code->reduces_columns = loops_column(&plan->loops)->reduced;
    refine_patterns(plan);
    code->lanes = (uint8_t)choose_lanes(plan);
    choose_alignment(plan);
    cut_into_tiles(plan);
    place_outputs(plan);
    code->tiling_word = code->word_count;
    for (int field = 0; field < TILING_COUNT; field++)
        plan_index_word(plan, plan->kernel.tiling[field]);
}
