/* The triangles, diagonals and traces of matrices. */
#include "api/call.h"
#include "api/check.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/sequence.h"

/* `node` where the number of its diagonal compares with `offset` by `op`, and zeros elsewhere. */
static Node *keep_diagonals(Node *node, const Shape *matrix, Op op, int64_t offset) {
    offset = int_max(int_min(offset, matrix->dims[1]), -matrix->dims[0]);
    Node *diagonal =
        node_binary(OP_SUBTRACT, node_coordinate(matrix, 1), node_coordinate(matrix, 0));
    return node_where(node_binary(op, diagonal, node_weak_integer(offset)), node,
                      node ? node_literal(node->dtype, 0) : NULL);
}

static clv_array *triangle(clv_array *a, Op op, int64_t offset) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    const Shape *shape = handle_shape(a);
    if (shape->rank == 0)
        return error_null(CLV_ERR_SHAPE, "a 0-d array has no triangle");
    /* As in NumPy, a vector is every row of a square matrix. */
    Shape matrix = {2, {shape->dims[int_max(shape->rank - 2, 0)], shape->dims[shape->rank - 1]}};
    if (shape_check(&matrix))
        return NULL;
    return call_return_node(&call, keep_diagonals(handle_node(a), &matrix, op, offset));
}

clv_array *clv_tril(clv_array *a, int64_t offset) {
    return triangle(a, OP_LESS_EQUAL, offset);
}

clv_array *clv_triu(clv_array *a, int64_t offset) {
    return triangle(a, OP_GREATER_EQUAL, offset);
}

/* Above the main diagonal an element's row is its place in the vector, and below it, its column. */
static Node *diagonal_matrix(Node *vector, int64_t offset) {
    if (!vector)
        return NULL;
    int64_t side =
        vector->shape.dims[0] + int_abs(int_min(int_max(offset, -MAX_ELEMENTS), MAX_ELEMENTS));
    Shape matrix = {2, {side, side}};
    if (shape_check(&matrix))
        return NULL;
    if (vector->shape.dims[0] == 0)
        return node_filled(vector->dtype, &matrix, node_integer(0));
    Node *line = value_pad_edge(value_plain(vector), (int64_t[]){0}, &(Shape){1, {side}}).node;
    if (offset > 0)
        line = node_reshape(line, &(Shape){2, {side, 1}});
    return keep_diagonals(line, &matrix, OP_EQUAL, offset);
}

clv_array *clv_diag(clv_array *a, int64_t offset) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    if (clv_rank(a) == 2)
        return clv_diagonal(a, offset, 0, 1);
    if (clv_rank(a) != 1)
        return error_null(CLV_ERR_SHAPE, "diag takes a vector or a matrix, not shape %s",
                          shape_text(handle_shape(a)).text);
    return call_return_node(&call, diagonal_matrix(handle_node(a), offset));
}

clv_array *clv_trace(clv_array *a, int64_t offset, int axis1, int axis2) {
    clv_scope scope = clv_scope_begin(clv_context_of(a));
    return clv_scope_return(
        scope, clv_sum_axes(clv_diagonal(a, offset, axis1, axis2), CLV_DIMS(-1), false));
}
