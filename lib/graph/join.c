#include "graph/join.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/coded.h"
#include "graph/elementwise.h"
#include "graph/fieldwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

static clv_status joined_shape(size_t count, const Value *values, int axis, Shape *joined) {
    *joined = *value_shape(values[0]);
    for (size_t k = 1; k < count; k++) {
        const Shape *shape = value_shape(values[k]);
        Shape across = *shape;
        across.dims[axis] = joined->dims[axis];
        if (!shape_equal(&across, joined))
            return error_set(CLV_ERR_SHAPE, "shapes %s and %s can't be joined along axis %d; %s",
                             shape_text(value_shape(values[0])).text, shape_text(shape).text, axis,
                             shape->rank == joined->rank
                                 ? "their other axes must be equal"
                                 : "they need the same number of axes, so add one with "
                                   "clv_expand_dims(...), or use clv_column_stack(...)");
        joined->dims[axis] += shape->dims[axis];
        TRY(shape_check(joined));
    }
    return CLV_OK;
}

static Value join_arrays(size_t count, const Value *values, int axis, const Shape *shape) {
    Node **parts = pool_array(count, sizeof(Node *));
    const Map **places = pool_array(count, sizeof(Map *));
    if (!parts || !places)
        return NO_VALUE;
    const Layout *names = NULL;
    for (size_t k = 0; k < count; k++) {
        parts[k] = node_strong(values[k].node);
        if (!parts[k])
            return NO_VALUE;
        if (values[k].layout && axis < shape->rank - 1) {
            if (components_agree(names, values[k].layout))
                return NO_VALUE;
            names = values[k].layout;
        }
    }
    clv_dtype dtype = node_result_type(count, parts);
    int64_t corner[MAX_AXES] = {0};
    for (size_t k = 0; k < count; k++) {
        parts[k] = node_cast(values[k].node, dtype);
        places[k] = move_block(shape, corner, value_shape(values[k]));
        corner[axis] += value_shape(values[k])->dims[axis];
    }
    return value_labelled(node_from_parts(NODE_JOIN, dtype, shape, count, parts, places), names);
}

static Value join_records(size_t count, const Value *values, int axis, const Shape *shape) {
    const Layout *names = values[0].layout;
    Value *columns = pool_array(names->count, sizeof *columns);
    Value *parts = pool_array(count, sizeof *parts);
    TypeCode *codes = pool_array(names->count, sizeof *codes);
    if (!columns || !parts || !codes)
        return NO_VALUE;
    for (size_t index = 0; index < names->count; index++) {
        const char *name = names->fields[index].name;
        if (!codes_unite(name, count, values, &codes[index])) {
            for (size_t k = 0; k < count; k++)
                parts[k] = field_as(&codes[index], name, values[k],
                                    value_counterpart(values[k], names, index));
            columns[index] = value_concatenate(count, parts, axis);
        }
        if (value_failed(columns[index])) {
            error_in_field(names, index);
            return NO_VALUE;
        }
    }
    return value_columns(layout_of_columns(names, codes), shape, columns);
}

Value value_concatenate(size_t count, const Value *values, int axis) {
    size_t records = 0;
    for (size_t k = 0; k < count; k++) {
        if (value_failed(values[k]))
            return NO_VALUE;
        records += value_is_record(values[k]);
    }
    if (records != 0 && records != count)
        return error_value(CLV_ERR_TYPE, "a record can't be joined to an array without fields");
    Shape shape;
    if (joined_shape(count, values, axis, &shape))
        return NO_VALUE;
    return records ? join_records(count, values, axis, &shape)
                   : join_arrays(count, values, axis, &shape);
}

/* Broadcasts along a new axis at `place`, next to `axis`, and merges the two. */
static Value stretch(Value value, int axis, int place, int64_t times) {
    if (value_failed(value) || times == 1)
        return value;
    Shape merged = *value_shape(value);
    Shape single = shape_with_axis(&merged, place, 1);
    Shape spread = shape_with_axis(&merged, place, times);
    if (shape_check(&spread))
        return NO_VALUE;
    merged.dims[axis] *= times;
    return value_reshape(value_view(value, move_broadcast(&single, &spread)), &merged);
}

Value value_tile(Value value, int axis, int64_t times) {
    return stretch(value, axis, axis, times);
}

Value value_repeat(Value value, int axis, int64_t times) {
    return stretch(value, axis, axis + 1, times);
}

Value value_pad_edge(Value value, const int64_t *before, const Shape *padded) {
    for (int axis = 0; axis < padded->rank && !value_failed(value); axis++) {
        const Shape *shape = value_shape(value);
        if (shape->dims[axis] != padded->dims[axis])
            value = value_view(value, move_clamp(shape, axis, before[axis], padded->dims[axis]));
    }
    return value;
}

static Node *inside_padding(const Shape *shape, const int64_t *before, const Shape *padded) {
    Node *inside = node_weak(CLV_BOOL, (Scalar){.integer = 1});
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] == padded->dims[axis])
            continue;
        Node *place = node_coordinate(padded, axis);
        Node *start = node_weak_integer(before[axis]);
        Node *stop = node_weak_integer(before[axis] + shape->dims[axis]);
        inside = node_binary(OP_LOGICAL_AND, inside, node_binary(OP_GREATER_EQUAL, place, start));
        inside = node_binary(OP_LOGICAL_AND, inside, node_binary(OP_LESS, place, stop));
    }
    return inside;
}

/* The operands are where the array lies, the array, and what goes elsewhere. */
static Node *choose_or_fill(Node *const *operands, const void *unused) {
    (void)unused;
    return node_where(operands[0], operands[1], node_cast(operands[2], operands[1]->dtype));
}

/* An empty array has no edge to extend, so zeros of the padded shape stand in for it. */
static Node *zeros_for_empty(Node *const *operands, const void *padded) {
    const Shape *leading = padded;
    Shape shape = operands[0]->shape;
    for (int axis = 0; axis < leading->rank; axis++)
        shape.dims[axis] = leading->dims[axis];
    return shape_check(&shape) ? NULL : node_filled(operands[0]->dtype, &shape, node_integer(0));
}

Value value_pad_filled(Value value, const int64_t *before, const Shape *padded, Node *fill) {
    const Shape *shape = value_shape(value);
    Value spread = shape_count(shape) > 0 ? value_pad_edge(value, before, padded)
                                          : value_choose(zeros_for_empty, padded, 1, &value, 1);
    Value operands[] = {value_plain(inside_padding(shape, before, padded)), spread,
                        value_plain(fill)};
    return value_choose(choose_or_fill, NULL, COUNT_OF(operands), operands, 2);
}

Node *node_periodic_indices(int64_t length, int64_t before, int64_t count) {
    Node *places =
        node_binary(OP_SUBTRACT, node_counting(&(Shape){1, {count}}), node_weak_integer(before));
    return node_binary(OP_REMAINDER, places, node_weak_integer(length));
}

Node *node_mirrored_indices(int64_t length, int64_t before, int64_t count, bool repeat_edge) {
    int64_t period = repeat_edge ? 2 * length : int_max(2 * length - 2, 1);
    Node *phase = node_periodic_indices(period, before, count);
    Node *returning = node_binary(OP_SUBTRACT, node_weak_integer(period - repeat_edge), phase);
    return node_binary(OP_MINIMUM, phase, returning);
}
