#include "graph/matrices.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "graph/tensor_products.h"
#include "view/movement.h"

Shape matrix_resized(const Node *node, int64_t rows, int64_t columns) {
    Shape shape = node->shape;
    shape.dims[shape.rank - 2] = rows;
    shape.dims[shape.rank - 1] = columns;
    return shape;
}

Node *matrix_transposed(Node *node) {
    if (!node)
        return NULL;
    int order[MAX_AXES], last = node->shape.rank - 1;
    for (int axis = 0; axis <= last; axis++)
        order[axis] = axis < last - 1 ? axis : 2 * last - 1 - axis;
    return node_permute(node, order);
}

Node *matrix_some_columns(Node *node, int64_t start, int64_t count) {
    return node ? node_view(node, move_slice(&node->shape, node->shape.rank - 1, start, count, 1))
                : NULL;
}

Node *matrix_adjoint(Node *node) {
    return node ? matrix_transposed(node_conjugate(node)) : NULL;
}

static Node *compare_row_with_column(Op op, const Shape *shape) {
    return node_binary(op, node_coordinate(shape, shape->rank - 2),
                       node_coordinate(shape, shape->rank - 1));
}

Node *matrix_identity(clv_dtype dtype, const Shape *shape) {
    return node_cast(compare_row_with_column(OP_EQUAL, shape), dtype);
}

Node *matrix_triangle(Node *node, Triangle triangle) {
    if (!node)
        return NULL;
    Op inside = triangle == TRIANGLE_LOWER ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
    return node_where(compare_row_with_column(inside, &node->shape), node, node_integer(0));
}
