#include "plan/passes.h"

#include "base/error.h"
#include "base/integer.h"
#include "view/movement.h"
#include "view/overlap.h"

#include <string.h>

int plan_append(Plan *plan, const Instruction *instruction) {
    KernelCode *code = &plan->kernel.code;
    if (code->count == MAX_INSTRUCTIONS) {
        plan->too_big = true;
        return 0;
    }
    code->instructions[code->count] = *instruction;
    return code->count++;
}

uint32_t plan_words(Plan *plan, const void *data, size_t bytes) {
    Kernel *kernel = &plan->kernel;
    uint32_t first = kernel->code.word_count;
    if (first + bytes / 4 > MAX_WORDS) {
        plan->too_big = true;
        return 0;
    }
    memcpy(kernel->words + first, data, bytes);
    kernel->code.word_count = (uint16_t)(first + bytes / 4);
    return first;
}

uint32_t plan_index_word(Plan *plan, int64_t value) {
    uint32_t narrow = (uint32_t)value;
    return plan->kernel.code.wide ? plan_words(plan, &value, 8) : plan_words(plan, &narrow, 4);
}

int plan_index(Plan *plan, int64_t value) {
    return plan_append(plan,
                       &(Instruction){.kind = INDEX_WORD, .word = plan_index_word(plan, value)});
}

static void place_words(Plan *plan) {
    KernelCode *code = &plan->kernel.code;
    code->tiling_word = code->word_count;
    for (int field = 0; field < TILING_COUNT; field++)
        plan_index_word(plan, plan->kernel.tiling[field]);
    int64_t pointer_bytes = 8 * ((int64_t)code->buffer_count + 1);
    int64_t room = plan->capabilities->parameter_bytes;
    code->words_in_buffer = pointer_bytes + 4 * (int64_t)code->word_count > room;
    plan->too_big = plan->too_big || pointer_bytes > room;
}

static clv_status run_passes(Plan *plan, const Work *work) {
    static void (*const passes[])(Plan *) = {choose_loops,     build_addresses, refine_patterns,
                                             choose_lanes,     assign_passes,   choose_tiles,
                                             place_prefetches, place_words};
    KernelCode *code = &plan->kernel.code;
    memset(code, 0, offsetof(KernelCode, instructions));
    code->action = (uint8_t)work->action;
    code->reduction = (uint8_t)work->reduction;
    code->compensated = work->compensated;
    /* The owner of a range or of bins works alone, on any device. */
    bool alone = work->action == ACTION_ADD_OWNED || work->action == ACTION_ADD_PRIVATE;
    code->schedule = (uint8_t)(alone ? SCHEDULE_CPU : plan->capabilities->schedule);
    code->group_size = (uint16_t)(plan_is_for_cpu(plan) ? 1 : plan->capabilities->group_size);
    plan->work = work;
    plan->too_big = false;
    plan->access_count = plan->lowered_count = 0;
    plan_append(plan, &(Instruction){.kind = INDEX_ZERO});

    TRY(lower_values(plan));
    for (size_t k = 0; k < COUNT_OF(passes) && !plan->too_big; k++)
        passes[k](plan);
    return CLV_OK;
}

clv_status plan_kernel(Plan *plan, const Capabilities *capabilities, const Work *work) {
    plan->capabilities = capabilities;
    plan->unrolled.count = 0;
    return run_passes(plan, work);
}

clv_status plan_unroll(Plan *plan) {
    const Work *work = plan->work;
    int axis = plan->loops.short_axis;
    if (axis < 0)
        return CLV_OK;
    Unrolled *unrolled = &plan->unrolled;
    unrolled->count = (int)work->shape->dims[axis];
    for (int k = 0; k < unrolled->count; k++) {
        unrolled->slices[k] = move_slice(work->shape, axis, k, 1, 1);
        if (!unrolled->slices[k])
            return error_status();
    }
    unrolled->shape = unrolled->slices[0]->shape;
    unrolled->work = *work;
    unrolled->work.shape = &unrolled->shape;
    TRY(run_passes(plan, &unrolled->work));
    return plan->too_big ? plan_kernel(plan, plan->capabilities, work) : CLV_OK;
}

bool plan_reads(const Plan *plan, const Node *destination, bool same_kernel) {
    int size = node_item_size(destination);
    for (int k = 0; k < plan->access_count; k++) {
        const Access *read = &plan->accesses[k];
        if (read->written || read->storage != destination->storage)
            continue;
        /* Under another type the compiler may assume that the two never alias. */
        if (same_kernel && read->dtype == destination->dtype &&
            map_equal(read->map, destination->map) && map_is_one_to_one(read->map, size))
            continue;
        if (maps_may_overlap(read->map, dtypes[read->dtype].size, destination->map, size))
            return true;
    }
    return false;
}

bool plan_reads_outputs(const Plan *plan, size_t count, const Output *outputs) {
    for (size_t k = 0; k < count; k++)
        if (plan_reads(plan, outputs[k].destination, true))
            return true;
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
        const Map *map = access->map;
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
