#include "plan/passes.h"

#include <string.h>

int plan_append(Plan *plan, const Instruction *instruction) {
    KernelCode *code = plan->kernel.code;
    if (code->count == MAX_INSTRUCTIONS) {
        plan->too_big = true;
        return 0;
    }
    code->instructions[code->count] = *instruction;
    return code->count++;
}

uint32_t plan_words(Plan *plan, const void *data, size_t bytes) {
    Kernel *kernel = &plan->kernel;
    uint32_t first = kernel->code->word_count;
    if (first + bytes / 4 > MAX_WORDS) {
        plan->too_big = true;
        return 0;
    }
    memcpy(kernel->words + first, data, bytes);
    kernel->code->word_count = (uint16_t)(first + bytes / 4);
    return first;
}

uint32_t plan_scalar_words(Plan *plan, clv_dtype dtype, Scalar value) {
    uint32_t words[MAX_SCALAR_WORDS];
    return plan_words(plan, words, (size_t)scalar_to_words(dtype, value, words) * sizeof *words);
}

uint32_t plan_varying_words(Plan *plan, clv_dtype dtype, const Varying *varying) {
    Kernel *kernel = &plan->kernel;
    uint32_t word = plan_scalar_words(plan, dtype, (Scalar){.real = 0, .imag = 0});
    plan->too_big = plan->too_big || kernel->patch_count == MAX_PATCHES;
    if (!plan->too_big)
        kernel->patches[kernel->patch_count++] = (Patch){*varying, dtype, word};
    return word;
}

uint32_t plan_index_word(Plan *plan, int64_t value) {
    uint32_t narrow = (uint32_t)value;
    return plan->kernel.code->wide ? plan_words(plan, &value, 8) : plan_words(plan, &narrow, 4);
}

int plan_index(Plan *plan, int64_t value) {
    return plan_append(plan,
                       &(Instruction){.kind = INDEX_WORD, .word = plan_index_word(plan, value)});
}
