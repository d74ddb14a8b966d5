#include "codegen/sequence.h"

#include "codegen/bundle.h"
#include "codegen/source.h"

/* WORD for one step: a word that changes from trip to trip comes from `varying`. Its argument is
 * always a constant, so the tests cost nothing. */
static const char *word_macro(const KernelStep *step, uint32_t *place_in_row) {
    Text text = {0};
    text_append(&text, "#define WORD(k) (");
    for (const Patch *patch = step->patches; patch < step->patches + step->patch_count; patch++)
        for (int k = 0; k < patch_word_count(patch); k++)
            text_format(&text, "(k) == %u ? varying[%u] : ", patch->word + (uint32_t)k,
                        (*place_in_row)++);
    text_format(&text, "words[%u + (k)])\n", step->first_word);
    return text_string(&text);
}

/* The barrier also keeps a compiler from moving one step's reads past another's writes, where they
 * see the same memory as different types. */
static void emit_trips(Text *text, const KernelSequence *sequence) {
    text_format(text,
                "    global const uint *varying = words + %u;\n"
                "    for (int trip = 0; trip < trips; trip++, varying += %u) {\n",
                sequence->word_count, sequence->row_words);
    for (int k = 0; k < sequence->step_count; k++) {
        const KernelStep *step = &sequence->steps[k];
        text_format(text, "        run_step__%d_(", k);
        for (int n = 0; n < step->blueprint.code->buffer_count; n++)
            text_format(text, "b%d, ", step->buffers[n]);
        text_append(text, "words, varying);\n        barrier(CLK_GLOBAL_MEM_FENCE);\n");
    }
    for (int k = 0; k < sequence->swap_count; k++)
        text_format(text, "        { global uchar *held = b%1$d; b%1$d = b%2$d; b%2$d = held; }\n",
                    sequence->swaps[k][0], sequence->swaps[k][1]);
    text_append(text, "    }\n");
}

const char *sequence_source(const KernelSequence *sequence) {
    Text text = {0};
    uint32_t place_in_row = 0;
    for (int k = 0; k < sequence->step_count; k++) {
        const char *words = word_macro(&sequence->steps[k], &place_in_row);
        if (!words || bundle_add(&text, step_source(&sequence->steps[k].blueprint, words), k))
            return NULL;
    }
    text_append(&text, "kernel void run(");
    for (int k = 0; k < sequence->buffer_count; k++)
        text_format(&text, "global uchar *b%d,%s", k, k % 4 == 3 ? "\n                " : " ");
    text_append(&text, "global const uint *restrict words, int trips) {\n");
    emit_trips(&text, sequence);
    text_append(&text, "}\n");
    return text_string(&text);
}
