/* From a simplified graph to groups. A group is the work of one kernel or one routine. Each node is
 * either fused, which means computed inside each kernel that reads it, or stored: put in memory by
 * one group for others to load.
 *
 * The graph is visited from its roots to its leaves, so each node is met when all its readings
 * (graph/reading.h) are known: which kernels want it, and through which views. Fusing it passes
 * those readings on to its inputs. Every group counts what it holds as it grows, so none outgrows a
 * kernel.
 *
 *   writes.c   the groups that write the statement's destinations, or the parts of a join
 *   values.c   whether an elementwise value is fused or stored
 *   totals.c   which reductions share a pass, or a kernel with the rows that use them
 *   products.c which products take the place of the kernel that reads them
 *   room.c     the readings, and how much of a kernel they take */
#ifndef CLVIEW_GROUP_GROUP_H
#define CLVIEW_GROUP_GROUP_H

#include "base/capabilities.h"
#include "simplify/simplify.h"

#include <stdio.h>

enum {
    MAX_PAIRS = 16,
    MAX_TOTALS = 12,
    MAX_GROUP_OUTPUTS = 64, /* pairs or totals, times slices */
    /* Several times less than a plan has room for, since sizes are only estimated here. */
    GROUP_SIZE_BUDGET = 4096,
    GROUP_ACCESS_BUDGET = 512,
    GROUP_BUFFER_BUDGET = 88,
};

typedef enum GroupKind {
    GROUP_KERNEL,   /* computes its reductions, called totals, and assigns its pairs */
    GROUP_ADDITION, /* adds its pairs: several to distinct elements, or one to any */
    GROUP_ROUTINE,  /* computes its one stored value from inputs in memory */
} GroupKind;

/* A value that is in `memory` once its group has run. */
typedef struct Stored {
    Node *node, *memory;
    struct Stored *next;
} Stored;

typedef struct Group {
    GroupKind kind;
    Shape shape;      /* of its destinations, and of the terms of its totals */
    AxisSet unrolled; /* its kernel has a body for each slice along these */
    size_t pair_count;
    Assignment pairs[MAX_PAIRS]; /* no two destinations overlap */
    Reduction merge;             /* GROUP_ADDITION: as in Writes */

    AxisSet reduced;
    bool chained; /* it reads its own totals, so the kernel makes several passes along each row */
    size_t total_count;
    Assignment totals[MAX_TOTALS]; /* reductions over `reduced`, each with its memory */

    /* If set, its kernel computes this product, and then the pairs in the product's order. */
    Node *product;
    const Map *from_product; /* the pairs' position for each of the product's; NULL: the same */

    Stored *stored;
} Group;

/* A group reads only what those before it stored. The last `final_count` write the destinations,
 * and store nothing that another reads. */
typedef struct Groups {
    Group **items;
    size_t count, final_count;
} Groups;

/* The groups live in the pool. Memory is only promised: see graph/temporary.h. */
clv_status group_statement(const Simplified *statement, const Capabilities *capabilities,
                           Groups *groups);

int64_t group_slice_count(const Group *group);

/* A line for each group, with the nodes named as graph_print names them. */
void groups_print(const Groups *groups, const Order *order, FILE *stream);

#endif
