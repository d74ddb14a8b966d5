/* The passes along a row. Pass p computes fold p, and the last one the outputs. */
#include "plan/passes.h"

#include "base/integer.h"

enum { MOST_KEPT_VALUES = 3, GPU_FOLDED_COLUMNS = 1 << 14 };

/* A row must stay in the cache between passes, and its sums must be short runs. */
static bool rows_fit(const Plan *plan) {
    const KernelCode *code = &plan->kernel.code;
    int64_t columns = loops_column(&plan->loops)->length;
    if (plan_is_for_cpu(plan))
        return columns <= (int64_t)MAX_FOLDED_VECTORS * code->lanes;
    return columns <= GPU_FOLDED_COLUMNS;
}

/* Marks the column values that `value` needs in a pass. The recursion is bounded by the kernel. */
static void require(Plan *plan, int value, int pass, int *kept_count) {
    Instruction *instruction = &plan->kernel.code.instructions[value];
    uint16_t bit = (uint16_t)(1U << pass);
    if (instruction->level != LEVEL_COLUMN || !(instruction->skips & bit))
        return;
    bool computed_before = instruction->skips != UINT16_MAX;
    instruction->skips &= (uint16_t)~bit;
    if (computed_before && !instruction->kept && instruction->kind == VALUE_APPLY &&
        (ops[instruction->op].costly || instruction->op == OP_USER) && plan_is_for_cpu(plan) &&
        *kept_count < MOST_KEPT_VALUES) {
        instruction->kept = true;
        ++*kept_count;
    }
    for (int k = 0; !instruction->kept && k < MAX_OPERANDS && instruction->operands[k]; k++)
        require(plan, instruction->operands[k], pass, kept_count);
}

/* A row's value belongs to the first pass that has all its operands. */
static uint16_t skips_of_row_value(const KernelCode *code, const Instruction *value, int folds) {
    int pass = value->kind == VALUE_FOLD ? folds : 0;
    for (int k = 0; k < MAX_OPERANDS && value->operands[k]; k++) {
        const Instruction *operand = &code->instructions[value->operands[k]];
        if (operand->level == LEVEL_ROW)
            pass = (int)int_max(pass, instruction_first_pass(operand));
    }
    return (uint16_t) ~(1U << pass);
}

void assign_passes(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    if (!code->fold_count)
        return;
    plan->too_big = !rows_fit(plan);
    int folds = 0;
    int kept_count = 0;
    for (int k = 1; k < code->count; k++) {
        Instruction *instruction = &code->instructions[k];
        if (instruction->kind == VALUE_FOLD)
            require(plan, instruction->operands[0], folds++, &kept_count);
        if (instruction->level == LEVEL_ROW)
            instruction->skips = skips_of_row_value(code, instruction, folds);
        else if (instruction->level == LEVEL_COLUMN && !instruction_is_index(instruction))
            instruction->skips = UINT16_MAX;
    }
    for (int k = 1; k < code->count; k++)
        if (code->instructions[k].kind == OUTPUT)
            require(plan, k, folds, &kept_count);
}
