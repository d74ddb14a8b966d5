#include "plan/passes.h"

#include "base/error.h"
#include "base/integer.h"
#include "view/movement.h"
#include "view/overlap.h"

#include <string.h>

Plan *plan_new(void) {
    Plan *plan = memory_resize(NULL, sizeof *plan + sizeof(KernelCode) +
                                         MAX_INSTRUCTIONS * sizeof(Instruction));
    if (plan)
        plan->kernel.code = (KernelCode *)(void *)(plan + 1);
    return plan;
}

static void place_words(Plan *plan) {
    KernelCode *code = plan->kernel.code;
    code->reports_faults = plan->faults != NULL;
    code->fault_buffer = plan->faults ? buffer_for(plan, plan->faults->storage) : 0;
    code->tiling_word = code->word_count;
    for (int field = 0; field < TILING_COUNT; field++)
        plan_index_word(plan, plan->kernel.tiling[field]);
    int64_t pointer_bytes = 8 * ((int64_t)code->buffer_count + 1);
    int64_t room = plan->capabilities->parameter_bytes;
    code->words_in_buffer = pointer_bytes + 4 * (int64_t)code->word_count > room;
    plan->too_big = plan->too_big || pointer_bytes > room;
}

static clv_status run_passes(Plan *plan, const Work *work) {
    typedef void (*PlanPass)(Plan * plan);
    static const PlanPass usual[] = {
        choose_index_width, choose_loops, build_addresses,  refine_patterns, choose_lanes,
        assign_passes,      choose_tiles, place_prefetches, place_words,     NULL};
    static const PlanPass for_products[] = {choose_index_width, build_product_addresses,
                                            choose_lanes,       choose_product_tiles,
                                            place_words,        NULL};
    static const PlanPass for_segments[] = {
        choose_index_width,   start_segments,       choose_loops, build_addresses,
        choose_segment_lanes, choose_segment_tiles, place_words,  NULL};
    KernelCode *code = plan->kernel.code;
    memset(code, 0, offsetof(KernelCode, instructions));
    code->action = (uint8_t)work->action;
    code->is_product = work->product != NULL;
    code->compensated = work->compensated;
    /* The owner of a range or of bins works alone, on any device. */
    bool alone = work->action == ACTION_ADD_OWNED || work->action == ACTION_ADD_PRIVATE;
    code->schedule = (uint8_t)(alone ? SCHEDULE_CPU : plan->capabilities->schedule);
    code->group_size = (uint16_t)(plan_is_for_cpu(plan) ? 1 : plan->capabilities->group_size);
    plan->work = work;
    plan->too_big = false;
    plan->access_count = plan->kernel.function_count = plan->kernel.patch_count = 0;
    plan->faults = NULL;
    plan->loops.short_axis = -1;
    plan_append(plan, &(Instruction){.kind = INDEX_ZERO});

    TRY(lower_values(plan));
    const PlanPass *passes = work->product ? for_products : work->segments ? for_segments : usual;
    for (const PlanPass *pass = passes; *pass && !plan->too_big; pass++)
        (*pass)(plan);
    return CLV_OK;
}

clv_status plan_kernel(Plan *plan, const Capabilities *capabilities, const Work *work) {
    plan->capabilities = capabilities;
    return run_passes(plan, work);
}

clv_status plan_unroll(Plan *plan) {
    const Work *work = plan->work;
    int axis = plan->loops.short_axis;
    if (axis < 0)
        return CLV_OK;
    Unrolled *unrolled = &plan->unrolled;
    int64_t length = work->shape->dims[axis];
    unrolled->shape = shape_with_unit_axes(work->shape, 1U << axis);
    unrolled->work = *work;
    unrolled->work.shape = &unrolled->shape;
    unrolled->work.slices = length * int_max(work->slices, 1);
    unrolled->work.count = work->count * (size_t)length;
    unrolled->work.outputs = unrolled->outputs;
    for (size_t k = 0; k < unrolled->work.count; k++) {
        const Map *slice = move_slice(work->shape, axis, (int64_t)k % length, 1, 1);
        Output *output = &unrolled->outputs[k];
        *output = work->outputs[k / (size_t)length];
        output->destination = node_view(output->destination, slice);
        output->at = output->at ? map_compose(slice, output->at) : slice;
        if (!output->destination || !output->at)
            return error_status();
    }
    TRY(run_passes(plan, &unrolled->work));
    return plan->too_big ? run_passes(plan, work) : CLV_OK;
}

bool plan_reads(const Plan *plan, const Node *destination, bool same_kernel) {
    int size = node_item_size(destination);
    for (int k = 0; k < plan->access_count; k++) {
        const Access *read = &plan->accesses[k];
        if (read->written || read->storage != destination->storage)
            continue;
        bool in_place = same_kernel && (!plan->work->product || read->phase == PHASE_RESULT);
        /* Under another type the compiler may assume that the two never alias. */
        if (in_place && !read->whole && read->dtype == destination->dtype &&
            map_equal(read->map, destination->map) && map_is_one_to_one(read->map, size))
            continue;
        if (maps_may_overlap(access_reach(read), dtypes[read->dtype].size, destination->map, size))
            return true;
    }
    return false;
}

/* The elements that an affine part reaches, when the axes that it ignores count once. */
static int64_t elements_reached(const Shape *shape, const Affine *affine) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= affine->strides[axis] ? shape->dims[axis] : 1;
    return count;
}

int64_t plan_bytes_moved(const Plan *plan) {
    int64_t bytes = 0;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        const Map *map = access_reach(access);
        int64_t count = map->term_count ? shape_count(&map->shape)
                                        : elements_reached(&map->shape, &map->offset);
        if (access->storage)
            bytes += count * dtypes[access->dtype].size;
        for (; map; map = map->below)
            for (int t = 0; t < map->term_count; t++)
                if (map->terms[t].table)
                    bytes += elements_reached(&map->shape, &map->terms[t].index) *
                             dtypes[map->terms[t].table->dtype].size;
    }
    return bytes;
}
