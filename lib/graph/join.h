/* Joining, repeating and padding values. Axes are valid, and widths and counts not negative. */
#ifndef CLVIEW_GRAPH_JOIN_H
#define CLVIEW_GRAPH_JOIN_H

#include "graph/record.h"

/* Checks that the shapes and names agree. `count` is at least 1. */
Value value_concatenate(size_t count, const Value *values, int axis);

/* A view that shows a whole axis `times` times, or each of its elements. */
Value value_tile(Value value, int axis, int64_t times);
Value value_repeat(Value value, int axis, int64_t times);

/* Pads `value` to the shape `padded`, with its first element at `before`. The first repeats the
 * nearest element, so a padded axis must not be empty. The second uses `fill`, of rank 0. */
Value value_pad_edge(Value value, const int64_t *before, const Shape *padded);
Value value_pad_filled(Value value, const int64_t *before, const Shape *padded, Node *fill);

/* The indices that pad an axis of `length` > 0 by wrapping it around or by mirroring it. There are
 * `count` of them, and index 0 comes after the first `before`. */
Node *node_periodic_indices(int64_t length, int64_t before, int64_t count);
Node *node_mirrored_indices(int64_t length, int64_t before, int64_t count, bool repeat_edge);

#endif
