/* Joining, padding and repeating.
 *
 * Most of these are views underneath. They are returned as expressions, since NumPy's are copies
 * and a write to one must not reach the operand. */
#include "graph/join.h"

#include "api/call.h"
#include "api/check.h"
#include "api/take.h"
#include "graph/elementwise.h"
#include "graph/order.h"
#include "graph/sequence.h"
#include "graph/statistics.h"

#include <inttypes.h>

clv_array *clv_concatenate(size_t count, clv_array *const *arrays, int axis) {
    CALL(call);
    if (!call_begin(&call, count, arrays))
        return NULL;
    const Value *values =
        check_axis(axis, clv_rank(arrays[0]), &axis) ? NULL : handle_values(count, arrays);
    return call_return(&call, values ? value_concatenate(count, values, axis) : NO_VALUE);
}

static Value stacked(size_t count, Value *values, int axis) {
    if (!values)
        return NO_VALUE;
    const Shape *shape = value_shape(values[0]);
    if (check_axis(axis, shape->rank + 1, &axis))
        return NO_VALUE;
    Shape slab = shape_with_axis(shape, axis, 1);
    for (size_t k = 0; k < count; k++) {
        if (!shape_equal(value_shape(values[k]), shape))
            return error_value(CLV_ERR_SHAPE,
                               "shapes %s and %s can't be stacked, because they differ",
                               shape_text(shape).text, shape_text(value_shape(values[k])).text);
        values[k] = value_reshape(values[k], &slab);
    }
    return value_concatenate(count, values, axis);
}

clv_array *clv_stack(size_t count, clv_array *const *arrays, int axis) {
    CALL(call);
    if (!call_begin(&call, count, arrays))
        return NULL;
    return call_return(&call, stacked(count, handle_values(count, arrays), axis));
}

static clv_array *return_as_expression(Call *call, Value view) {
    return call_return(call, value_snapshot(view));
}

static clv_status check_count(int64_t count, const char *what) {
    if (count < 0)
        return error_unless_passed_on(true, CLV_ERR_ARGUMENT,
                                      "%s can't be negative, as %" PRId64 " is", what, count);
    if (count > MAX_ELEMENTS)
        return error_set(CLV_ERR_LIMIT, "%s of %" PRId64 " overflows the limit of 2^57", what,
                         count);
    return CLV_OK;
}

typedef struct Padding {
    int64_t before[MAX_AXES];
    Shape shape;
} Padding;

static clv_status check_padding(const Shape *from, int count, const int64_t *widths,
                                Padding *padding) {
    *padding = (Padding){.shape = *from};
    if (count != 1 && count != 2 && count != 2 * from->rank)
        return error_set(CLV_ERR_SHAPE, "padding shape %s takes 1, 2 or %d widths, not %d",
                         shape_text(from).text, 2 * from->rank, count);
    if (count > 0)
        TRY(check_pointer(widths, "the list of widths"));
    for (int k = 0; k < count; k++)
        TRY(check_count(widths[k], "a width"));
    for (int axis = 0; axis < from->rank; axis++) {
        padding->before[axis] = widths[2 * axis % count];
        padding->shape.dims[axis] += padding->before[axis] + widths[(2 * axis + 1) % count];
    }
    return shape_check(&padding->shape);
}

/* Pads with the array's own elements. */
static Value extended(Executor *executor, Value value, const Padding *padding, clv_pad_mode mode) {
    const Shape *from = value_shape(value);
    for (int axis = 0; axis < from->rank; axis++) {
        int64_t length = from->dims[axis];
        int64_t before = padding->before[axis];
        int64_t count = padding->shape.dims[axis];
        if (length == 0 && count > 0)
            return error_value(CLV_ERR_SHAPE, "axis %d is empty, so only a constant can pad it",
                               axis);
        if (count == length || mode == CLV_PAD_EDGE)
            continue;
        Node *indices = mode == CLV_PAD_WRAP ? node_periodic_indices(length, before, count)
                                             : node_mirrored_indices(length, before, count,
                                                                     mode == CLV_PAD_SYMMETRIC);
        value = value_take(executor, value, axis, indices, INDEX_VALID);
    }
    return mode == CLV_PAD_EDGE ? value_pad_edge(value, padding->before, &padding->shape) : value;
}

