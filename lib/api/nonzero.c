/* The positions of the elements that are not zero. Each call waits for their count. */
#include "api/call.h"
#include "api/statement.h"
#include "exec/indices.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

/* Row k of the result holds the coordinates along axis k. */
static Value coordinates_of(Executor *executor, const Table *table, const Shape *shape) {
    Shape line = {1, {table->count}};
    Shape all = {2, {shape->rank, table->count}};
    Node *positions =
        node_stored(table->values, map_dense(&line, 0, dtypes[table->dtype].size), table->dtype);
    Node *result = exec_allocate(executor, CLV_I64, &all);
    int64_t strides[MAX_AXES];
    shape_strides(shape, strides);
    for (int axis = 0; result && table->count > 0 && axis < shape->rank; axis++) {
        Node *lines = node_binary(OP_FLOOR_DIVIDE, node_cast(positions, CLV_I64),
                                  node_weak_integer(strides[axis]));
        Node *row = node_binary(OP_REMAINDER, lines, node_weak_integer(shape->dims[axis]));
        if (assign_value(executor, value_plain(node_view(result, move_at(&all, 0, axis))),
                         value_plain(row)))
            return NO_VALUE;
    }
    return value_plain(result);
}

clv_array *clv_nonzero(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    if (clv_rank(a) == 0)
        return call_return(&call, error_value(CLV_ERR_SHAPE, "a 0-d array has no coordinates"));
    Node *mask = node_cast(handle_node(a), CLV_BOOL);
    if (clv_rank(a) == 1) {
        Node *list = exec_list_mask(call.executor, mask, CLV_I64);
        Node *row = list ? node_reshape(list, &(Shape){2, {1, list->shape.dims[0]}}) : NULL;
        return call_return(&call, value_plain(row));
    }
    const Table *table = mask ? exec_capture_mask(call.executor, mask) : NULL;
    return call_return(&call,
                       table ? coordinates_of(call.executor, table, &mask->shape) : NO_VALUE);
}

clv_array *clv_argwhere(clv_array *a) {
    clv_scope scope = clv_scope_begin(clv_context_of(a));
    int rank = clv_rank(a);
    clv_array *coordinates = clv_nonzero(rank == 0 ? clv_ravel(a) : a);
    return clv_scope_return(scope, clv_transpose(clv_slice(coordinates, 0, 0, rank, 1)));
}

clv_array *clv_flatnonzero(clv_array *a) {
    clv_scope scope = clv_scope_begin(clv_context_of(a));
    return clv_scope_return(scope, clv_at(clv_nonzero(clv_ravel(a)), 0, 0));
}
