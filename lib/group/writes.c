/* Lists of assignments and additions. Pairs of one shape share a kernel, unless one must follow
 * another because both write the same element. */
#include "base/integer.h"
#include "group/grouping.h"

static bool overlaps(const Group *group, const Node *destination) {
    for (size_t k = 0; k < group->pair_count; k++)
        if (nodes_may_overlap(group->pairs[k].destination, destination))
            return true;
    return false;
}

/* The most buffers that a pair can need: two arrays, the index tables of each, and a guard. */
static int count_buffers(Assignment pair) {
    return 1 + pair.destination->map->weight + (pair.source->map ? pair.source->map->weight : 1);
}

static bool can_take(const Grouping *grouping, const OpenGroup *open, Assignment pair) {
    const Group *group = &open->group;
    int buffers = count_buffers(pair);
    for (size_t k = 0; k < group->pair_count; k++)
        buffers += count_buffers(group->pairs[k]);
    return group->pair_count < MAX_PAIRS && buffers <= buffer_budget(grouping) &&
           shape_equal(&group->shape, &pair.destination->shape) &&
           (group->kind == GROUP_KERNEL ||
            (!open->repeats && node_is_one_to_one(pair.destination)));
}

/* The groups of one list of pairs. */
typedef struct ListGroups {
    GroupKind kind;
    size_t first;  /* the number of the first */
    bool in_order; /* two of them write the same element */
} ListGroups;

static clv_status place_pair(Grouping *grouping, ListGroups *list, Assignment pair) {
    if (!pair.destination)
        return error_status();
    if (shape_count(&pair.destination->shape) == 0)
        return CLV_OK;
    OpenGroup *home = NULL;
    size_t count = grouping->groups.count;
    for (size_t age = 1; age <= RECENT_GROUPS && age <= count - list->first; age++) {
        OpenGroup *open = grouping->groups.items[count - age];
        if (overlaps(&open->group, pair.destination)) {
            list->in_order = true;
            break;
        }
        home = !home && can_take(grouping, open, pair) ? open : home;
    }
    home = home ? home : open_group(grouping, list->kind, &pair.destination->shape);
    if (!home)
        return error_status();
    home->group.pairs[home->group.pair_count++] = pair;
    home->repeats = home->repeats || !node_is_one_to_one(pair.destination);
    return CLV_OK;
}

static clv_status read_sources(Grouping *grouping, const ListGroups *list) {
    for (size_t number = list->first; number < grouping->groups.count; number++) {
        OpenGroup *open = grouping->groups.items[number];
        const Group *group = &open->group;
        AxisSet wanted = 0;
        for (size_t k = 0; k < group->pair_count; k++)
            wanted |= group->pairs[k].source->memo.estimate.unrolled;
        if (group->kind == GROUP_KERNEL && !open->repeats)
            choose_unrolled(open, wanted, MAX_GROUP_OUTPUTS / (int64_t)group->pair_count);
        for (size_t k = 0; k < group->pair_count; k++)
            TRY(add_output(grouping, open, group->pairs[k].destination, group->pairs[k].source));
    }
    return CLV_OK;
}

/* A source goes to a temporary if an earlier group overwrites what it reads. Putting the large
 * groups first leaves that cost to the small ones. */
static void put_largest_first(Grouping *grouping) {
    OpenGroup **groups = grouping->groups.items;
    for (size_t next = 1; next < grouping->groups.count; next++)
        for (size_t k = next; k > 0; k--) {
            OpenGroup *early = groups[k - 1], *late = groups[k];
            if (shape_count(&early->group.shape) >= shape_count(&late->group.shape))
                break;
            groups[late->number = k - 1] = late;
            groups[early->number = k] = early;
        }
}

clv_status group_destinations(Grouping *grouping) {
    const Writes *writes = &grouping->statement->writes;
    ListGroups list = {.kind = writes->adds ? GROUP_ADDITION : GROUP_KERNEL};
    for (size_t k = 0; k < writes->count; k++)
        TRY(place_pair(grouping, &list, writes->pairs[k]));
    if (!list.in_order && grouping->groups.count <= RECENT_GROUPS)
        put_largest_first(grouping);
    for (size_t k = 0; k < grouping->groups.count; k++) {
        grouping->groups.items[k]->final = true;
        grouping->groups.items[k]->group.merge = writes->merge;
    }
    return read_sources(grouping, &list);
}

/* Where input k goes in the node's memory. */
static Node *place_of_input(const Node *node, size_t k, Node *memory) {
    const Node *input = node->inputs[k];
    if (node->kind != NODE_REINTERPRET)
        return node->part_maps ? node_view(memory, node->part_maps[k]) : memory;
    const Map *map = map_dense(&input->shape, memory->map->offset.base, node_item_size(input));
    return node_stored(memory->storage, map, input->dtype);
}

/* Groups the writes of a node's inputs to their parts of its memory. An empty group is opened
 * first, and so runs last. It is the one that stores the node, which thus counts as ready only
 * after every part. */
static clv_status group_parts(Grouping *grouping, Node *node, GroupKind kind, const char *reason,
                              Node **memory) {
    *memory =
        give_memory(grouping, open_group(grouping, GROUP_ADDITION, &node->shape), node, reason);
    if (!*memory)
        return error_status();
    ListGroups list = {kind, grouping->groups.count, false};
    for (size_t k = 0; k < node->input_count; k++)
        TRY(place_pair(grouping, &list,
                       (Assignment){place_of_input(node, k, *memory), node->inputs[k]}));
    return read_sources(grouping, &list);
}

clv_status group_written_node(Grouping *grouping, Node *node) {
    const char *reason = node->kind == NODE_JOIN    ? "it is a join along a long axis"
                         : node->kind == NODE_STORE ? "it is to be computed only once"
                                                    : "its bytes are read as another type";
    return group_parts(grouping, node, GROUP_KERNEL, reason, &(Node *){NULL});
}

clv_status group_added_node(Grouping *grouping, Node *node) {
    Node *memory;
    TRY(group_parts(grouping, node, GROUP_ADDITION, "it is a scatter-add", &memory));
    Node *zero = node_constant(node->dtype, (Scalar){.real = 0, .imag = 0});
    OpenGroup *clearing = zero ? open_group(grouping, GROUP_KERNEL, &node->shape) : NULL;
    if (!clearing)
        return error_status();
    clearing->group.pairs[clearing->group.pair_count++] = (Assignment){memory, zero};
    return CLV_OK;
}
