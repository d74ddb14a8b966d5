/* One kernel that does the work of several generated ones in turn, for a number of trips. */
#ifndef CLVIEW_CODEGEN_SEQUENCE_H
#define CLVIEW_CODEGEN_SEQUENCE_H

#include "plan/kernel.h"

typedef struct KernelStep {
    Blueprint blueprint;
    uint8_t buffers[MAX_BUFFERS]; /* which of the whole kernel's each of its own is */
    uint32_t first_word;
    int patch_count;
    const Patch *patches;
} KernelStep;

/* The kernel takes its buffers, one more of words, and the number of trips as an int. The words are
 * those of all steps, and then a row for each trip, with the steps' patches in order. */
typedef struct KernelSequence {
    int step_count, buffer_count;
    const KernelStep *steps;
    uint32_t word_count, row_words;
    int swap_count;
    uint8_t swaps[MAX_BUFFERS][2]; /* buffers that change places after each trip, in this order */
} KernelSequence;

/* In pool memory. */
const char *sequence_source(const KernelSequence *sequence);

#endif
