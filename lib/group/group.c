#include "base/integer.h"
#include "group/grouping.h"

#include <assert.h>

/* To deliver a node is to compute it straight into the statement's destination, which saves a copy.
 * A smaller result than this gets memory of its own instead, so that a later write to the
 * destination does not force it to be computed again. */
enum { LEAST_DELIVERED_BYTES = 1 << 12 };

/* These routines fill their memory before they know whether the statement fails, and a failed
 * statement must leave its destination alone. */
static bool may_be_refused(const Node *node) {
    return node->kind == NODE_SOLVE || node->kind == NODE_SOLVE_LOWER ||
           node->kind == NODE_SOLVE_UPPER || node->kind == NODE_CHOLESKY;
}

static bool can_receive(const Node *destination, const Node *node) {
    if (may_be_refused(node) && !destination->storage->temporary)
        return false;
    if (node->kind == NODE_PRODUCT || node->kind == NODE_MATMUL)
        return node_is_one_to_one(destination);
    return node_is_dense(destination) &&
           (destination->storage->temporary || node_bytes(destination) >= LEAST_DELIVERED_BYTES);
}

static const Node *find_deliverable(const Simplified *statement) {
    if (statement->writes.count != 1 || statement->writes.adds)
        return NULL;
    Assignment pair = statement->writes.pairs[0];
    const Node *node = node_beneath_reshape(pair.source);
    if (node_role(node) == ROLE_LEAF || node->kind == NODE_ELEMENTWISE ||
        !shape_equal(&pair.source->shape, &pair.destination->shape) ||
        !can_receive(pair.destination, node))
        return NULL;
    for (size_t k = 0; k < statement->order.count; k++) {
        const Node *leaf = statement->order.nodes[k];
        if (leaf->storage && nodes_may_overlap(leaf, pair.destination))
            return NULL;
    }
    return node;
}

/* What must be in memory for a routine to read `input`. CLBlast takes many views as they lie. */
static Node *memory_behind(const Node *routine, Node *input) {
    if (input->kind != NODE_VIEW)
        return input;
    Node *viewed = input->inputs[0];
    bool shows_all = shape_count(&input->shape) >= shape_count(&viewed->shape);
    return node_role(viewed) != ROLE_FUSED || (routine->kind == NODE_MATMUL && shows_all)
               ? viewed
               : node_beneath_reshape(input);
}

static clv_status group_routine(Grouping *grouping, Node *node) {
    OpenGroup *group = open_group(grouping, GROUP_ROUTINE, &node->shape);
    if (!give_memory(grouping, group, node, "a routine computes it"))
        return error_status();
    for (size_t k = 0; k < node->input_count; k++) {
        const Node *input = memory_behind(node, node->inputs[k]);
        if (shape_count(&node->inputs[k]->shape) == 0)
            continue;
        usage_of(grouping, input)->whole = true;
        note_need(grouping, input, group);
    }
    return CLV_OK;
}

/* The bounds are always in memory. */
static clv_status group_segments(Grouping *grouping, Node *node) {
    OpenGroup *group = open_group(grouping, GROUP_ROUTINE, &node->inputs[0]->shape);
    Node *memory = give_memory(grouping, group, node, "it is a reduction");
    if (!memory)
        return error_status();
    TRY(add_reading(grouping, group, reading_of(node->inputs[1], NULL), 1));
    return add_output(grouping, group, memory, node->inputs[0]);
}

/* An array that a user's function indexes must be complete in memory. An empty group is made its
 * reader, so that it is stored before any kernel that calls the function. */
static clv_status group_whole_array(Grouping *grouping, const Node *node) {
    OpenGroup *group = open_group(grouping, GROUP_ADDITION, &node->shape);
    if (!group)
        return error_status();
    if (shape_count(&node->inputs[0]->shape) > 0) {
        usage_of(grouping, node->inputs[0])->whole = true;
        note_need(grouping, node->inputs[0], group);
    }
    return CLV_OK;
}

static clv_status visit(Grouping *grouping, Node *node) {
    switch (node_role(node)) {
    case ROLE_LEAF:
        break;
    case ROLE_FUSED:
        return group_fused_node(grouping, node);
    case ROLE_TOTAL:
        return group_reduction(grouping, node);
    case ROLE_PRODUCT:
        return group_product(grouping, node);
    case ROLE_WRITTEN:
        return group_written_node(grouping, node);
    case ROLE_ADDED:
        return group_added_node(grouping, node);
    case ROLE_ROUTINE:
        return group_routine(grouping, node);
    case ROLE_SEGMENTS:
        return group_segments(grouping, node);
    case ROLE_WHOLE:
        return group_whole_array(grouping, node);
    }
    return CLV_OK;
}

static clv_status list_in_running_order(const Grouping *grouping, size_t final_count,
                                        Groups *groups) {
    size_t count = grouping->groups.count;
    *groups =
        (Groups){pool_array(count, sizeof(Group *)), 0, grouping->delivered ? 0 : final_count};
    if (!groups->items)
        return error_status();
    for (size_t number = count; number-- > final_count;)
        groups->items[groups->count++] = &grouping->groups.items[number]->group;
    for (size_t number = 0; number < groups->final_count; number++)
        groups->items[groups->count++] = &grouping->groups.items[number]->group;
    return CLV_OK;
}

/* Sets `overflowed` if a kernel was full. An optimistic attempt then leaves `groups` as they
 * were. */
static clv_status attempt(const Simplified *statement, const Capabilities *capabilities,
                          bool optimistic, Groups *groups, bool *overflowed) {
    const Order *order = &statement->order;
    OpenGroup *few_groups[8];
    GroupReader few_readers[32];
    Grouping grouping = {.statement = statement,
                         .capabilities = capabilities,
                         .usages = pool_array(order->count, sizeof(Usage)),
                         .groups = {few_groups, .capacity = COUNT_OF(few_groups)},
                         .readers = {few_readers, .capacity = COUNT_OF(few_readers)},
                         .optimistic = optimistic,
                         .deliverable = find_deliverable(statement)};
    if (!grouping.usages)
        return error_status();
    TRY(group_destinations(&grouping));
    size_t final_count = grouping.groups.count;
    for (size_t k = order->count; k-- > 0 && !(optimistic && grouping.overflowed);) {
        assert(!order->nodes[k]->memo.memory && "the last statement left no marks");
        if (grouping.usages[k].latest)
            TRY(visit(&grouping, order->nodes[k]));
    }
    *overflowed = grouping.overflowed || (optimistic && !all_groups_fit(&grouping));
    return optimistic && *overflowed ? CLV_OK
                                     : list_in_running_order(&grouping, final_count, groups);
}

/* A node that is yet to be visited counts as a load. So a graph that is wide in the middle can seem
 * to fill a kernel that would in fact hold all of it. If any kernel seemed full, a second,
 * optimistic attempt checks the budgets only at the end. */
clv_status group_statement(const Simplified *statement, const Capabilities *capabilities,
                           Groups *groups) {
    bool overflowed;
    TRY(attempt(statement, capabilities, false, groups, &overflowed));
    return overflowed ? attempt(statement, capabilities, true, groups, &overflowed) : CLV_OK;
}
