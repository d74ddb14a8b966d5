/* How many columns a kernel takes at once, and what it may assume of their alignment. */
#include "plan/passes.h"

#include "base/integer.h"

enum {
    GPU_ACCESS_BYTES = 16,
    MOST_GPU_VECTORS = 16, /* in one body; more would overflow the registers */
    MOST_CHEAP_INSTRUCTIONS = 160,
    /* Large work repays compiling this much twice, which keeps the tail's tests out of its loop. */
    MOST_REPEATED_COSTLY = 2,
    MOST_REPEATED_INSTRUCTIONS = 96,
    LONG_COLUMNS = 128,
};

/* Counts over the instructions that decide how wide the vectors may be. */
typedef struct Census {
    int widest_value, widest_memory; /* bytes; a complex value counts as one of its parts */
    int contiguous, scattered;       /* accesses that move with the columns */
    int total_bytes;                 /* of one lane of all running totals */
    int costly;                      /* operations */
    bool complex;
} Census;

/* These few are cheap for real numbers, but take several divisions or roots for complex ones. */
static bool is_costly(const KernelCode *code, const Instruction *apply) {
    Op op = (Op)apply->op;
    bool complex = dtypes[code->instructions[apply->operands[0]].dtype].kind == KIND_COMPLEX;
    return ops[op].costly || (complex && (op == OP_DIVIDE || op == OP_RECIPROCAL || op == OP_ABS ||
                                          op == OP_SIGN || op == OP_SQRT));
}

static Census take_census(KernelCode *code) {
    Census census = {.widest_value = 1, .widest_memory = 1};
    for (int k = 1; k < code->count; k++) {
        const Instruction *instruction = &code->instructions[k];
        const TypeInfo *type = &dtypes[instruction->dtype];
        /* Wider vectors of offsets would overflow a GPU's registers. */
        if (instruction->kind == INDEX_COORDINATE && instruction->level == LEVEL_COLUMN &&
            code->schedule == SCHEDULE_GPU)
            census.widest_value = (int)int_max(census.widest_value, code->wide ? 8 : 4);
        if (instruction_is_index(instruction))
            continue;
        census.complex = census.complex || type->kind == KIND_COMPLEX;
        bool total = instruction->kind == OUTPUT && code->action == ACTION_REDUCE;
        /* Totals have lanes even if their terms are the same along a row. */
        if (instruction_is_total(code, instruction)) {
            int size = dtypes[dtypes[code->instructions[instruction->operands[0]].dtype].real].size;
            census.widest_value = (int)int_max(census.widest_value, size);
            census.total_bytes += (int)int_max(size, 4);
        }
        if (instruction->level != LEVEL_COLUMN || total)
            continue;
        int value_bytes = instruction->dtype == CLV_F16 ? 4 : dtypes[type->real].size;
        census.widest_value = (int)int_max(census.widest_value, value_bytes);
        if (instruction->kind == VALUE_APPLY && is_costly(code, instruction))
            census.costly++;
        if (!instruction_uses_memory(instruction))
            continue;
        census.widest_memory = (int)int_max(census.widest_memory, type->size);
        Pattern pattern = (Pattern)instruction->address.pattern;
        bool apart = pattern == PATTERN_STRIDED || pattern == PATTERN_INDEXED ||
                     pattern == PATTERN_SAME || instruction->address.packed;
        ++*(apart ? &census.scattered : &census.contiguous);
    }
    code->costly = census.costly || code->count > MOST_CHEAP_INSTRUCTIONS;
    return census;
}

static int count_lanes_for_gpu(const Plan *plan, const Census *census) {
    const KernelCode *code = plan->kernel.code;
    if (census->complex || census->scattered > 0 || code->stage_rows ||
        census->contiguous > MOST_GPU_VECTORS ||
        (code->action != ACTION_STORE && code->action != ACTION_REDUCE))
        return 1;
    int lanes = (int)int_min(GPU_ACCESS_BYTES / census->widest_memory,
                             2 * GPU_ACCESS_BYTES / census->widest_value);
    while (lanes > 1 && (int64_t)lanes * census->total_bytes * code->group_size >
                            plan->capabilities->local_bytes / 2)
        lanes /= 2;
    return lanes;
}

/* Two native vectors at once overlap the waits of a long chain of operations. They also use up each
 * cache line as it is met, before many other streams can push it out. */
