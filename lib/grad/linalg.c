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
                         ? node_matmul(matrix_transposed(x), cotangent)
                         : node_solve(transposed, matrix_transposed(x->inputs[0]), cotangent);
    if (index == 1)
        return by_sides;
    Node *by_matrix = node_unary(OP_NEGATIVE, node_matmul(by_sides, matrix_transposed(x)));
    return whole ? by_matrix : matrix_triangle(by_matrix, lower ? TRIANGLE_LOWER : TRIANGLE_UPPER);
}

static Node *through_determinant(Node *node, Node *cotangent) {
    Node *by_logarithm = node->kind == NODE_DET ? node_binary(OP_MULTIPLY, cotangent, node)
                                                : matrix_some_columns(cotangent, 1, 1);
    return node_binary(OP_MULTIPLY, by_logarithm,
                       matrix_transposed(node_inverse(NODE_SOLVE, node->inputs[0])));
}

/* The lower triangle, with half of the diagonal. */
static Node *lower_half(Node *square) {
    if (!square)
        return NULL;
    return node_where(matrix_identity(CLV_BOOL, &square->shape),
                      node_binary(OP_MULTIPLY, square, node_real(0.5)),
                      matrix_triangle(square, TRIANGLE_LOWER));
}

static Node *plus_transpose(Node *square) {
    return node_binary(OP_ADD, square, matrix_transposed(square));
}

/* x @ inv(upper).T */
static Node *over_transpose(Node *x, Node *upper) {
    return matrix_transposed(node_solve(NODE_SOLVE_UPPER, upper, matrix_transposed(x)));
}

static Node *through_cholesky(Node *lower, Node *cotangent) {
    Node *upper = matrix_transposed(lower);
    Node *inner = lower_half(node_matmul(upper, matrix_triangle(cotangent, TRIANGLE_LOWER)));
    return lower_half(
        plus_transpose(over_transpose(node_solve(NODE_SOLVE_UPPER, upper, inner), upper)));
}

static Node *through_qr(Node *node, Node *cotangent) {
    Node *a = node->inputs[0], *q, *r;
    int64_t columns = matrix_columns(a), q_rows = matrix_columns(node) - columns;
    if (matrix_rows(node) != columns)
        return error_null(CLV_ERR_GRADIENT, "qr has a derivative only where R is square");
    node_qr(a, CLV_QR_REDUCED, &q, &r);
    Node *by_r = matrix_triangle(matrix_some_columns(cotangent, q_rows, columns), TRIANGLE_UPPER);
    Node *by_q_transposed = q_rows ? matrix_some_columns(cotangent, 0, q_rows) : NULL;
    Node *inner = node_matmul(r, matrix_transposed(by_r));
    if (q_rows)
        inner = node_binary(OP_SUBTRACT, inner, node_matmul(by_q_transposed, q));
    Node *outer = node_matmul(q, plus_transpose(lower_half(inner)));
    if (q_rows)
        outer = node_binary(OP_ADD, outer, matrix_transposed(by_q_transposed));
    return over_transpose(outer, r);
}

Node *through_linalg(Node *node, size_t index, Node *cotangent) {
    if (dtypes[node->dtype].kind == KIND_COMPLEX)
        return error_null(CLV_ERR_GRADIENT, "the %s of complex matrices has no derivative",
                          node_kinds[node->kind].name);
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
