/* Counting what each group's kernel will hold: instructions, memory accesses and buffers. The
 * counts are estimates, which keep a kernel within the limits of its plan and of the device. */
#include "base/integer.h"
#include "graph/temporary.h"
#include "group/grouping.h"
#include "view/movement.h"

enum {
    /* Sizes are in instructions. A costly operation expands to many when it is compiled. */
    COSTLY_SIZE = 4,
    DIVISION_SIZE = 7,
    /* Small work gets fewer buffers, since a kernel with many loads takes longer to build than such
     * work could repay. */
    SMALL_WORK_BUFFERS = 32,
    OPTIMISTIC_SIZE_LIMIT = 4 * GROUP_SIZE_BUDGET,
    SPARE_BUFFERS = 4, /* for a guard, the scalar arguments, and loads that lib/command adds */
};

int64_t group_slice_count(const Group *group) {
    return shape_count_over(&group->shape, group->unrolled);
}

OpenGroup *open_group(Grouping *grouping, GroupKind kind, const Shape *shape) {
    OpenGroup *open = pool_array(1, sizeof *open);
    if (!open)
        return NULL;
    open->group.kind = kind;
    open->group.shape = *shape;
    open->number = grouping->groups.count;
    open->buffers.items = open->few_buffers;
    open->buffers.capacity = COUNT_OF(open->few_buffers);
    return list_append(&grouping->groups, open) ? NULL : open;
}

void choose_unrolled(OpenGroup *open, AxisSet axes, int64_t most) {
    Group *group = &open->group;
    for (int axis = group->shape.rank - 1; axes && axis >= 0; axis--)
        if (axes_have(axes, axis) &&
            group_slice_count(group) * group->shape.dims[axis] <= int_min(most, MAX_CHOICES))
            group->unrolled |= 1U << axis;
}

void note_need(Grouping *grouping, const Node *node, OpenGroup *group) {
    Usage *usage = usage_of(grouping, node);
    if (!usage->latest || usage->latest->number < group->number)
        usage->latest = group;
}

int buffer_budget(const Grouping *grouping) {
    int64_t pointers = grouping->capabilities->parameter_bytes / (int64_t)sizeof(void *);
    return (int)int_min(GROUP_BUFFER_BUDGET, pointers - SPARE_BUFFERS);
}

static int affine_size(const Affine *affine, int rank) {
    int size = 2;
    for (int axis = 0; axis < rank; axis++)
        size += affine->strides[axis] ? 3 : 0;
    return size;
}

static int address_size(const Map *map) {
    int size = 0;
    for (; map; map = map->below) {
        size += affine_size(&map->offset, map->shape.rank);
        for (int t = 0; t < map->term_count; t++)
            size += affine_size(&map->terms[t].index, map->shape.rank) + 5;
        size += map->below ? DIVISION_SIZE * map->below->shape.rank : 0;
    }
    return size;
}

/* For a node that is not a leaf, and would be read from a temporary. */
static int load_size(Reading reading) {
    return 5 + address_size(reading.at);
}

static size_t find_buffer(const OpenGroup *group, const void *buffer) {
    size_t k = 0;
    while (k < group->buffers.count && group->buffers.items[k] != buffer)
        k++;
    return k;
}

static clv_status count_buffer(OpenGroup *group, const void *buffer) {
    return find_buffer(group, buffer) < group->buffers.count ? CLV_OK
                                                             : list_append(&group->buffers, buffer);
}

static clv_status count_tables(OpenGroup *group, const Map *map) {
    for (; map; map = map->below)
        for (int t = 0; t < map->term_count; t++)
            if (map->terms[t].table)
                TRY(count_buffer(group, map->terms[t].table->values));
    return CLV_OK;
}

static clv_status count_load(OpenGroup *group, Reading reading) {
    const Node *node = reading.node;
    if (node->constant || node->kind == NODE_VARYING) {
        group->size++;
        return CLV_OK;
    }
    group->accesses++;
    if (node_role(node) != ROLE_LEAF) {
        group->size += load_size(reading);
        TRY(count_tables(group, reading.at));
        return count_buffer(group, node);
    }
    const Map *map = reading_through(reading, node->map);
    TRY(map ? count_tables(group, map) : error_status());
    group->size += 1 + address_size(map);
    return node->storage ? count_buffer(group, node->storage) : CLV_OK;
}

/* Only the latest readers are searched. A leaf with more is at worst counted twice. */
static bool is_known_reading(const Grouping *grouping, const OpenGroup *group, Reading reading) {
    int searched = 0;
    FOR_READERS (k, grouping, usage_of(grouping, reading.node)) {
        GroupReader reader = reader_at(grouping, k);
        if (reader.group == group && map_equal(reader.at, reading.at))
            return true;
        if (++searched > MAX_READINGS)
            break;
    }
    return false;
}

clv_status add_reading(Grouping *grouping, OpenGroup *group, Reading reading, int64_t repeats) {
    if (is_known_reading(grouping, group, reading))
        return CLV_OK;
    Usage *usage = usage_of(grouping, reading.node);
    TRY(list_append(&grouping->readers,
                    (GroupReader){group, reading.at, repeats, usage->first_reader}));
    usage->first_reader = grouping->readers.count;
    usage->reader_count++;
    note_need(grouping, reading.node, group);
    return count_load(group, reading);
}

