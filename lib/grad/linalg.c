/* Each rule is made of the same kinds of node, so it has a derivative in turn. An element that the
 * forward step does not read receives 0. */
#include "grad/linalg.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/linalg.h"
#include "graph/matrices.h"
#include "graph/product.h"

static Node *through_solve(Node *x, size_t index, Node *cotangent) {
    bool lower = x->kind == NODE_SOLVE_LOWER, whole = x->kind == NODE_SOLVE;
    NodeKind transposed = whole ? NODE_SOLVE : lower ? NODE_SOLVE_UPPER : NODE_SOLVE_LOWER;
    /* An inverse is at hand, and needs no second factoring. */
    Node *by_sides = x->input_count == 1
                         ? node_matmul(matrix_adjoint(x), cotangent)
                         : node_solve(transposed, matrix_adjoint(x->inputs[0]), cotangent);
    if (index == 1)
        return by_sides;
    Node *by_matrix = node_unary(OP_NEGATIVE, node_matmul(by_sides, matrix_adjoint(x)));
    return whole ? by_matrix : matrix_triangle(by_matrix, lower ? TRIANGLE_LOWER : TRIANGLE_UPPER);
}

/* The sign of a complex determinant turns with the imaginary part of its logarithm. */
static Node *by_logarithm_of_parts(Node *node, Node *cotangent) {
    Node *by_size = matrix_some_columns(cotangent, 1, 1);
    if (!node_is_complex(node))
        return by_size;
    Node *turn = node_binary(OP_MULTIPLY, matrix_some_columns(cotangent, 0, 1),
                             node_conjugate(matrix_some_columns(node, 0, 1)));
    return node_binary(OP_FROM_PARTS, by_size, node_unary(OP_IMAG, turn));
}

static Node *through_determinant(Node *node, Node *cotangent) {
    Node *by_logarithm = node->kind == NODE_DET
                             ? node_binary(OP_MULTIPLY, cotangent, node_conjugate(node))
                             : by_logarithm_of_parts(node, cotangent);
    return node_binary(OP_MULTIPLY, by_logarithm,
                       matrix_adjoint(node_inverse(NODE_SOLVE, node->inputs[0])));
}

/* The lower triangle, with half of the diagonal. */
static Node *lower_half(Node *square) {
    if (!square)
        return NULL;
    return node_where(matrix_identity(CLV_BOOL, &square->shape),
                      node_binary(OP_MULTIPLY, square, node_real(0.5)),
                      matrix_triangle(square, TRIANGLE_LOWER));
}

static Node *plus_adjoint(Node *square) {
    return node_binary(OP_ADD, square, matrix_adjoint(square));
}

/* x @ the adjoint of inv(upper) */
static Node *over_adjoint(Node *x, Node *upper) {
    return matrix_adjoint(node_solve(NODE_SOLVE_UPPER, upper, matrix_adjoint(x)));
}

static Node *through_cholesky(Node *lower, Node *cotangent) {
    Node *upper = matrix_adjoint(lower);
    Node *inner = lower_half(node_matmul(upper, matrix_triangle(cotangent, TRIANGLE_LOWER)));
    return lower_half(
        plus_adjoint(over_adjoint(node_solve(NODE_SOLVE_UPPER, upper, inner), upper)));
}

static Node *through_qr(Node *node, Node *cotangent) {
    Node *a = node->inputs[0], *q, *r;
    int64_t columns = matrix_columns(a), q_rows = matrix_columns(node) - columns;
    if (matrix_rows(node) != columns)
        return error_null(CLV_ERR_GRADIENT, "qr has a derivative only where R is square");
    node_qr(a, CLV_QR_REDUCED, &q, &r);
    Node *by_r = matrix_triangle(matrix_some_columns(cotangent, q_rows, columns), TRIANGLE_UPPER);
    Node *by_q = q_rows ? matrix_transposed(matrix_some_columns(cotangent, 0, q_rows)) : NULL;
    Node *inner = node_matmul(r, matrix_adjoint(by_r));
    if (q_rows)
        inner = node_binary(OP_SUBTRACT, inner, node_matmul(matrix_adjoint(by_q), q));
    Node *outer = node_matmul(q, plus_adjoint(lower_half(inner)));
    if (q_rows)
        outer = node_binary(OP_ADD, outer, by_q);
    return over_adjoint(outer, r);
}

Node *through_linalg(Node *node, size_t index, Node *cotangent) {
    switch (node->kind) {
    case NODE_DET:
    case NODE_SLOGDET:
        return through_determinant(node, cotangent);
    case NODE_CHOLESKY:
        return through_cholesky(node, cotangent);
    case NODE_QR:
        return through_qr(node, cotangent);
    default:
        return through_solve(node, index, cotangent);
    }
}
