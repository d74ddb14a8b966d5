/* Which nodes of a statement go to memory, and when each temporary is dead. */
#ifndef CLVIEW_PLAN_FUSION_H
#define CLVIEW_PLAN_FUSION_H

#include "graph/walk.h"

/* The size of a kernel, where an operation counts 1 and a plain operand 6. */
enum { KERNEL_BUDGET = 256 };

/* A node to compute into memory. Those that can't be fused keep their results; the others are
 * temporaries, listed under the last step that reads them. */
typedef struct Step {
    Node *node;
    Node *memory; /* for its result, if that is already allocated */
    struct Step *expired, *next_expired;
} Step;

typedef struct Steps {
    Step *steps;
    size_t count;
} Steps;

/* Whether planning stops at a node, because its value is known. */
bool fusion_is_leaf(const Node *node);

/* `order` is the latest walk from `roots`, stopped by fusion_is_leaf. */
clv_status fusion_plan(const Order *order, size_t root_count, Node *const *roots, int budget,
                       Steps *steps);

#endif
