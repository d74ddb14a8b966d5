#include "graph/moments.h"

#include "graph/elementwise.h"
#include "graph/guard.h"
#include "graph/product.h"
#include "graph/sequence.h"
#include "graph/statistics.h"
#include "graph/tensor_products.h"
#include "view/movement.h"

enum { ALONG_ROWS = 1U << 1 };

Average node_average(Node *values, Node *weights, AxisSet axes) {
    static const Refusal weightless = {CLV_ERR_ARGUMENT,
                                       "the weights sum to zero, so they can't be normalised"};
    if (!values || !weights)
        return (Average){0};
    clv_dtype dtype = dtype_promote(mean_type(values->dtype), weights->dtype);
    weights = node_cast(weights, summing_type(dtype));
    Node *weight = reduce_over(reduce_sum, weights, axes);
    weight = node_guarded(weight, node_binary(OP_EQUAL, weight, node_real(0)), &weightless);
    Node *terms = node_binary(OP_MULTIPLY, node_cast(values, summing_type(dtype)), weights);
    Node *mean = node_binary(OP_DIVIDE, reduce_over(reduce_sum, terms, axes), weight);
    return (Average){node_cast(mean, dtype), node_cast(weight, dtype)};
}

/* The products of the rows of `a` with those of `b`, over the degrees of freedom. */
static Node *scaled_products(Node *a, Node *b, Node *freedom) {
    if (!a || !b)
        return NULL;
    Node *columns = node_permute(b, (const int[]){1, 0});
    columns = columns ? node_conjugate(columns) : NULL;
    Node *products = columns ? node_matmul(a, columns) : NULL;
    Node *scale = node_unary(OP_RECIPROCAL, node_binary(OP_MAXIMUM, freedom, node_real(0)));
    return node_binary(OP_MULTIPLY, products, scale);
}

Node *node_covariance(Node *rows, double ddof) {
    if (!rows)
        return NULL;
    Node *wide = node_cast(rows, summing_type(rows->dtype));
    Node *gaps = node_binary(OP_SUBTRACT, wide, reduce_over(reduce_mean, wide, ALONG_ROWS));
    Node *freedom = node_weak_real((double)rows->shape.dims[1] - ddof);
    return node_cast(scaled_products(gaps, gaps, freedom), rows->dtype);
}

Node *node_weighted_covariance(Node *rows, double ddof, Node *repeats, Node *weights) {
    static const Refusal improper = {
        CLV_ERR_ARGUMENT, "fweights must be whole numbers, and no weight can be negative"};
    if (!rows)
        return NULL;
    Node *negative = node_binary(OP_LESS, node_binary(OP_MINIMUM, repeats, weights), node_real(0));
    Node *broken = node_binary(OP_NOT_EQUAL, repeats, node_unary(OP_FLOOR, repeats));
    Node *each = node_guarded(node_binary(OP_MULTIPLY, repeats, weights),
                              node_binary(OP_LOGICAL_OR, negative, broken), &improper);
    each = node_reshape(each, &(Shape){2, {1, rows->shape.dims[1]}});
    Average average = node_average(rows, each, ALONG_ROWS);
    Node *total = node_unary(OP_REAL, average.weight);
    Node *squares = reduce_over(reduce_sum, node_binary(OP_MULTIPLY, each, weights), ALONG_ROWS);
    Node *lost =
        node_binary(OP_DIVIDE, node_binary(OP_MULTIPLY, node_weak_real(ddof), squares), total);
    Node *gaps = node_binary(OP_SUBTRACT, rows, average.mean);
    return scaled_products(gaps, node_binary(OP_MULTIPLY, gaps, each),
                           node_binary(OP_SUBTRACT, total, lost));
}

/* Clips to [-1, 1]. That only corrects rounding, so the gradient ignores it. */
static Node *within_one(Node *node) {
    return node_binary(OP_AS_IF, node_apply(OP_CLIP, (Node *[]){node, node_real(-1), node_real(1)}),
                       node);
}

Node *node_correlation(Node *covariance) {
    if (!covariance)
        return NULL;
    int64_t count = covariance->shape.dims[0];
    if (count == 1)
        return node_binary(OP_DIVIDE, covariance, covariance);
    Node *variances = node_view(covariance, move_diagonal(&covariance->shape, 0, 0, 1));
    Node *spreads = node_unary(OP_SQRT, node_unary(OP_REAL, variances));
    Node *by_row =
        node_binary(OP_DIVIDE, covariance, node_reshape(spreads, &(Shape){2, {count, 1}}));
    Node *ratios = node_binary(OP_DIVIDE, by_row, spreads);
    if (!node_is_complex(covariance))
        return within_one(ratios);
    Node *unit = node_constant(covariance->dtype, (Scalar){.real = 0, .imag = 1});
    return node_binary(OP_ADD, within_one(node_unary(OP_REAL, ratios)),
                       node_binary(OP_MULTIPLY, unit, within_one(node_unary(OP_IMAG, ratios))));
}
