/* Grids of coordinates, and the coordinates of flat positions. */
#include "api/check.h"
#include "api/outputs.h"
#include "api/take.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/sequence.h"

#include <inttypes.h>

static int grid_axis(size_t k, size_t count, clv_grid_indexing indexing) {
    return (int)(indexing == CLV_GRID_XY && count > 1 && k < 2 ? 1 - k : k);
}

static Value *spread_over_grid(size_t count, Value *values, clv_grid_indexing indexing,
                               bool sparse) {
    if (!values || check_rank((int64_t)count))
        return NULL;
    if ((unsigned)indexing > CLV_GRID_IJ)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_grid_indexing", (int)indexing);
    Shape grid = {.rank = (int)count};
    for (size_t k = 0; k < count; k++)
        grid.dims[grid_axis(k, count, indexing)] = shape_count(value_shape(values[k]));
    if (!sparse && shape_check(&grid))
        return NULL;
    for (size_t k = 0; k < count; k++) {
        Shape line = shape_with_unit_axes(&grid, ~(1U << grid_axis(k, count, indexing)));
        Value vector =
            value_is_record(values[k]) ? values[k] : value_plain(node_strong(values[k].node));
        values[k] =
            value_snapshot(value_view(vector, move_broadcast(&line, sparse ? &line : &grid)));
    }
    return values;
}

clv_status clv_meshgrid(size_t count, clv_array *const *vectors, clv_grid_indexing indexing,
                        bool sparse, clv_array **grids) {
    if (count == 0)
        return CLV_OK;
    CALL(call);
    Value *values = call_begin(&call, count, vectors) ? handle_values(count, vectors) : NULL;
    return call_return_views(&call, count, spread_over_grid(count, values, indexing, sparse),
                             grids);
}

/* Nodes of one `shape` and type, along a new first axis. */
static Node *stack_rows(int count, Node *const *rows, const Shape *shape, clv_dtype dtype) {
    Shape all = shape_with_axis(shape, 0, count);
    Shape one = shape_with_axis(shape, 0, 1);
    if (check_rank(all.rank) || shape_check(&all))
        return NULL;
    if (count == 0)
        return node_filled(dtype, &all, node_integer(0));
    Value parts[MAX_AXES];
    for (int k = 0; k < count; k++)
        parts[k] = value_plain(node_reshape(node_cast(rows[k], dtype), &one));
    return value_concatenate((size_t)count, parts, 0).node;
}

clv_array *clv_indices(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims) {
    CALL(call);
    Shape shape;
    if (!call_begin_in(&call, ctx, 0, NULL) || check_dtype(dtype) ||
        check_shape(rank, dims, &shape))
        return NULL;
    Node *rows[MAX_AXES] = {0};
    for (int axis = 0; axis < rank; axis++)
        rows[axis] = node_coordinate(&shape, axis);
    return call_return_node(&call, stack_rows(rank, rows, &shape, dtype));
}

/* The same positions as int64, once each is known to lie below `count`. */
static Node *checked_positions(Executor *executor, Node *positions, int64_t count) {
    /* A negative index would count from the end, and as an unsigned one it is too great. */
    if (positions && dtype_is_integer(positions->dtype))
        positions = node_cast(node_strong(positions), CLV_U64);
    Value all = value_plain(node_counting(&(Shape){1, {count}}));
    Node *checked = value_take(executor, all, 0, positions, INDEX_CHECK).node;
    if (!checked && error_status() == CLV_ERR_INDEX)
        error_set(CLV_ERR_INDEX,
                  "a position to unravel is negative, or not below the size %" PRId64, count);
    return checked;
}

clv_array *clv_unravel_index(clv_array *positions, int rank, const int64_t *dims) {
    CALL(call);
    Shape shape;
    if (!call_begin_on(&call, positions) || check_shape(rank, dims, &shape))
        return NULL;
    Node *rest = checked_positions(call.executor, handle_node(positions), shape_count(&shape));
    if (!rest)
        return NULL;
    Node *rows[MAX_AXES] = {0};
    for (int axis = rank - 1; axis >= 0; axis--) {
        Node *length = node_weak_integer(shape.dims[axis]);
        rows[axis] = axis > 0 ? node_binary(OP_REMAINDER, rest, length) : rest;
        rest = node_binary(OP_FLOOR_DIVIDE, rest, length);
    }
    return call_return_node(&call, stack_rows(rank, rows, handle_shape(positions), CLV_I64));
}
