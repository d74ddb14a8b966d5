#include "graph/linalg.h"

#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/matrices.h"
#include "graph/product.h"
#include "graph/sequence.h"
#include "graph/statistics.h"

#include <math.h>

/* Where `a` is broadcast along the stack, those axes of `b` become more columns of its right-hand
 * side. So each matrix is factored once, and an error gives its position in `a` itself. */
Node *node_solve(NodeKind kind, Node *a, Node *b) {
    if (!a || !b)
        return NULL;
    Shape joint = matrix_resized(a, 1, 1);
    if (shape_broadcast(&joint, &b->shape, &joint) || shape_check(&joint))
        return NULL;
    int last = joint.rank - 1, missing = joint.rank - a->shape.rank;
    int order[MAX_AXES], back[MAX_AXES], placed = 0;
    int64_t width = 1;
    for (int joins = 0; joins < 2; joins++)
        for (int axis = 0; axis <= last; axis++) {
            bool repeats =
                axis < last - 1 && (axis < missing || a->shape.dims[axis - missing] == 1);
            if ((repeats || axis == last) != joins)
                continue;
            width *= joins ? joint.dims[axis] : 1;
            back[axis] = placed;
            order[placed++] = axis;
        }
    Node *sides = node_permute(node_broadcast(b, &joint), order);
    Shape shape = matrix_resized(a, matrix_rows(a), width);
    Node *x = node_new(kind, a->dtype, &shape, 2, (Node *[]){a, node_reshape(sides, &shape)});
    return x ? node_permute(node_reshape(x, &sides->shape), back) : NULL;
}

Node *node_inverse(NodeKind kind, Node *a) {
    return a ? node_new(kind, a->dtype, &a->shape, 1, &a) : NULL;
}

static Node *determinant_node(NodeKind kind, Node *a) {
    Shape shape = matrix_resized(a, 1, kind == NODE_DET ? 1 : 2);
    /* A matrix of no elements has the determinant 1, and so the logarithm 0. */
    if (matrix_rows(a) == 0)
        return matrix_identity(a->dtype, &shape);
    return node_new(kind, a->dtype, &shape, 1, &a);
}

Node *node_det(Node *a) {
    if (!a)
        return NULL;
    Shape stack = matrix_stack(a);
    return node_reshape(determinant_node(NODE_DET, a), &stack);
}

void node_slogdet(Node *a, Node **sign, Node **logarithm) {
    Shape stack = matrix_stack(a);
    Node *both = determinant_node(NODE_SLOGDET, a);
    *sign = node_reshape(matrix_some_columns(both, 0, 1), &stack);
    *logarithm = node_reshape(matrix_some_columns(both, 1, 1), &stack);
    if (node_is_complex(a))
        *logarithm = node_unary(OP_REAL, *logarithm);
}

Node *node_cholesky(Node *a) {
    return a ? node_new(NODE_CHOLESKY, a->dtype, &a->shape, 1, &a) : NULL;
}

void node_qr(Node *a, clv_qr_mode mode, Node **q, Node **r) {
    int64_t rows = matrix_rows(a), columns = matrix_columns(a), q_rows = q ? rows : 0;
    int64_t inner = mode == CLV_QR_COMPLETE ? rows : int_min(rows, columns);
    Shape shape = matrix_resized(a, inner, q_rows + columns);
    Node *both = NULL;
    if (shape_check(&shape) == CLV_OK)
        both = shape_count(&a->shape) ? node_new(NODE_QR, a->dtype, &shape, 1, &a)
                                      : matrix_identity(a->dtype, &shape);
    *r = matrix_some_columns(both, q_rows, columns);
    if (q)
        *q = matrix_transposed(matrix_some_columns(both, 0, rows));
}

/* By squaring, from the lowest bit of the exponent up. */
Node *node_matrix_power(Node *a, int64_t exponent) {
    if (a && exponent == 0)
        return matrix_identity(a->dtype, &a->shape);
    uint64_t bits = exponent < 0 ? 0 - (uint64_t)exponent : (uint64_t)exponent;
    Node *square = exponent < 0 ? node_inverse(NODE_SOLVE, a) : node_snapshot(a);
    for (; square && bits % 2 == 0; bits /= 2)
        square = node_matmul(square, square);
    Node *power = square;
    while (power && (bits /= 2)) {
        square = node_matmul(square, square);
        power = bits % 2 ? node_matmul(power, square) : power;
    }
    return power;
}

Node *node_matrix_norm(Node *a, int row_axis, int column_axis, clv_matrix_norm_kind kind) {
    AxisSet down = 1U << row_axis, across = 1U << column_axis;
    if (!(a = node_snapshot(a)))
        return NULL;
    if (kind == CLV_NORM_FROBENIUS)
        return reduce_norm((Reducing){a, down | across, 2});
    bool of_columns = kind == CLV_NORM_MAX_COLUMN || kind == CLV_NORM_MIN_COLUMN;
    bool greatest = kind == CLV_NORM_MAX_COLUMN || kind == CLV_NORM_MAX_ROW;
    Node *sums = reduce_norm((Reducing){a, of_columns ? down : across, 1});
    if (!sums)
        return NULL;
    return reduce_norm(
        (Reducing){sums, of_columns ? across : down, greatest ? INFINITY : -INFINITY});
}
