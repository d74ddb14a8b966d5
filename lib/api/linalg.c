/* Solves, determinants, factors and norms of matrices. */
#include "api/linalg.h"

#include "api/call.h"
#include "api/check.h"
#include "api/outputs.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/linalg.h"
#include "graph/matrices.h"
#include "graph/sequence.h"
#include "graph/tensor_products.h"

#include <float.h>
#include <math.h>

/* Converts to the type that numpy.linalg computes in: integers become float64, and float16 is
 * refused. */
static Node *inexact(const char *name, Node *node) {
    if (node && node->dtype == CLV_F16)
        return error_null(CLV_ERR_TYPE, "%s takes no float16, as in NumPy; convert it to float32",
                          name);
    return node ? node_cast(node, dtypes[node->dtype].kind < KIND_FLOAT ? CLV_F64 : node->dtype)
                : NULL;
}

static Node *matrices(const char *name, Node *node) {
    if (node && node->shape.rank < 2)
        return error_null(CLV_ERR_SHAPE, "%s takes a matrix or a stack of them, not the shape %s",
                          name, shape_text(&node->shape).text);
    return node_strong(node);
}

static Node *squares(const char *name, Node *node) {
    node = matrices(name, node);
    if (node && matrix_rows(node) != matrix_columns(node))
        return error_null(CLV_ERR_SHAPE, "%s takes square matrices, not the shape %s", name,
                          shape_text(&node->shape).text);
    return node;
}

static Node *inexact_squares(const char *name, clv_array *a) {
    return inexact(name, squares(name, handle_node(a)));
}

/* Converts both sides of a system to one type. If `b` is a vector, it becomes a matrix of one
 * column. */
static clv_status pair_sides(const char *name, Node **a, Node **b) {
    if (!*a || !*b)
        return error_status();
    const Shape *shape = &(*b)->shape;
    if (shape->rank == 0 || shape->dims[int_max(shape->rank - 2, 0)] != matrix_rows(*a))
        return error_set(CLV_ERR_SHAPE,
                         "%s: shapes %s and %s do not fit: b must be one vector, or matrices, with "
                         "as many rows as a; for a stack of vectors, pass b[..., None]",
                         name, shape_text(&(*a)->shape).text, shape_text(shape).text);
    clv_dtype dtype = dtype_promote(dtype_promote((*a)->dtype, CLV_F32), (*b)->dtype);
    if (shape->rank == 1)
        *b = node_reshape(*b, &(Shape){2, {shape->dims[0], 1}});
    *a = node_cast(*a, dtype);
    *b = node_cast(*b, dtype);
    return *a && *b ? CLV_OK : error_status();
}

/* Undoes that for the solution `x`: it loses its last axis if `b` was a vector. */
static Node *shaped_like(Node *x, const clv_array *b) {
    if (!x || handle_shape(b)->rank > 1)
        return x;
    Shape shape = shape_without_axes(&x->shape, 1U << (x->shape.rank - 1));
    return node_reshape(x, &shape);
}

static clv_status check_stacks(const char *name, const Node *a, const Node *b) {
    Shape left = matrix_stack(a), right = matrix_stack(b);
    if (shape_broadcast(&left, &right, &left))
        return error_set(error_last(), "%s of shapes %s and %s: %s", name,
                         shape_text(&a->shape).text, shape_text(&b->shape).text, error_message());
    return CLV_OK;
}

/* Gives a handle for each node, or for none. There are at most FIT_RESULTS. */
static clv_status return_all(Call *call, int count, Node *const *nodes, clv_array **results) {
    Value values[FIT_RESULTS];
    for (int k = 0; k < count; k++)
        values[k] = value_plain(nodes[k]);
    return call_return_all(call, (size_t)count, values, results);
}

static clv_status return_pair(Call *call, Node *const *nodes, clv_array **first,
                              clv_array **second) {
    clv_array *results[2];
    TRY(return_all(call, 2, nodes, results));
    *first = results[0];
    *second = results[1];
    return CLV_OK;
}

static void clear_outputs(clv_array **first, clv_array **second) {
    if (first)
        *first = NULL;
    if (second)
        *second = NULL;
}

clv_array *clv_solve(clv_array *a, clv_array *b) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return NULL;
    Node *left = inexact_squares("solve", a), *right = inexact("solve", handle_node(b));
    if (pair_sides("solve", &left, &right) || check_stacks("solve", left, right))
        return NULL;
    return call_return_node(&call, shaped_like(node_solve(NODE_SOLVE, left, right), b));
}

clv_array *clv_inv(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return call_return_node(&call, node_inverse(NODE_SOLVE, inexact_squares("inv", a)));
}

