/* Rearranging the lines of an array: the runs of elements along one axis. Each passes NULL on. */
#ifndef CLVIEW_GRAPH_LINES_H
#define CLVIEW_GRAPH_LINES_H

#include "graph/node.h"

/* All elements as a vector. It is a strong expression, never a stored node. */
Node *node_as_line(Node *node);

/* The elements as (outer, length, inner), where the middle axis runs over `axes`, and the other two
 * over the rest, in their order. */
Node *node_as_lines(Node *node, AxisSet axes);

/* `count` neighbouring elements of each line, from `start`. */
Node *node_section(Node *node, int axis, int64_t start, int64_t count);

/* Each line from its end. */
Node *node_backwards(Node *node, int axis);

/* Each line of `a`, followed by that of `b`. */
Node *node_followed_by(Node *a, Node *b, int axis);

/* take_along_axis that computes nothing until it is asked for. The integer `positions` lie within
 * the axis, and broadcast along the others. `distinct` says that no line has one twice. */
Node *node_pick(Node *node, Node *positions, int axis, bool distinct);

/* The reverse of `pick`, a NODE_PICK: zeros of the shape that it read, with `terms` added where it
 * read them. They are bools, float32 or float64, and broadcast to its shape. */
Node *node_deposit(Node *terms, const Node *pick);

#endif