clv_status add_output(Grouping *grouping, OpenGroup *open, const Node *destination, Node *source) {
    const Group *group = &open->group;
    for (int64_t k = 0; k < group_slice_count(group); k++) {
        const Map *slice =
            group->unrolled ? move_to_slice(&group->shape, group->unrolled, k) : NULL;
        if (group->unrolled && !slice)
            return error_status();
        TRY(add_reading(grouping, open, reading_of(source, slice), 1));
        open->size += 1 + address_size(destination->map);
        open->accesses++;
    }
    TRY(count_tables(open, destination->map));
    return count_buffer(open, destination->storage);
}

static bool is_within_budget(const Grouping *grouping, const Group *group, Room room) {
    if (shape_count(&group->shape) < grouping->capabilities->large_work &&
        room.buffer_count > SMALL_WORK_BUFFERS + 2 * (group->pair_count + group->total_count))
        return false;
    return room.size <= GROUP_SIZE_BUDGET && room.accesses <= GROUP_ACCESS_BUDGET &&
           room.buffer_count <= (size_t)buffer_budget(grouping);
}

static Room room_of(const OpenGroup *group) {
    return (Room){group->size, group->accesses, group->buffers.count};
}

bool all_groups_fit(const Grouping *grouping) {
    for (size_t k = 0; k < grouping->groups.count; k++)
        if (!is_within_budget(grouping, &grouping->groups.items[k]->group,
                              room_of(grouping->groups.items[k])))
            return false;
    return true;
}

bool has_room_for_output(const Grouping *grouping, const OpenGroup *group, const Node *source) {
    enum { USUAL_LOAD_SIZE = 12 };
    int loads = 2 + (int)source->input_count + (source->map ? source->map->weight : 0);
    int slices = (int)group_slice_count(&group->group);
    Room room = room_of(group);
    return is_within_budget(grouping, &group->group,
                            (Room){room.size + slices * loads * USUAL_LOAD_SIZE,
                                   room.accesses + slices * loads,
                                   room.buffer_count + (size_t)loads});
}

/* The node's own instructions take the place of its load. */
static clv_status count_operation(OpenGroup *group, Reading reading, const Readings *inputs) {
    const Node *node = reading.node;
    group->size -= load_size(reading);
    group->accesses--;
    if (node->kind == NODE_ELEMENTWISE)
        group->size += ops[node->op].costly ? COSTLY_SIZE : 1;
    if (!inputs->selector)
        return CLV_OK;
    group->size += address_size(inputs->selector) + 3 * inputs->count;
    group->accesses++;
    return count_tables(group, inputs->selector);
}

static void forget_buffer(OpenGroup *group, const Node *node) {
    size_t k = find_buffer(group, node);
    if (k < group->buffers.count)
        group->buffers.items[k] = group->buffers.items[--group->buffers.count];
}

clv_status fuse(Grouping *grouping, Node *node, const OpenGroup *group) {
    FOR_READERS (k, grouping, usage_of(grouping, node)) {
        GroupReader reader = reader_at(grouping, k);
        if (group && reader.group != group)
            continue;
        Reading reading = {node, reader.at};
        Readings inputs;
        TRY(reading_inputs(reading, &inputs));
        TRY(count_operation(reader.group, reading, &inputs));
        forget_buffer(reader.group, node);
        for (int n = 0; n < inputs.count; n++)
            TRY(add_reading(grouping, reader.group, inputs.items[n], reader.repeats));
    }
    return CLV_OK;
}

static clv_status try_fusing(Grouping *grouping, Node *node, GroupReader reader, bool *fits) {
    OpenGroup *group = reader.group;
    if (group->trial != grouping->trials)
        group->before_trial = room_of(group);
    group->trial = grouping->trials;
    Reading reading = {node, reader.at};
    Readings inputs;
    TRY(reading_inputs(reading, &inputs));
    TRY(count_operation(group, reading, &inputs));
    for (int n = 0; n < inputs.count; n++)
        if (!is_known_reading(grouping, group, inputs.items[n]))
            TRY(count_load(group, inputs.items[n]));
    Room room = room_of(group);
    room.buffer_count--; /* the node's own */
    *fits = grouping->optimistic ? room.size <= OPTIMISTIC_SIZE_LIMIT
                                 : is_within_budget(grouping, &group->group, room);
    return CLV_OK;
}

clv_status has_room_to_fuse(Grouping *grouping, Node *node, const OpenGroup *group, bool *fits) {
    const Usage *usage = usage_of(grouping, node);
    grouping->trials++;
    *fits = true;
    FOR_READERS (k, grouping, usage)
        if (*fits && (!group || reader_at(grouping, k).group == group))
            TRY(try_fusing(grouping, node, reader_at(grouping, k), fits));
    FOR_READERS (k, grouping, usage) {
        OpenGroup *tried = reader_at(grouping, k).group;
        if (tried->trial != grouping->trials)
            continue;
        tried->size = tried->before_trial.size;
        tried->accesses = tried->before_trial.accesses;
        tried->buffers.count = tried->before_trial.buffer_count;
    }
    return CLV_OK;
}

Node *give_memory(Grouping *grouping, OpenGroup *group, Node *node, const char *reason) {
    Stored *stored = group ? pool_array(1, sizeof *stored) : NULL;
    if (!stored)
        return NULL;
    bool delivers = node == grouping->deliverable;
    grouping->delivered = grouping->delivered || delivers;
    Node *memory =
        delivers ? node_reshape(grouping->statement->writes.pairs[0].destination, &node->shape)
                 : node_temporary(node->dtype, &node->shape, reason);
    *stored = (Stored){node, memory, group->group.stored};
    group->group.stored = stored;
    return memory;
}
