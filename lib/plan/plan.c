#include "plan/passes.h"

#include "base/error.h"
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

clv_status plan_kernel(Plan *plan, const Capabilities *capabilities, const Work *work) {
    KernelCode *code = &plan->kernel.code;
    memset(code, 0, offsetof(KernelCode, instructions));
    code->action = (uint8_t)work->action;
    code->reduction = (uint8_t)work->reduction;
    plan->capabilities = capabilities;
    plan->work = work;
    plan->too_big = false;
    plan->access_count = plan->lowered_count = 0;
    plan_append(plan, &(Instruction){.kind = INDEX_ZERO});

    TRY(lower_values(plan));
    if (plan->too_big)
        return CLV_OK;
    choose_loops(plan);
    build_addresses(plan);
    if (plan->too_big)
        return CLV_OK;
    choose_schedule(plan);
    int64_t pointer_bytes = 8 * ((int64_t)code->buffer_count + 1);
    code->words_in_buffer =
        pointer_bytes + 4 * (int64_t)code->word_count > capabilities->parameter_bytes;
    plan->too_big = plan->too_big || pointer_bytes > capabilities->parameter_bytes;
    return CLV_OK;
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
