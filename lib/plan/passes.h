/* The passes of plan_kernel, and what they build with. Private to lib/plan.
 *
 * Past a limit the builders set `too_big` and return 0, so a pass need not check each call. */
#ifndef CLVIEW_PLAN_PASSES_H
#define CLVIEW_PLAN_PASSES_H

#include "base/integer.h"
#include "plan/plan.h"

enum { MAX_LANES = 16 };

clv_status lower_values(Plan *plan);
void choose_loops(Plan *plan);
void build_addresses(Plan *plan);
void choose_index_width(Plan *plan);
void build_addresses_of_phase(Plan *plan, int phase);
void build_product_addresses(Plan *plan);
void choose_product_tiles(Plan *plan);
void start_segments(Plan *plan);
void choose_segment_lanes(Plan *plan);
void choose_segment_tiles(Plan *plan);
void refine_patterns(Plan *plan);
void choose_lanes(Plan *plan);
void assign_passes(Plan *plan);
void choose_tiles(Plan *plan);
void place_prefetches(Plan *plan);

/* address.c: the storage's number among the kernel's buffers, to which it is added if it is new. */
uint8_t buffer_for(Plan *plan, Storage *storage);

/* calls.c. The access and the instruction are those of a NODE_WHOLE. */
int lower_call(Plan *plan, const Node *node, const int *operands);
clv_status describe_whole_array(Plan *plan, const Node *node, Access *access,
                                Instruction *instruction);

/* builder.c */
int plan_append(Plan *plan, const Instruction *instruction);

/* The first of the words that now hold `bytes`, a multiple of 4. */
uint32_t plan_words(Plan *plan, const void *data, size_t bytes);
uint32_t plan_scalar_words(Plan *plan, clv_dtype dtype, Scalar value);
uint32_t plan_varying_words(Plan *plan, clv_dtype dtype, const Varying *varying);
uint32_t plan_index_word(Plan *plan, int64_t value);

/* A new instruction whose value is that word. */
int plan_index(Plan *plan, int64_t value);

static inline bool plan_is_for_cpu(const Plan *plan) {
    return plan->kernel.code->schedule == SCHEDULE_CPU;
}

static inline bool plan_is_large(const Plan *plan) {
    return shape_count(plan->work->shape) * int_max(plan->work->slices, 1) >=
           plan->capabilities->large_work;
}

static inline Instruction *plan_instruction(Plan *plan, const Access *access) {
    return &plan->kernel.code->instructions[access->instruction];
}

static inline const LoopAxis *loops_column(const Loops *loops) {
    return &loops->axes[loops->count - 1];
}

/* For a loop axis other than the columns. */
static inline bool plan_axis_is_depth(const Plan *plan, int axis) {
    return plan->loops.axes[axis].reduced ||
           (plan->kernel.code->deep && axis == plan->loops.count - 2);
}

static inline int64_t loop_stride(const LoopAxis *axis, const Map *layer, const Affine *affine) {
    return axis->source < layer->shape.rank ? affine->strides[axis->source] * axis->factor : 0;
}

/* Whether each step along loop axis `axis` adds the same `step` to the map's result. */
bool loops_step(const Loops *loops, int axis, const Map *map, int64_t *step);

/* What a step adds except where a reshaped layer wraps, or 0 if there is no such number. */
int64_t loops_usual_step(const Loops *loops, int axis, const Map *map);

#endif
