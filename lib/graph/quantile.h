/* Medians and quantiles, read from sorted lines. */
#ifndef CLVIEW_GRAPH_QUANTILE_H
#define CLVIEW_GRAPH_QUANTILE_H

#include "graph/statistics.h"

#include <clview/statistics.h>

/* Operands and results are as in graph/statistics.h. */
Node *reduce_median(Reducing of);
Node *reduce_nanmedian(Reducing of);

typedef struct Quantiles {
    Node *levels; /* of any shape; they are checked here */
    bool percent; /* the levels run to 100 */
    bool skip_nan;
    clv_quantile_method method;
    clv_dtype widest; /* the widest float that the device has */
} Quantiles;

/* The result has two axes: one over the levels, and one over the axes that are not reduced. */
Node *node_quantiles(Reducing of, const Quantiles *quantiles);

#endif