clv_array *clv_pad(clv_array *a, int count, const int64_t *widths, clv_pad_mode mode) {
    CALL(call);
    Padding padding;
    if (!call_begin_on(&call, a) || check_padding(handle_shape(a), count, widths, &padding))
        return NULL;
    if ((unsigned)mode > CLV_PAD_SYMMETRIC)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_pad_mode", (int)mode);
    if (mode != CLV_PAD_CONSTANT)
        return return_as_expression(&call,
                                    extended(call.executor, handle_value(a), &padding, mode));
    return call_return(
        &call, value_pad_filled(handle_value(a), padding.before, &padding.shape, node_integer(0)));
}

clv_array *clv_pad_with(clv_array *a, int count, const int64_t *widths, clv_array *value) {
    CALL(call);
    Padding padding;
    if (!call_begin(&call, CLV_ARRAYS(a, value)))
        return NULL;
    if (check_padding(handle_shape(a), count, widths, &padding))
        return call_return(&call, NO_VALUE);
    if (clv_rank(value) != 0)
        return call_return(&call,
                           error_value(CLV_ERR_SHAPE, "the padding value has shape %s, not ()",
                                       shape_text(handle_shape(value)).text));
    return call_return(&call, value_pad_filled(handle_value(a), padding.before, &padding.shape,
                                               handle_node(value)));
}

static Value tiled(Value value, int count, const int64_t *repeats) {
    Shape times;
    if (check_shape(count, repeats, &times))
        return NO_VALUE;
    Shape shape = *value_shape(value);
    while (shape.rank < count)
        shape = shape_with_axis(&shape, 0, 1);
    value = value_reshape(value, &shape);
    for (int k = 0; k < count; k++)
        value = value_tile(value, shape.rank - count + k, times.dims[k]);
    return value;
}

clv_array *clv_tile(clv_array *a, int count, const int64_t *repeats) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return return_as_expression(&call, tiled(handle_value(a), count, repeats));
}

clv_array *clv_repeat(clv_array *a, int axis, int64_t repeats) {
    CALL(call);
    if (!call_begin_along(&call, a, &axis) || check_count(repeats, "a count of repeats"))
        return NULL;
    return return_as_expression(&call, value_repeat(handle_value(a), axis, repeats));
}

/* For each place in the result, the index of its element: the first whose running total of repeats
 * exceeds that place. It waits for the total. */
static Node *repeated_indices(Executor *executor, Node *repeats, int64_t length) {
    Shape line = {1, {length}};
    int64_t greatest;
    if (read_greatest(executor, repeats, "counts of repeats", &greatest))
        return NULL;
    if (repeats->shape.rank > 1 ||
        (shape_count(&repeats->shape) != 1 && !shape_equal(&repeats->shape, &line)))
        return error_null(CLV_ERR_SHAPE, "repeats of shape %s do not broadcast to %s",
                          shape_text(&repeats->shape).text, shape_text(&line).text);
    if (length == 0)
        return node_counting(&line);
    if (greatest > INT64_MAX / length)
        return error_null(CLV_ERR_LIMIT, "the total of the repeats may overflow");
    Node *ends = node_running(node_filled(CLV_I64, &line, repeats), REDUCE_SUM, 0);
    Node *last = node_view(ends, move_at(&line, 0, length - 1));
    Shape all = {1, {0}};
    if (!last || exec_read(executor, last, &all.dims[0]) || shape_check(&all))
        return NULL;
    return node_search(ends, node_counting(&all), CLV_I64, true);
}

clv_array *clv_repeat_each(clv_array *a, int axis, clv_array *repeats) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, repeats)))
        return NULL;
    if (check_axis(axis, clv_rank(a), &axis))
        return call_return(&call, NO_VALUE);
    Node *indices = repeated_indices(call.executor, handle_node(repeats), clv_dim(a, axis));
    return return_as_expression(
        &call, value_take(call.executor, handle_value(a), axis, indices, INDEX_VALID));
}