static bool wants_two_vectors(const Plan *plan, const Census *census) {
    const KernelCode *code = plan->kernel.code;
    if (!plan_is_large(plan) || loops_column(&plan->loops)->length < LONG_COLUMNS)
        return false;
    return code->runs_down || (census->scattered == 0 && !code->stage_rows && code->costly);
}

static int count_lanes(Plan *plan) {
    KernelCode *code = plan->kernel.code;
    Census census = take_census(code);
    bool keeps_extremes =
        code->action > ACTION_REDUCE && plan->work->outputs->reduction != REDUCE_SUM;
    bool is_one_element = plan->work->shape->rank == 0 && code->action == ACTION_STORE;
    if (code->schedule != plan->capabilities->schedule || keeps_extremes || is_one_element)
        return 1;
    if (!plan_is_for_cpu(plan))
        return code->is_product ? 1 : count_lanes_for_gpu(plan, &census);
    int most = census.complex ? MAX_COMPLEX_LANES : MAX_LANES;
    if (code->is_product)
        return (int)int_min(plan->capabilities->vector_bytes / census.widest_value, most);
    /* Filling vectors one element at a time only pays for arithmetic that needs them. */
    if (!code->costly && code->action != ACTION_REDUCE && !code->fold_passes &&
        census.scattered >= census.contiguous)
        return 1;
    bool two = wants_two_vectors(plan, &census);
    if (two && !census.complex && census.costly <= MOST_REPEATED_COSTLY &&
        code->count <= MOST_REPEATED_INSTRUCTIONS)
        code->costly = false;
    int bytes = plan->capabilities->vector_bytes * (two ? 2 : 1);
    return (int)int_min(bytes / census.widest_value, most);
}

/* Whether vectors of `access` are aligned wherever those of `leader` are, or, with no leader, from
 * the first column on. */
static bool keeps_step(const Plan *plan, const Access *access, const Access *leader) {
    const Map *map = access->map;
    const Map *lead = leader ? leader->map : NULL;
    int size = dtypes[access->dtype].size;
    if (map->below || (lead && (!map_is_affine(lead) || dtypes[leader->dtype].size != size)))
        return false;
    int64_t bits = (map->offset.base - (lead ? lead->offset.base : 0)) |
                   access->storage->alignment | (leader ? leader->storage->alignment : 0);
    for (int axis = 0; axis < plan->loops.count - 1; axis++) {
        const LoopAxis *loop = &plan->loops.axes[axis];
        bits |= loop_stride(loop, map, &map->offset) -
                (lead ? loop_stride(loop, lead, &lead->offset) : 0);
    }
    for (int t = 0; t < map->term_count; t++)
        bits |= map->terms[t].scale;
    return bits % ((int64_t)plan->kernel.code->lanes * size) == 0;
}

static bool moves_vectors(Plan *plan, const Access *access) {
    return access->storage && plan_instruction(plan, access)->address.pattern == PATTERN_UNIT &&
           !(access->written && plan->work->action == ACTION_REDUCE);
}

/* The first output, if the columns can be cut so that its vectors are aligned. */
static const Access *output_to_peel(Plan *plan) {
    const KernelCode *code = plan->kernel.code;
    if (code->action != ACTION_STORE || (code->fold_passes && !plan_is_for_cpu(plan)))
        return NULL;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        const Instruction *output = plan_instruction(plan, access);
        if (output->kind == OUTPUT)
            return output->address.pattern == PATTERN_UNIT && !output->operands[1] ? access : NULL;
    }
    return NULL;
}

/* Only a GPU needs to know which vectors are aligned. Small work does not ask about each operand,
 * so that one kernel serves every misalignment. */
static void choose_alignment(Plan *plan) {
    bool all = !plan_is_for_cpu(plan);
    for (int k = 0; all && k < plan->access_count; k++)
        all =
            !moves_vectors(plan, &plan->accesses[k]) || keeps_step(plan, &plan->accesses[k], NULL);
    const Access *leader = all ? NULL : output_to_peel(plan);
    plan->kernel.code->peeled = leader != NULL;
    for (int k = 0; !plan_is_for_cpu(plan) && k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        if (moves_vectors(plan, access))
            plan_instruction(plan, access)->aligned =
                all || access == leader ||
                (plan_is_large(plan) && keeps_step(plan, access, leader));
    }
}

void choose_lanes(Plan *plan) {
    plan->kernel.code->lanes = (uint8_t)count_lanes(plan);
    if (plan->kernel.code->lanes > 1 && !plan->work->product)
        choose_alignment(plan);
}
