/* The passes of plan_kernel, and what they build with. Private to lib/plan.
 *
 * Past a limit the builders set `too_big` and return 0, so a pass need not check each call. */
#ifndef CLVIEW_PLAN_PASSES_H
#define CLVIEW_PLAN_PASSES_H

#include "plan/plan.h"

clv_status lower_values(Plan *plan);
void choose_loops(Plan *plan);
void build_addresses(Plan *plan);
void choose_schedule(Plan *plan);

int plan_append(Plan *plan, const Instruction *instruction);

/* The first of the words that now hold `bytes`, a multiple of 4. */
uint32_t plan_words(Plan *plan, const void *data, size_t bytes);
uint32_t plan_index_word(Plan *plan, int64_t value);

static inline const LoopAxis *loops_column(const Loops *loops) {
    return &loops->axes[loops->count - 1];
}

static inline int64_t loop_stride(const LoopAxis *axis, const Map *layer, const Affine *affine) {
    return axis->source < layer->shape.rank ? affine->strides[axis->source] * axis->factor : 0;
}

/* Whether each step along loop axis `axis` adds the same `step` to the map's result. */
bool loops_step(const Loops *loops, int axis, const Map *map, int64_t *step);

#endif
