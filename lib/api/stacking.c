/* NumPy's joins that choose their own axis, and first give small arrays the axes that they lack. */
#include "api/call.h"
#include "graph/join.h"

static Shape as_flat(const Shape *shape) {
    return (Shape){1, {shape_count(shape)}};
}

static Shape as_line(const Shape *shape) {
    return shape->rank < 1 ? as_flat(shape) : *shape;
}

static Shape as_rows(const Shape *shape) {
    return shape->rank < 2 ? (Shape){2, {1, shape_count(shape)}} : *shape;
}

static Shape as_columns(const Shape *shape) {
    return shape->rank < 2 ? (Shape){2, {shape_count(shape), 1}} : *shape;
}

static Shape as_layers(const Shape *shape) {
    Shape rows = as_rows(shape);
    return rows.rank < 3 ? shape_with_axis(&rows, 2, 1) : rows;
}

/* Joins along `axis`, or along the last if the reshaped arrays have no such axis. */
static clv_array *join_as(Shape (*reshape)(const Shape *), int axis, size_t count,
                          clv_array *const *arrays) {
    CALL(call);
    Value *values = call_begin(&call, count, arrays) ? handle_values(count, arrays) : NULL;
    if (!values)
        return NULL;
    int rank = reshape(value_shape(values[0])).rank;
    for (size_t k = 0; k < count; k++) {
        Shape shape = reshape(value_shape(values[k]));
        values[k] = value_reshape(values[k], &shape);
    }
    return call_return(&call, value_concatenate(count, values, axis < rank ? axis : rank - 1));
}

clv_array *clv_append(clv_array *a, clv_array *values) {
    return join_as(as_flat, 0, CLV_ARRAYS(a, values));
}

clv_array *clv_hstack(size_t count, clv_array *const *arrays) {
    return join_as(as_line, 1, count, arrays);
}

clv_array *clv_vstack(size_t count, clv_array *const *arrays) {
    return join_as(as_rows, 0, count, arrays);
}

clv_array *clv_dstack(size_t count, clv_array *const *arrays) {
    return join_as(as_layers, 2, count, arrays);
}

clv_array *clv_column_stack(size_t count, clv_array *const *arrays) {
    return join_as(as_columns, 1, count, arrays);
}
