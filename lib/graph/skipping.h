/* Reductions that skip NaN. Their operands and results are as in graph/statistics.h. */
#ifndef CLVIEW_GRAPH_SKIPPING_H
#define CLVIEW_GRAPH_SKIPPING_H

#include "graph/statistics.h"

/* `node` with `filler` in place of each NaN. Passes NULL on. */
Node *node_nan_as(Node *node, double filler);

/* How many elements are not NaN. */
Node *reduce_count_numbers(Reducing of);

Node *reduce_nansum(Reducing of);
Node *reduce_nanprod(Reducing of);
Node *reduce_nanmean(Reducing of);
Node *reduce_nanvar(Reducing of);
Node *reduce_nanstd(Reducing of);
Node *reduce_nanmin(Reducing of);
Node *reduce_nanmax(Reducing of);
Node *reduce_nanargmin(Reducing of);
Node *reduce_nanargmax(Reducing of);

#endif
