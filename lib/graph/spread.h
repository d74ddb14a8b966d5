/* Distances from a mean, and their spread: the sum of their squares. Both stay accurate however
 * large the mean is. */
#ifndef CLVIEW_GRAPH_SPREAD_H
#define CLVIEW_GRAPH_SPREAD_H

#include "graph/node.h"

/* Each value less the mean over `axes`. The values are float32 or float64. */
Node *node_deviations(Node *values, AxisSet axes);

/* The sum over `axes` of the squares of those. The values may also be complex. */
Node *node_spread(Node *values, AxisSet axes);

#endif
