/* The parts of the simplifier. Private to lib/simplify.
 *
 * A rewrite takes a node whose inputs are already simple. It gives an equal node, which may be the
 * same one, or NULL for a failure. */
#ifndef CLVIEW_SIMPLIFY_REWRITES_H
#define CLVIEW_SIMPLIFY_REWRITES_H

#include "base/list.h"
#include "graph/reading.h"
#include "simplify/simplify.h"

/* Unrolled code suits only one length of the axis, so it needs this many results to repay its
 * build. */
enum { LEAST_UNROLLED_RESULTS = 8 };

static inline bool axis_is_unrollable(const Shape *shape, int axis) {
    return shape->dims[axis] > 1 && shape->dims[axis] <= MAX_CHOICES &&
           shape_count(shape) >= LEAST_UNROLLED_RESULTS * shape->dims[axis];
}

/* An IsLeaf: true of a leaf, and of a node that an earlier statement left in memory. */
static inline bool needs_no_computing(const Node *node, const void *unused) {
    (void)unused;
    return node_role(node) == ROLE_LEAF || node_result(node);
}

/* The new graph as it grows. merge.c explains forms, meanings and classes. */
typedef struct Merger {
    /* Host scalars may be variables of a later gradient, so equal ones must stay apart. */
    bool differentiable;
    bool for_gpu;                /* the schedule, on which estimates depend */
    Numbering *members;          /* the nodes of the new graph */
    LIST_OF(size_t) classes;     /* for each member: a number that those of equal value share */
    Numbering *forms, *meanings; /* nodes described by their inputs, and by their inputs' classes */
    Nodes by_form, by_meaning;
    Numbering *arrays; /* for Estimate.reads */
} Merger;

clv_status merger_start(Merger *merger, bool differentiable);

/* The member of the new graph that equals `node`, which joins it if there is none. So do those of
 * its inputs that are not members yet; they must not be many layers deep. */
Node *merge_node(Merger *merger, Node *node);

/* Makes a node a member as it is, whatever its inputs are. */
Node *merge_opaque(Merger *merger, Node *node);

/* Sets node->memo.estimate from those of its inputs. If the node is in memory, or will be, `array`
 * is a number for that memory, which gives its bit in Estimate.reads. */
clv_status estimate_node(Node *node, size_t array, bool for_gpu);

Node *drop_identity(Node *node);
Node *expand_power(Node *node);
Node *spell_out_reduction(Merger *merger, Node *node, double operand_bytes);
Node *join_as_choice(Node *node);
Node *sum_as_product(Node *node, const Capabilities *capabilities);

/* Where all lines of a reduction are the same, one is reduced and its total is broadcast. */
Node *reduce_steady_terms_once(Node *node);

/* Sum the terms along the broadcast axes of a destination, or of a scatter's parts, before they are
 * added. */
Assignment sum_broadcast_terms(Assignment pair);
Node *sum_broadcast_parts(Node *scatter);

#endif
