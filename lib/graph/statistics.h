/* NumPy's reductions and running totals, composed of NODE_REDUCE and NODE_SCAN.
 *
 * Each reduction keeps the reduced axes, with length 1, and has NumPy's result type. Its operand is
 * a strong expression, never a stored node. */
#ifndef CLVIEW_GRAPH_STATISTICS_H
#define CLVIEW_GRAPH_STATISTICS_H

#include "graph/node.h"

typedef struct Reducing {
    Node *node;
    AxisSet axes;
    double parameter; /* the correction of a variance, or the order of a norm */
} Reducing;

/* The type of a sum or a product. */
clv_dtype total_type(clv_dtype dtype);

/* Applies one of the reductions below to any node, even a weak or a stored one, with a parameter of
 * 0. Passes NULL on. */
Node *reduce_over(Node *(*reduction)(Reducing), Node *node, AxisSet axes);

/* The type of a mean of such elements. */
clv_dtype mean_type(clv_dtype dtype);

/* The square root, with a gradient of 0 where its slope is infinite. */
Node *node_root_of_variance(Node *variance);

Node *reduce_sum(Reducing of);
Node *reduce_prod(Reducing of);
Node *reduce_min(Reducing of);
Node *reduce_max(Reducing of);
Node *reduce_argmin(Reducing of);
Node *reduce_argmax(Reducing of);
Node *reduce_mean(Reducing of);
Node *reduce_var(Reducing of);
Node *reduce_std(Reducing of);
Node *reduce_any(Reducing of);
Node *reduce_all(Reducing of);
Node *reduce_count_nonzero(Reducing of);
Node *reduce_norm(Reducing of);
Node *reduce_logsumexp(Reducing of);

/* These have the operand's shape. */
Node *normalise_softmax(Reducing of);
Node *normalise_log_softmax(Reducing of);

/* `reduction` is a sum, a product, a minimum or a maximum. */
Node *node_running(Node *node, Reduction reduction, int axis);

#endif
