#include "command/record.h"

#include "command/accumulate.h"
#include "command/algorithms.h"
#include "command/assign.h"

#include <assert.h>

static clv_status record_routine_group(Recorder *recorder, const Stored *stored) {
#define ROUTINE_OF(kind, name, role, routine, reverse) [kind] = (routine),
    static clv_status (*const routines[])(Recorder *, const Node *,
                                          Node *) = {NODE_KINDS(ROUTINE_OF)};
    assert(routines[stored->node->kind] && "each kind of ROLE_ROUTINE has one");
    return routines[stored->node->kind](recorder, stored->node, stored->memory);
}

static clv_status record_group(Recorder *recorder, const Group *group, const Written *written) {
    if (group->kind == GROUP_ROUTINE)
        return record_routine_group(recorder, group->stored);
    if (group->kind == GROUP_ADDITION && group->merge != REDUCE_SUM)
        return record_scatter(recorder, group->merge, group->pairs[0]);
    if (group->kind == GROUP_ADDITION)
        return record_additions(recorder, group->pair_count, group->pairs);
    return record_kernel_group(recorder, group, written);
}

static void mark_memory(const Group *group, bool filled) {
    if (group->product)
        group->product->memo.memory = NULL;
    for (const Stored *stored = group->stored; stored; stored = stored->next)
        stored->node->memo.memory = filled ? stored->memory : NULL;
}

clv_status record_groups(Recorder *recorder, const Groups *groups) {
    Written written = {0};
    clv_status status = CLV_OK;
    for (size_t k = 0; k < groups->count && !status; k++) {
        const Group *group = groups->items[k];
        bool final = k >= groups->count - groups->final_count;
        /* Planning makes many maps, which the commands have no need of. */
        PoolMark mark = pool_mark();
        status = record_group(recorder, group, final ? &written : NULL);
        pool_drain(mark);
        mark_memory(group, true);
        if (!status && final && k + 1 < groups->count)
            status = written_add(&written, group);
    }
    for (size_t k = 0; k < groups->count; k++)
        mark_memory(groups->items[k], false);
    return status;
}
