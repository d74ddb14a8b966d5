/* How many columns a kernel takes at once, and what it may assume of their alignment. */
#include "plan/passes.h"

#include "base/integer.h"

enum { GPU_ACCESS_BYTES = 16, MOST_CHEAP_INSTRUCTIONS = 160 };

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
    code->costly = code->costly || code->count > MOST_CHEAP_INSTRUCTIONS;
    return census;
}

static int count_lanes(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    Census census = take_census(code);
    if (census.complex || code->schedule != plan->capabilities->schedule)
        return 1;
    if (!plan_is_for_cpu(plan)) {
        bool streaming = census.scattered == 0 && !code->stage_rows &&
                         (code->action == ACTION_STORE || code->action == ACTION_REDUCE);
        int lanes = GPU_ACCESS_BYTES / census.widest_memory;
        return streaming ? (int)int_min(lanes, 2 * GPU_ACCESS_BYTES / census.widest_value) : 1;
    }
    /* Filling vectors one element at a time only pays for arithmetic that needs them. */
    if (!code->costly && code->action != ACTION_REDUCE && !code->fold_count &&
        census.scattered >= census.contiguous)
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
    code->aligned = !plan_is_for_cpu(plan);
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        const Instruction *instruction = plan_instruction(plan, access);
        if (instruction->kind == OUTPUT && !first_output)
            first_output = instruction;
        if (code->aligned && access->storage && instruction->address.pattern == PATTERN_UNIT &&
            !(access->written && code->action == ACTION_REDUCE))
            code->aligned =
                access_is_aligned(plan, access, (int64_t)code->lanes * dtypes[access->dtype].size);
    }
    code->peeled = !code->aligned && code->action == ACTION_STORE &&
                   (!code->fold_count || plan_is_for_cpu(plan)) && first_output &&
                   first_output->address.pattern == PATTERN_UNIT && !first_output->operands[1];
}

void choose_lanes(Plan *plan) {
    plan->kernel.code.lanes = (uint8_t)count_lanes(plan);
    choose_alignment(plan);
}
