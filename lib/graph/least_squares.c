#include "graph/least_squares.h"

#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/guard.h"
#include "graph/linalg.h"
#include "graph/matrices.h"
#include "graph/product.h"
#include "graph/sequence.h"
#include "graph/statistics.h"

#include <float.h>

enum { DOWN = 1, ACROSS = 2 };

/* A column that depends on the others should factor to 0, but rounding leaves up to about this many
 * epsilons. */
enum { ROUNDING_NOISE = 16 };

static Node *length_of(Node *node, AxisSet axes) {
    return node ? reduce_norm((Reducing){node, axes, 2}) : NULL;
}

static Node *is_below_one(Node *size, double factor) {
    return node_binary(OP_LESS, node_binary(OP_MULTIPLY, size, node_weak_real(factor)),
                       node_real(1));
}

/* The Frobenius norms of R and its inverse bound the ratio of its singular values, so NumPy would
 * drop none of them. The second test asks whether the columns, whatever their scales, are further
 * from dependent than rounding could have made them. `usable` is R without zeros to divide by. */
static Node *has_full_rank(Node *r, Node *usable, double rcond) {
    double epsilon = dtypes[r->dtype].real == CLV_F32 ? FLT_EPSILON : DBL_EPSILON;
    Node *inverse = node_inverse(NODE_SOLVE_UPPER, usable);
    Node *ratio =
        node_binary(OP_MULTIPLY, length_of(r, DOWN | ACROSS), length_of(inverse, DOWN | ACROSS));
    Node *scaled = node_binary(OP_MULTIPLY, matrix_transposed(length_of(r, DOWN)), inverse);
    Node *clear =
        node_binary(OP_LOGICAL_AND, is_below_one(ratio, rcond),
                    is_below_one(length_of(scaled, DOWN | ACROSS), ROUNDING_NOISE * epsilon));
    return node_binary(OP_LOGICAL_AND, clear, node_binary(OP_EQUAL, r, usable));
}

/* A node that is true, and whose computation fails unless the rank is full. */
static Node *require_full_rank(Node *r, Node *usable, double rcond) {
    static const Refusal deficient = {
        CLV_ERR_SINGULAR,
        "lstsq needs a finite matrix of full rank, and this one is not clearly so "
        "for its type and rcond; the answer would take an SVD, which is not "
        "supported"};
    Node *faults = node_unary(OP_LOGICAL_NOT, has_full_rank(r, usable, rcond));
    return node_guarded(node_cast(node_integer(1), CLV_BOOL), faults, &deficient);
}

/* Texts unpack all four results, so only computing this one is an error. */
static Node *singular_values(clv_dtype dtype, int64_t count) {
    static const Refusal unsupported = {
        CLV_ERR_ARGUMENT, "the fourth result of lstsq, its singular values, would take "
                          "an SVD, which is not supported"};
    Shape shape = {1, {count}};
    return node_guarded(node_filled(dtype, &shape, node_integer(0)),
                        node_filled(CLV_BOOL, &shape, node_integer(1)), &unsupported);
}

/* A wide matrix is factored as its adjoint, which gives the shortest of its solutions. */
static Node *solution(Node *a, Node *b, double rcond, Node **checked) {
    bool wide = matrix_rows(a) < matrix_columns(a);
    Node *tall = wide ? matrix_adjoint(a) : a, *q = NULL, *r = NULL;
    if (tall)
        node_qr(tall, CLV_QR_REDUCED, &q, &r);
    if (!q || !r)
        return NULL;
    Node *usable = node_where(r, r, matrix_identity(r->dtype, &r->shape));
    *checked = require_full_rank(r, usable, rcond);
    Node *x = wide ? node_matmul(q, node_solve(NODE_SOLVE_LOWER, matrix_adjoint(usable), b))
                   : node_solve(NODE_SOLVE_UPPER, usable, node_matmul(matrix_adjoint(q), b));
    return node_where(*checked, x, node_integer(0));
}

void node_least_squares(Node *a, Node *b, double rcond, Node *results[FIT_RESULTS]) {
    int64_t rows = matrix_rows(a), columns = matrix_columns(a), rank = int_min(rows, columns);
    clv_dtype real = dtypes[a->dtype].real;
    Shape shape = {2, {columns, matrix_columns(b)}};
    Node *checked = rank ? NULL : node_integer(1);
    Node *x =
        rank ? solution(a, b, rcond, &checked) : node_filled(a->dtype, &shape, node_integer(0));
    Node *misses = node_unary(OP_ABS, node_binary(OP_SUBTRACT, b, node_matmul(a, x)));
    Node *squares = node_reduce(node_unary(OP_SQUARE, misses), REDUCE_SUM, DOWN);
    results[FIT_SOLUTION] = x;
    results[FIT_RESIDUALS] = rows > columns ? node_reshape(squares, &(Shape){1, {shape.dims[1]}})
                                            : node_filled(real, &(Shape){1, {0}}, node_integer(0));
    results[FIT_RANK] =
        node_binary(OP_MULTIPLY, node_cast(checked, CLV_I32), node_weak_integer(rank));
    results[FIT_SINGULAR_VALUES] = singular_values(real, rank);
}
