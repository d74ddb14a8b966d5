/* The state of grouping. Private to lib/group.
 *
 * Groups are numbered as they are opened, from the roots down. Invariant: a value is stored by a
 * group whose number is at least that of each group that reads it. Running them from the highest
 * number to the lowest therefore computes every value before it is read. */
#ifndef CLVIEW_GROUP_GROUPING_H
#define CLVIEW_GROUP_GROUPING_H

#include "base/list.h"
#include "graph/reading.h"
#include "group/group.h"

enum {
    /* A fused value with more readings than this is stored, which keeps grouping linear. */
    MAX_READINGS = 64,
    /* A value that must be stored tries to join one of this many latest groups. */
    RECENT_GROUPS = 8,
};

/* What a kernel holds. A reading of a node that is yet to be visited counts as a load. */
typedef struct Room {
    int size, accesses;
    size_t buffer_count;
} Room;

typedef struct OpenGroup {
    Group group;
    size_t number;
    /* It writes destinations of the statement. */
    bool final;
    bool repeats;    /* a destination may show an element twice */
    bool overflow;   /* it was opened for a value that another group had no room for */
    uint64_t reads;  /* the arrays that the terms of its totals read, as in Estimate */
    int total_bytes; /* of the running totals of one slice */

    int size, accesses;
    LIST_OF(const void *) buffers; /* storage, or a node that may get some */
    const void *few_buffers[8];
    /* has_room_to_fuse counts a node in, and then restores this. `trial` says which call saved
     * it. */
    Room before_trial;
    size_t trial;
} OpenGroup;

/* One reading of a node by one group. */
typedef struct GroupReader {
    OpenGroup *group;
    const Map *at;
    int64_t repeats; /* how many times the kernel goes through it */
    size_t next;     /* the node's next reader, counted from 1; or 0 */
} GroupReader;

/* Who reads one node. */
typedef struct Usage {
    size_t first_reader; /* counted from 1; or 0 */
    size_t reader_count;
    OpenGroup *latest; /* the group of the highest number that needs it; NULL if none does */
    bool whole;        /* a routine reads it from memory */
} Usage;

typedef struct Grouping {
    const Simplified *statement;
    const Capabilities *capabilities;
    Usage *usages; /* for each node of the order */
    LIST_OF(OpenGroup *) groups;
    LIST_OF(GroupReader) readers;
    size_t trials;
    bool overflowed; /* a value was stored because a kernel seemed full */
    bool optimistic; /* no kernel is taken to be full until the whole graph has been visited */
    /* The node that may be delivered: computed straight into the statement's one destination. */
    const Node *deliverable;
    bool delivered;
} Grouping;

static inline Usage *usage_of(const Grouping *grouping, const Node *node) {
    return &grouping->usages[order_place(&grouping->statement->order, node)];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `k` is declared here. */
#define FOR_READERS(k, grouping, usage) \
    for (size_t k = (usage)->first_reader; k; k = (grouping)->readers.items[k - 1].next)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline GroupReader reader_at(const Grouping *grouping, size_t k) {
    return grouping->readers.items[k - 1];
}

/* room.c */
OpenGroup *open_group(Grouping *grouping, GroupKind kind, const Shape *shape);
/* Unrolls as many of `axes` as leave at most `most` slices. */
void choose_unrolled(OpenGroup *open, AxisSet axes, int64_t most);

/* Notes that `node` must be computed by the time that `group` runs. */
void note_need(Grouping *grouping, const Node *node, OpenGroup *group);
int buffer_budget(const Grouping *grouping);
clv_status add_reading(Grouping *grouping, OpenGroup *group, Reading reading, int64_t repeats);
/* Counts a write to `destination`, and reads `source`, in each of the group's slices. */
clv_status add_output(Grouping *grouping, OpenGroup *open, const Node *destination, Node *source);
/* Whether the group has room for add_output, and then to fuse `source` if it is fusible. */
bool has_room_for_output(const Grouping *grouping, const OpenGroup *group, const Node *source);
/* Passes a node's readings on to its inputs: those by `group`, or by every group if that is NULL.
 */
clv_status fuse(Grouping *grouping, Node *node, const OpenGroup *group);
bool all_groups_fit(const Grouping *grouping);
clv_status has_room_to_fuse(Grouping *grouping, Node *node, const OpenGroup *group, bool *fits);
/* Gives a node the stored node that `group` will fill: a temporary, or the destination if it is
 * delivered. */
Node *give_memory(Grouping *grouping, OpenGroup *group, Node *node, const char *reason);

/* writes.c */
clv_status group_destinations(Grouping *grouping);
clv_status group_written_node(Grouping *grouping, Node *node);
clv_status group_added_node(Grouping *grouping, Node *node);

/* values.c */
clv_status group_fused_node(Grouping *grouping, Node *node);

/* products.c */
clv_status group_product(Grouping *grouping, Node *node);

/* totals.c */
clv_status group_reduction(Grouping *grouping, Node *node);

#endif
