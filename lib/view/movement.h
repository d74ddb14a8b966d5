/* A movement is one kind of view, such as a slice or a transpose, apart from any array. It is a map
 * from the view's coordinates to row-major positions in the operand's shape, `from`. Composing it
 * with an array's map gives the view of that array.
 *
 * Arguments are valid: axes and indices are in range and not negative, and the result has at most
 * MAX_AXES axes. */
#ifndef CLVIEW_VIEW_MOVEMENT_H
#define CLVIEW_VIEW_MOVEMENT_H

#include "view/map.h"

/* Any shape with as many elements: also adds and removes axes of length 1. */
const Map *move_reshape(const Shape *to);

const Map *move_slice(const Shape *from, int axis, int64_t start, int64_t count, int64_t step);
const Map *move_at(const Shape *from, int axis, int64_t index);

/* The block of shape `size` whose first element is at `corner`. */
const Map *move_block(const Shape *from, const int64_t *corner, const Shape *size);

/* The first element along each of `axes`, which stay, with length 1. */
const Map *move_first_along(const Shape *from, AxisSet axes);

/* Not a movement: each position's coordinate along `axis`. */
const Map *move_to_coordinate(const Shape *shape, int axis);

/* Fixes the coordinates along `axes` at their k-th combination, in row-major order. Those axes
 * stay, with length 1. */
const Map *move_to_slice(const Shape *from, AxisSet axes, int64_t k);

/* Axis k of the result is axis order[k]. */
const Map *move_permute(const Shape *from, const int *order);
const Map *move_broadcast(const Shape *from, const Shape *to);

/* Removes both axes and appends the diagonal. `offset` may be any number. */
const Map *move_diagonal(const Shape *from, int64_t offset, int axis1, int axis2);

/* Shortens `axis` by window - 1 and appends an axis of length `window`. */
const Map *move_windows(const Shape *from, int axis, int64_t window);

/* `shift` may be any number. */
const Map *move_roll(const Shape *from, int axis, int64_t shift);

/* Position i of `length` along the axis shows element clamp(i - before). The axis is not empty. */
const Map *move_clamp(const Shape *from, int axis, int64_t before, int64_t length);

typedef struct AxisIndex {
    int axis;
    Table *table;
    Shape shape; /* of the index array; broadcasts to the joint shape */
} AxisIndex;

/* NumPy's advanced indexing. The indexed axes are removed, and the axes of `joint` go in after
 * the first `place` of those that remain. */
const Map *move_gather(const Shape *from, int count, const AxisIndex *indices, const Shape *joint,
                       int place);

/* take_along_axis: `to` is the result's shape, to which the index array and the other axes of
 * `from` broadcast. */
const Map *move_gather_along(const Shape *from, const AxisIndex *index, const Shape *to);

#endif