clv_array *clv_solve_triangular(clv_array *a, clv_array *b, unsigned flags) {
    static const char name[] = "solve_triangular";
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return NULL;
    if (flags >= 2 * CLV_TRIANGULAR_CONJUGATED)
        return error_null(CLV_ERR_ARGUMENT, "%u is not a set of clv_triangular_flag", flags);
    Node *left = squares(name, handle_node(a)), *right = handle_node(b);
    if (pair_sides(name, &left, &right) || check_stacks(name, left, right))
        return NULL;
    bool lower = !(flags & CLV_TRIANGULAR_LOWER) != !(flags & CLV_TRIANGULAR_TRANSPOSED);
    Node *diagonal = flags & CLV_TRIANGULAR_UNIT ? matrix_identity(CLV_BOOL, &left->shape) : NULL;
    if (flags & CLV_TRIANGULAR_CONJUGATED)
        left = node_conjugate(left);
    if (flags & CLV_TRIANGULAR_UNIT)
        left = node_where(diagonal, node_integer(1), left);
    if (flags & CLV_TRIANGULAR_TRANSPOSED)
        left = matrix_transposed(left);
    return call_return_node(
        &call,
        shaped_like(node_solve(lower ? NODE_SOLVE_LOWER : NODE_SOLVE_UPPER, left, right), b));
}

clv_array *clv_det(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return call_return_node(&call, node_det(inexact_squares("det", a)));
}

clv_status clv_slogdet(clv_array *a, clv_array **sign, clv_array **logabsdet) {
    CALL(call);
    clear_outputs(sign, logabsdet);
    if (!call_begin_on(&call, a) || check_pointer(sign, "sign") ||
        check_pointer(logabsdet, "logabsdet"))
        return error_status();
    Node *node = inexact_squares("slogdet", a), *results[2] = {NULL};
    if (node)
        node_slogdet(node, &results[0], &results[1]);
    return return_pair(&call, results, sign, logabsdet);
}

clv_array *clv_cholesky(clv_array *a, bool upper) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Node *node = inexact_squares("cholesky", a);
    return call_return_node(&call, upper ? matrix_transposed(node_cholesky(matrix_transposed(node)))
                                         : node_cholesky(node));
}

clv_status clv_qr(clv_array *a, clv_qr_mode mode, clv_array **q, clv_array **r) {
    CALL(call);
    clear_outputs(q, r);
    if (!call_begin_on(&call, a) || check_pointer(r, "r"))
        return error_status();
    if ((unsigned)mode > CLV_QR_COMPLETE)
        return error_set(CLV_ERR_ARGUMENT, "%d is not a clv_qr_mode", (int)mode);
    Node *node = inexact("qr", matrices("qr", handle_node(a))), *results[2] = {NULL};
    if (node)
        node_qr(node, mode, q ? &results[0] : NULL, &results[1]);
    return q ? return_pair(&call, results, q, r) : return_all(&call, 1, &results[1], r);
}

clv_status handles_lstsq(clv_array *a, clv_array *b, double rcond, int count, clv_array **results) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return error_status();
    if (handle_shape(a)->rank != 2 || handle_shape(b)->rank > 2)
        return error_set(CLV_ERR_SHAPE,
                         "lstsq takes one matrix and a vector or matrix, not %s and %s",
                         shape_text(handle_shape(a)).text, shape_text(handle_shape(b)).text);
    if (isnan(rcond))
        return error_set(CLV_ERR_ARGUMENT, "rcond can't be NaN");
    Node *left = inexact("lstsq", handle_node(a)), *right = inexact("lstsq", handle_node(b));
    TRY(pair_sides("lstsq", &left, &right));
    if (rcond < 0)
        rcond = DBL_EPSILON * (double)int_max(matrix_rows(left), matrix_columns(left));
    Node *nodes[FIT_RESULTS];
    node_least_squares(left, right, rcond, nodes);
    nodes[FIT_SOLUTION] = shaped_like(nodes[FIT_SOLUTION], b);
    for (int k = 0; k < FIT_RESULTS; k++)
        if (!nodes[k])
            return error_status();
    return return_all(&call, count, nodes, results);
}

clv_array *clv_lstsq(clv_array *a, clv_array *b, double rcond) {
    clv_array *x = NULL;
    return handles_lstsq(a, b, rcond, 1, &x) ? NULL : x;
}

clv_array *clv_matrix_power(clv_array *a, int64_t exponent) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Node *node = squares("matrix_power", handle_node(a));
    return call_return_node(
        &call, node_matrix_power(exponent < 0 ? inexact("matrix_power", node) : node, exponent));
}

clv_array *clv_matrix_norm(clv_array *a, int row_axis, int column_axis, bool keepdims,
                           clv_matrix_norm_kind kind) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    if ((unsigned)kind > CLV_NORM_MIN_ROW)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_matrix_norm_kind", (int)kind);
    Node *node = matrices("a matrix norm", handle_node(a));
    AxisSet axes;
    if (!node || check_axes(2, (const int64_t[]){row_axis, column_axis}, node->shape.rank, &axes) ||
        check_axis(row_axis, node->shape.rank, &row_axis) ||
        check_axis(column_axis, node->shape.rank, &column_axis))
        return NULL;
    Shape shape = keepdims ? shape_with_unit_axes(&node->shape, axes)
                           : shape_without_axes(&node->shape, axes);
    return call_return_node(
        &call, node_reshape(node_matrix_norm(node, row_axis, column_axis, kind), &shape));
}
