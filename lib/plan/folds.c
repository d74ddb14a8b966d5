/* Kernels whose body is emitted more than once, and which instructions belong in each part.
 *
 * With folds, pass p along a row computes the folds of stage p + 1, and the last one the outputs.
 * A reduction that runs down its depth has two parts: what is steady along the depth, and the rest.
 */
#include "plan/passes.h"

#include "base/integer.h"

enum { MOST_KEPT_VALUES = 3 };

/* A row must stay in the cache between passes, and its sums must be short runs. */
static bool rows_fit(const Plan *plan) {
    return !plan_is_for_cpu(plan) || loops_column(&plan->loops)->length <=
                                         (int64_t)MAX_FOLDED_VECTORS * plan->kernel.code->lanes;
}

static bool is_column_value(const Instruction *instruction) {
    return instruction->level == LEVEL_COLUMN && !instruction_is_index(instruction);
}

/* Marks the value as one that the pass must compute. */
static void require(KernelCode *code, int value, int pass) {
    if (is_column_value(&code->instructions[value]))
        code->instructions[value].skips &= (uint16_t) ~(1U << pass);
}

static bool is_worth_keeping(const Plan *plan, const Instruction *value, int pass) {
    return plan_is_for_cpu(plan) && instruction_first_pass(value) < pass &&
           (value->kind == VALUE_RESULT ||
            (value->kind == VALUE_APPLY && ops[value->op].costly && !value->has_results));
}

/* Operands come before their users, so one sweep backwards finds all that a pass needs. */
static void mark_pass(Plan *plan, int pass, int *kept_count) {
    KernelCode *code = plan->kernel.code;
    for (int k = code->count - 1; k > 0; k--) {
        Instruction *value = &code->instructions[k];
        if (value->kind == VALUE_FOLD && value->stage == pass + 1) {
            require(code, value->operands[0], pass);
            require(code, value->operands[2], pass);
        }
        if (value->kind == OUTPUT && pass == code->fold_passes)
            require(code, k, pass);
        if (!is_column_value(value) || (value->skips >> pass & 1))
            continue;
        if (!value->kept && *kept_count < MOST_KEPT_VALUES && is_worth_keeping(plan, value, pass)) {
            value->kept = true;
            ++*kept_count;
        }
        for (int n = 0; !value->kept && n < MAX_OPERANDS && value->operands[n]; n++)
            require(code, value->operands[n], pass);
    }
}

static void assign_fold_passes(Plan *plan) {
    KernelCode *code = plan->kernel.code;
    plan->too_big = !rows_fit(plan);
    for (int k = 1; k < code->count; k++) {
        Instruction *instruction = &code->instructions[k];
        if (instruction->level == LEVEL_ROW)
            instruction->skips = (uint16_t) ~(1U << instruction->stage);
        else if (is_column_value(instruction))
            instruction->skips = UINT16_MAX;
    }
    int kept_count = 0;
    for (int pass = 0; pass <= code->fold_passes; pass++)
        mark_pass(plan, pass, &kept_count);
}

static bool changes_with_depth(const KernelCode *code, int k) {
    const Instruction *instruction = &code->instructions[k];
    return instruction->level == LEVEL_DEPTH || (instruction->skips >> PART_STEADY & 1);
}

/* Values come first in the list, but their addresses must be judged before them. */
static void split_by_depth(KernelCode *code) {
    for (int indices = 1; indices >= 0; indices--)
        for (int k = 1; k < code->count; k++) {
            Instruction *instruction = &code->instructions[k];
            if (instruction->level != LEVEL_COLUMN || instruction_is_index(instruction) != indices)
                continue;
            bool changes = changes_with_depth(code, instruction->address.base) ||
                           changes_with_depth(code, instruction->address.step);
            for (int n = 0; n < MAX_OPERANDS; n++)
                changes = changes || changes_with_depth(code, instruction->operands[n]);
            instruction->skips = changes ? 1U << PART_STEADY : 1U << PART_CHANGING;
        }
}

void assign_passes(Plan *plan) {
    if (plan->kernel.code->fold_passes)
        assign_fold_passes(plan);
    else if (plan->kernel.code->runs_down)
        split_by_depth(plan->kernel.code);
}
