/* Orders other than one plain sort, composed of sorts and picks. Each passes NULL on. */
#ifndef CLVIEW_GRAPH_RANKING_H
#define CLVIEW_GRAPH_RANKING_H

#include "graph/node.h"

/* The int64 positions of the `count` largest or smallest elements of each line, the most extreme
 * first. Equal elements keep their order, and NaN comes last. The lines have that many. */
Node *node_top_positions(Node *node, int64_t count, int axis, bool largest);

/* The positions that sort by the last key, then by the one before it, and so on. There is at least
 * one key, and all have one shape. */
Node *node_lexsort(size_t count, Node *const *keys, int axis);

#endif
