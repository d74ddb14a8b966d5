/* A reduction, or total, goes to memory from one of three kinds of kernel. If the first kernel to
 * need it works on the same rows, that one computes it on the way, and is called chained. Otherwise
 * it shares a pass with its siblings, which are other reductions of the same arrays, or it has a
 * kernel of its own. */
#include "base/integer.h"
#include "group/grouping.h"

/* A longer row would leave the cache between passes. */
enum { LONGEST_CHAINED_ROW = 1 << 14 };

/* The bytes that one vector lane needs for this reduction's running total. */
static int running_bytes(const Node *node) {
    int size = (int)int_max(node_item_size(node->inputs[0]), 4);
    return reduction_streams(node->reduction) * (reduction_finds_place(node->reduction) ? 8 : size);
}

/* How many running totals of that size a kernel can have. A GPU must fit them all in local memory,
 * for each item of a work-group. */
static int64_t room_for_totals(const Grouping *grouping, int bytes) {
    const Capabilities *device = grouping->capabilities;
    int64_t most_bytes = MAX_GROUP_OUTPUTS * 4;
    if (device->schedule == SCHEDULE_GPU)
        most_bytes = int_min(most_bytes, device->local_bytes / 2 / device->group_size);
    return most_bytes / bytes;
}

static bool can_take(const Grouping *grouping, const OpenGroup *open, const Node *node) {
    const Group *group = &open->group;
    const Node *terms = node->inputs[0];
    return group->kind == GROUP_KERNEL && !group->product && group->total_count < MAX_TOTALS &&
           shape_equal(&group->shape, &terms->shape) &&
           (group->total_count == 0 || group->reduced == node->axes) &&
           room_for_totals(grouping, open->total_bytes + running_bytes(node)) >=
               group_slice_count(group) &&
           has_room_for_output(grouping, open, terms);
}

/* Whether each position of the kernel reads the total of its own row. */
static bool reads_own_row(const Node *node, const Map *at) {
    if (shape_count(&node->shape) == 1)
        return true;
    if (!at || !map_is_affine(at) || at->offset.base != 0)
        return false;
    int64_t stride = 1;
    for (int axis = node->shape.rank - 1; axis >= 0; stride *= node->shape.dims[axis--])
        if (at->offset.strides[axis] != (node->shape.dims[axis] > 1 ? stride : 0))
            return false;
    return true;
}

static bool has_only_plain_totals(const Group *group) {
    for (size_t k = 0; k < group->total_count; k++)
        if (!reduction_is_plain(group->totals[k].source->reduction))
            return false;
    return true;
}

static bool can_chain(const Grouping *grouping, const OpenGroup *open, const Node *node) {
    int64_t length = shape_count_over(&node->inputs[0]->shape, node->axes);
    if (!reduction_is_plain(node->reduction) || open->repeats || open->group.unrolled ||
        length < 2 || length > LONGEST_CHAINED_ROW || !can_take(grouping, open, node) ||
        !has_only_plain_totals(&open->group))
        return false;
    const Usage *usage = usage_of(grouping, node);
    FOR_READERS (k, grouping, usage) {
        GroupReader reader = reader_at(grouping, k);
        if (reader.group == open ? !reads_own_row(node, reader.at) : open->final)
            return false;
    }
    return true;
}

static OpenGroup *find_siblings(const Grouping *grouping, const Node *node) {
    size_t count = grouping->groups.count;
    int64_t first = (int64_t)usage_of(grouping, node)->latest->number + 1;
    for (size_t number = count; (int64_t)number > int_max(first, (int64_t)count - RECENT_GROUPS);) {
        OpenGroup *open = grouping->groups.items[--number];
        if (open->group.pair_count == 0 && (open->reads & node->inputs[0]->memo.estimate.reads) &&
            (!open->group.chained || reduction_is_plain(node->reduction)) &&
            can_take(grouping, open, node))
            return open;
    }
    return NULL;
}

clv_status group_reduction(Grouping *grouping, Node *node) {
    Node *terms = node->inputs[0];
    OpenGroup *open = usage_of(grouping, node)->latest;
    if (node != grouping->deliverable && can_chain(grouping, open, node))
        open->group.chained = true;
    else if (!(open = find_siblings(grouping, node)) &&
             (open = open_group(grouping, GROUP_KERNEL, &terms->shape)))
        choose_unrolled(open, terms->memo.estimate.unrolled & ~node->axes,
                        room_for_totals(grouping, running_bytes(node)));
    Node *memory = give_memory(grouping, open, node, "it is a reduction");
    if (!memory)
        return error_status();
    Group *group = &open->group;
    group->reduced = node->axes;
    group->totals[group->total_count++] = (Assignment){memory, node};
    open->total_bytes += running_bytes(node);
    open->reads |= terms->memo.estimate.reads;
    return add_output(grouping, open, memory, terms);
}
