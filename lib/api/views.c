/* Views that need no index array. Each function checks its arguments and builds one movement: a map
 * from the view's coordinates to positions in the array. */
#include "api/call.h"
#include "api/check.h"
#include "view/movement.h"

#include <inttypes.h>

/* Starts a call on `a`, and gives its shape, or NULL. */
static const Shape *begin(Call *call, clv_array *a) {
    return call_begin_on(call, a) ? handle_shape(a) : NULL;
}

/* The same for a call along one axis, which comes back counted from the start. */
static const Shape *begin_along(Call *call, clv_array *a, int *axis) {
    return call_begin_along(call, a, axis) ? handle_shape(a) : NULL;
}

/* A NULL movement stands for a failed check. */
static clv_array *finish(Call *call, const clv_array *a, const Map *movement) {
    return call_return_view(call, value_view(handle_value(a), movement));
}

clv_array *clv_slice(clv_array *a, int axis, int64_t start, int64_t stop, int64_t step) {
    CALL(call);
    Slice slice;
    const Shape *from = begin_along(&call, a, &axis);
    if (!from)
        return NULL;
    if (check_slice(start, stop, step, from->dims[axis], &slice))
        return finish(&call, a, NULL);
    return finish(&call, a, move_slice(from, axis, slice.start, slice.count, slice.step));
}

clv_array *clv_at(clv_array *a, int axis, int64_t index) {
    CALL(call);
    const Shape *from = begin_along(&call, a, &axis);
    if (!from)
        return NULL;
    bool refused = check_index(index, axis, from->dims[axis], &index);
    return finish(&call, a, refused ? NULL : move_at(from, axis, index));
}

static const Map *expanded(const Shape *from, int axis) {
    if (check_axis(axis, from->rank + 1, &axis))
        return NULL;
    Shape shape = shape_with_axis(from, axis, 1);
    return move_reshape(&shape);
}

clv_array *clv_expand_dims(clv_array *a, int axis) {
    CALL(call);
    const Shape *from = begin(&call, a);
    return from ? finish(&call, a, expanded(from, axis)) : NULL;
}

static const Map *squeezed(const Shape *from, int count, const int64_t *axes) {
    AxisSet removed;
    if (check_axes(count, axes, from->rank, &removed))
        return NULL;
    for (int axis = 0; axis < from->rank; axis++) {
        if (!axes_have(removed, axis) || from->dims[axis] == 1)
            continue;
        if (axes)
            return error_null(CLV_ERR_SHAPE,
                              "can't squeeze axis %d of shape %s: its length is not 1", axis,
                              shape_text(from).text);
        removed &= ~(1U << axis);
    }
    Shape shape = shape_without_axes(from, removed);
    return move_reshape(&shape);
}

clv_array *clv_squeeze(clv_array *a, int count, const int64_t *axes) {
    CALL(call);
    const Shape *from = begin(&call, a);
    return from ? finish(&call, a, squeezed(from, count, axes)) : NULL;
}

static const Map *permuted(const Shape *from, int rank, const int64_t *axes) {
    if (rank != from->rank) {
        error_unless_passed_on(rank < 0, CLV_ERR_SHAPE, "%d axes can't permute shape %s", rank,
                               shape_text(from).text);
        return NULL;
    }
    AxisSet listed;
    if (check_axes(rank, axes, rank, &listed))
        return NULL;
    int order[MAX_AXES];
    for (int k = 0; k < rank; k++)
        order[k] = (int)(axes[k] < 0 ? axes[k] + rank : axes[k]);
    return move_permute(from, order);
}

clv_array *clv_permute(clv_array *a, int rank, const int64_t *axes) {
    CALL(call);
    const Shape *from = begin(&call, a);
    return from ? finish(&call, a, permuted(from, rank, axes)) : NULL;
}

clv_array *clv_transpose(clv_array *a) {
    CALL(call);
    const Shape *from = begin(&call, a);
    if (!from)
        return NULL;
    int rank = from->rank;
    int64_t order[CLV_MAX_RANK] = {0};
    for (int k = 0; k < rank; k++)
        order[k] = rank - 1 - k;
    return finish(&call, a, permuted(from, rank, order));
}

static bool begin_along_two(Call *call, clv_array *a, int *first, int *second) {
    return call_begin_along(call, a, first) && !check_axis(*second, handle_shape(a)->rank, second);
}

clv_array *clv_swapaxes(clv_array *a, int axis1, int axis2) {
    CALL(call);
    if (!begin_along_two(&call, a, &axis1, &axis2))
        return NULL;
    int64_t order[CLV_MAX_RANK];
    for (int k = 0; k < CLV_MAX_RANK; k++)
        order[k] = k;
    order[axis1] = axis2;
    order[axis2] = axis1;
    return clv_permute(a, clv_rank(a), order);
}

