/* Elementwise values and views are fused, unless that would repeat too much work or overfill a
 * kernel. Each stencil of a stencil multiplies the readings of what lies under it. Storing a value
 * brings them back to one, so the work stays linear in the depth. */
#include "base/integer.h"
#include "group/grouping.h"

#include <math.h>

enum {
    /* Work for each element, in additions. A temporary costs a write, reads and a launch. */
    TEMPORARY_WORK = 24,
    /* An oversized one may not even fit in memory, so it must save far more. */
    OVERSIZED_WORK = 512,
    MOST_CHOICE_WORK = 64,
    HEAVIEST_VIEWS = 16,
    SHORTEST_HOISTING_ROW = 8,
};

static const char FULL[] = "the kernel that reads it is full";

/* How many neighbouring positions along the kernel's last axes read the same element. The kernel
 * computes that once for the whole row, provided that lib/plan makes the last axis its innermost
 * loop. */
static double row_length(GroupReader reader) {
    AxisSet broadcast = reader.at ? map_broadcast_axes(reader.at) : 0;
    double row = 1;
    for (int axis = broadcast ? reader.at->shape.rank - 1 : -1;
         axis >= 0 && (axes_have(broadcast, axis) || reader.at->shape.dims[axis] == 1); axis--)
        row *= (double)reader.at->shape.dims[axis];
    return row >= SHORTEST_HOISTING_ROW ? row : 1;
}

/* The reason to store a node that kernels would compute too often, or NULL. A reader's share is how
 * many times it would compute each element. */
static const char *repeated_work(const Grouping *grouping, const Node *node, const Usage *usage) {
    const Estimate *estimate = &node->memo.estimate;
    double count = (double)shape_count(&node->shape);
    double passes = 0, all_shares = 0, greatest_share = 0;
    FOR_READERS (k, grouping, usage) {
        GroupReader reader = reader_at(grouping, k);
        double share = (double)reader.repeats *
                       (reader.at ? (double)shape_count(&reader.at->shape) / count : 1);
        passes += fmin(share / row_length(reader), 1);
        /* Storing a value that is computed from a reduction would stop that reduction from being
         * chained, so the repeats within a row are not held against it. */
        share /= estimate->has_total ? row_length(reader) : 1;
        all_shares += share;
        greatest_share = fmax(greatest_share, share);
    }
    if (is_oversized(node, grouping->statement->operand_bytes) &&
        ((all_shares - 1) * estimate->work <= OVERSIZED_WORK ||
         node_bytes(node) > (double)grouping->capabilities->buffer_bytes))
        return NULL;
    if (greatest_share >= 2 && (estimate->costly || estimate->work > TEMPORARY_WORK))
        return "each element is costly, and is read many times";
    if ((passes - 1) * estimate->work > TEMPORARY_WORK)
        return "several views or kernels would each compute it";
    return NULL;
}

/* A choice is a short join. A kernel that has not unrolled the joined axis computes every part at
 * each position, and selects one. */
static clv_status is_choice_too_costly(const Grouping *grouping, Node *node, const Usage *usage,
                                       bool *costly) {
    *costly = false;
    FOR_READERS (k, grouping, usage) {
        Readings parts;
        TRY(reading_inputs((Reading){node, reader_at(grouping, k).at}, &parts));
        *costly = *costly ||
                  (parts.selector && (parts.selector->below || node->memo.estimate.costly ||
                                      parts.count * node->memo.estimate.work > MOST_CHOICE_WORK));
    }
    return CLV_OK;
}

static bool is_view_too_deep(const Grouping *grouping, const Node *node, const Usage *usage) {
    FOR_READERS (k, grouping, usage) {
        const Map *at = reader_at(grouping, k).at;
        if (at && at->weight + node->map->weight > HEAVIEST_VIEWS)
            return true;
    }
    return false;
}

/* Leaves `reason` NULL for a node that should be fused. */
static clv_status find_reason_to_store(Grouping *grouping, Node *node, const char **reason) {
    const Usage *usage = usage_of(grouping, node);
    bool costly = false, fits = true;
    *reason = NULL;
    if (usage->whole)
        *reason = "a routine reads it from memory";
    else if (usage->reader_count > MAX_READINGS)
        *reason = "it has too many readers";
    else if (node->kind == NODE_VIEW && is_view_too_deep(grouping, node, usage))
        *reason = "the views of it are stacked too deep";
    else if (node->kind == NODE_ELEMENTWISE && node->shape.rank > 0)
        *reason = repeated_work(grouping, node, usage);
    else if (node->kind == NODE_CHOICE)
        TRY(is_choice_too_costly(grouping, node, usage, &costly));
    if (costly)
        *reason = "it is a join whose readers cross its parts";
    if (!*reason)
        TRY(has_room_to_fuse(grouping, node, NULL, &fits));
    *reason = fits ? *reason : FULL;
    grouping->overflowed = grouping->overflowed || !fits;
    return CLV_OK;
}

static bool can_take(const Grouping *grouping, const OpenGroup *open, const Node *node) {
    const Group *group = &open->group;
    return group->kind == GROUP_KERNEL && !open->final && !group->product && !group->unrolled &&
           !node->memo.estimate.unrolled && group->pair_count > 0 &&
           group->pair_count < MAX_PAIRS && shape_equal(&group->shape, &node->shape) &&
           has_room_for_output(grouping, open, node);
}

static bool reads_in_place(const Grouping *grouping, const Usage *usage, const OpenGroup *group) {
    FOR_READERS (k, grouping, usage)
        if (reader_at(grouping, k).group == group && reader_at(grouping, k).at)
            return false;
    return true;
}

/* The first kernel to read a value can compute it and store it too. Values that overflow from a
 * full kernel tend to share their inputs, so they stay together. */
static OpenGroup *find_group_to_share(const Grouping *grouping, const Node *node,
                                      const char *reason) {
    const Usage *usage = usage_of(grouping, node);
    if (can_take(grouping, usage->latest, node) && reads_in_place(grouping, usage, usage->latest))
        return usage->latest;
    size_t count = grouping->groups.count;
    size_t first =
        (size_t)int_max((int64_t)usage->latest->number + 1, (int64_t)count - RECENT_GROUPS);
    for (size_t number = first; reason == FULL && number < count; number++) {
        OpenGroup *group = grouping->groups.items[number];
        if (group->overflow && can_take(grouping, group, node))
            return group;
    }
    return NULL;
}

clv_status group_fused_node(Grouping *grouping, Node *node) {
    const char *reason;
    TRY(find_reason_to_store(grouping, node, &reason));
    if (!reason)
        return fuse(grouping, node, NULL);
    OpenGroup *open = find_group_to_share(grouping, node, reason);
    if (!open && (open = open_group(grouping, GROUP_KERNEL, &node->shape))) {
        open->overflow = reason == FULL;
        choose_unrolled(open, node->memo.estimate.unrolled, MAX_GROUP_OUTPUTS);
    }
    Node *memory = give_memory(grouping, open, node, reason);
    if (!memory)
        return error_status();
    open->group.pairs[open->group.pair_count++] = (Assignment){memory, node};
    TRY(add_output(grouping, open, memory, node));
    return fuse(grouping, node, open);
}
