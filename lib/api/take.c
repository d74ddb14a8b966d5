#include "api/take.h"

#include "api/call.h"
#include "api/check.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"

static clv_status check_integers(const Node *node, const char *what) {
    if (!node)
        return error_status();
    if (!dtype_is_integer(node->dtype))
        return error_set(CLV_ERR_TYPE,
                         "%s must be integers, not %s; convert them with clv_astype(...)", what,
                         dtypes[node->dtype].name);
    return CLV_OK;
}

AxisIndex capture_axis(Executor *executor, const Shape *shape, int axis, Node *indices,
                       IndexMode mode) {
    AxisIndex index = {.axis = axis};
    indices = node_strong(indices);
    if (check_integers(indices, "indices"))
        return index;
    index.shape = indices->shape;
    if (shape->dims[axis] == 0 && shape_count(&index.shape) > 0 && !index_mode_checks(mode))
        error_set(CLV_ERR_INDEX, "no index fits axis %d, which has length 0", axis);
    else
        index.table = exec_capture_indices(executor, indices, shape->dims[axis], mode);
    return index;
}

const Map *checked_gather(const Shape *from, int count, const AxisIndex *indices,
                          const Shape *joint, int place) {
    AxisSet indexed = 0;
    for (int k = 0; k < count; k++)
        indexed |= 1U << indices[k].axis;
    Shape result = shape_without_axes(from, indexed);
    if (check_rank(result.rank + joint->rank))
        return NULL;
    for (int axis = 0; axis < joint->rank; axis++)
        result = shape_with_axis(&result, place + axis, joint->dims[axis]);
    return shape_check(&result) ? NULL : move_gather(from, count, indices, joint, place);
}

Value value_take(Executor *executor, Value value, int axis, Node *indices, IndexMode mode) {
    if (value_failed(value))
        return NO_VALUE;
    const Shape *from = value_shape(value);
    AxisIndex index = capture_axis(executor, from, axis, indices, mode);
    return index.table ? value_view(value, checked_gather(from, 1, &index, &index.shape, axis))
                       : NO_VALUE;
}

static Value value_take_along(Executor *executor, Value value, int axis, Node *indices,
                              IndexMode mode) {
    if (value_failed(value) || !indices)
        return NO_VALUE;
    const Shape *from = value_shape(value);
    Shape to = *from;
    to.dims[axis] = 1;
    if (indices->shape.rank != from->rank || shape_broadcast(&to, &indices->shape, &to))
        return error_value(CLV_ERR_SHAPE,
                           "indices of shape %s can't pick along axis %d of shape %s",
                           shape_text(&indices->shape).text, axis, shape_text(from).text);
    AxisIndex index = capture_axis(executor, from, axis, indices, mode);
    return value_view(value, move_gather_along(from, &index, &to));
}

clv_status read_greatest(Executor *executor, Node *integers, const char *what, int64_t *greatest) {
    *greatest = -1;
    TRY(check_integers(integers, what));
    if (shape_count(&integers->shape) == 0)
        return CLV_OK;
    /* As unsigned numbers the negative ones are the greatest, so one pass finds both. */
    Node *all = node_cast(node_strong(integers), CLV_U64);
    all = node_reshape(all, &(Shape){1, {shape_count(&integers->shape)}});
    Node *peak = node_reduce(all, REDUCE_MAX, 1);
    TRY(peak ? exec_read(executor, peak, greatest) : error_status());
    if (*greatest < 0 && dtypes[integers->dtype].kind == KIND_SIGNED)
        return error_set(CLV_ERR_ARGUMENT, "%s can't be negative, as %lld is", what,
                         (long long)*greatest);
    if (*greatest < 0 || *greatest >= MAX_ELEMENTS)
        return error_set(CLV_ERR_LIMIT, "%s overflow the limit of 2^57 elements", what);
    return CLV_OK;
}

typedef Value (*Taker)(Executor *executor, Value value, int axis, Node *indices, IndexMode mode);

static clv_array *take_with(Taker take, clv_array *a, int axis, clv_array *indices,
                            IndexMode mode) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, indices)))
        return NULL;
    if (check_axis(axis, clv_rank(a), &axis))
        return call_return(&call, NO_VALUE);
    return call_return_view(&call,
                            take(call.executor, handle_value(a), axis, handle_node(indices), mode));
}

clv_array *clv_take(clv_array *a, int axis, clv_array *indices) {
    return take_with(value_take, a, axis, indices, INDEX_CHECK);
}

clv_array *clv_take_mode(clv_array *a, int axis, clv_array *indices, clv_index_mode mode) {
    static const IndexMode modes[] = {[CLV_INDEX_CHECK] = INDEX_CHECK,
                                      [CLV_INDEX_WRAP] = INDEX_WRAP,
                                      [CLV_INDEX_CLIP] = INDEX_CLIP};
    if ((unsigned)mode > CLV_INDEX_CLIP)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_index_mode", (int)mode);
    return take_with(value_take, a, axis, indices, modes[mode]);
}

clv_array *clv_take_along_axis(clv_array *a, int axis, clv_array *indices) {
    return take_with(value_take_along, a, axis, indices, INDEX_CHECK);
}