clv_array *clv_matrix_transpose(clv_array *a) {
    return clv_swapaxes(a, -1, -2);
}

clv_array *clv_moveaxis(clv_array *a, int source, int destination) {
    CALL(call);
    if (!begin_along_two(&call, a, &source, &destination))
        return NULL;
    int64_t order[CLV_MAX_RANK];
    for (int k = 0; k < CLV_MAX_RANK; k++) {
        int other = k - (k > destination);
        order[k] = k == destination ? source : other + (other >= source);
    }
    return clv_permute(a, clv_rank(a), order);
}

static const Map *flipped(const Shape *from, int count, const int64_t *axes) {
    AxisSet reversed;
    if (check_axes(count, axes, from->rank, &reversed))
        return NULL;
    int64_t base = 0;
    int64_t strides[MAX_AXES];
    shape_strides(from, strides);
    for (int axis = 0; axis < from->rank; axis++)
        if (axes_have(reversed, axis)) {
            base += (from->dims[axis] - 1) * strides[axis];
            strides[axis] = -strides[axis];
        }
    return map_strided(from, base, strides);
}

clv_array *clv_flip(clv_array *a, int count, const int64_t *axes) {
    CALL(call);
    const Shape *from = begin(&call, a);
    return from ? finish(&call, a, flipped(from, count, axes)) : NULL;
}

clv_array *clv_roll(clv_array *a, int axis, int64_t shift) {
    CALL(call);
    const Shape *from = begin_along(&call, a, &axis);
    return from ? finish(&call, a, move_roll(from, axis, shift)) : NULL;
}

clv_array *clv_diagonal(clv_array *a, int64_t offset, int axis1, int axis2) {
    CALL(call);
    if (!begin_along_two(&call, a, &axis1, &axis2))
        return NULL;
    if (axis1 == axis2)
        return error_null(CLV_ERR_SHAPE, "a diagonal needs two axes, but axis %d is given twice",
                          axis1);
    return finish(&call, a, move_diagonal(handle_shape(a), offset, axis1, axis2));
}

static const Map *reshaped(const Shape *from, int rank, const int64_t *dims) {
    Shape asked;
    if (check_list(rank, dims, &asked))
        return NULL;
    Shape to = asked;
    int unknown = -1;
    for (int axis = 0; axis < rank; axis++)
        if (to.dims[axis] == -1) {
            if (unknown >= 0) {
                error_unless_passed_on(true, CLV_ERR_SHAPE,
                                       "shape %s has more than one unknown length",
                                       shape_text(&asked).text);
                return NULL;
            }
            unknown = axis;
            to.dims[axis] = 1;
        }
    if (shape_check(&to))
        return NULL;
    int64_t known = shape_count(&to);
    if (unknown >= 0 && known > 0)
        to.dims[unknown] = shape_count(from) / known;
    if (shape_count(&to) != shape_count(from) || (unknown >= 0 && known == 0))
        return error_null(CLV_ERR_SHAPE, "shape %s can't be reshaped to %s", shape_text(from).text,
                          shape_text(&asked).text);
    return move_reshape(&to);
}

clv_array *clv_reshape(clv_array *a, int rank, const int64_t *dims) {
    CALL(call);
    const Shape *from = begin(&call, a);
    return from ? finish(&call, a, reshaped(from, rank, dims)) : NULL;
}

clv_array *clv_ravel(clv_array *a) {
    return clv_reshape(a, CLV_DIMS(-1));
}

static const Map *broadcast(const Shape *from, int rank, const int64_t *dims) {
    Shape to;
    Shape joint;
    if (check_shape(rank, dims, &to))
        return NULL;
    if (shape_broadcast(from, &to, &joint) || !shape_equal(&joint, &to))
        return error_null(CLV_ERR_SHAPE, "shape %s does not broadcast to %s", shape_text(from).text,
                          shape_text(&to).text);
    return move_broadcast(from, &to);
}

clv_array *clv_broadcast_to(clv_array *a, int rank, const int64_t *dims) {
    CALL(call);
    const Shape *from = begin(&call, a);
    return from ? finish(&call, a, broadcast(from, rank, dims)) : NULL;
}

static const Map *windows(const Shape *from, int axis, int64_t length) {
    if (length < 0 || length > from->dims[axis]) {
        error_unless_passed_on(length < 0, CLV_ERR_SHAPE,
                               "a window of %" PRId64 " does not fit axis %d of shape %s", length,
                               axis, shape_text(from).text);
        return NULL;
    }
    Shape shape = shape_with_axis(from, from->rank, length);
    shape.dims[axis] -= length - 1;
    return shape_check(&shape) ? NULL : move_windows(from, axis, length);
}

clv_array *clv_sliding_window(clv_array *a, int axis, int64_t length) {
    CALL(call);
    const Shape *from = begin_along(&call, a, &axis);
    return from ? finish(&call, a, windows(from, axis, length)) : NULL;
}
