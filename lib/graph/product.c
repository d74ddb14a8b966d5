#include "graph/product.h"

#include "base/error.h"
#include "graph/contraction.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"

/* A stack of (m, k) matrices times a stack of (k, n) ones. */
typedef struct Sizes {
    Shape batch;
    int64_t m, k, n;
} Sizes;

static Shape extended(Shape shape, int count, const int64_t *dims) {
    for (int axis = 0; axis < count; axis++)
        shape.dims[shape.rank++] = dims[axis];
    return shape;
}

static Shape batch_of(const Node *node) {
    Shape batch = node->shape;
    batch.rank = batch.rank > 2 ? batch.rank - 2 : 0;
    return batch;
}

/* The length that a product sums over, as its right operand has it. */
static int64_t right_depth(const Shape *shape) {
    return shape->dims[shape->rank > 1 ? shape->rank - 2 : 0];
}

static clv_status check_depth(const char *name, const Shape *a, const Shape *b) {
    if (a->rank > 0 && b->rank > 0 && a->dims[a->rank - 1] == right_depth(b))
        return CLV_OK;
    return error_set(CLV_ERR_SHAPE, "%s: shapes %s and %s do not fit: %s", name, shape_text(a).text,
                     shape_text(b).text,
                     a->rank && b->rank ? "the axes to sum over differ in length"
                                        : "a 0-d operand has no axis to sum over");
}

static clv_status find_sizes(const Node *a, const Node *b, Sizes *sizes) {
    TRY(check_depth("matmul", &a->shape, &b->shape));
    Shape left = batch_of(a);
    Shape right = batch_of(b);
    if (shape_broadcast(&left, &right, &sizes->batch))
        return error_set(error_last(), "matmul of shapes %s and %s: %s", shape_text(&a->shape).text,
                         shape_text(&b->shape).text, error_message());
    sizes->m = a->shape.rank > 1 ? a->shape.dims[a->shape.rank - 2] : 1;
    sizes->k = right_depth(&b->shape);
    sizes->n = b->shape.rank > 1 ? b->shape.dims[b->shape.rank - 1] : 1;
    Shape work = extended(sizes->batch, 3, (const int64_t[]){sizes->m, sizes->k, sizes->n});
    return shape_check(&work);
}

/* The operand with these last axes in place of its matrix axes. */
static Node *with_matrix_axes(Node *node, int count, const int64_t *dims) {
    Shape shape = extended(batch_of(node), count, dims);
    return node_reshape(node, &shape);
}

/* lib/simplify knows this form, and chooses its kernel. */
static Node *sum_of_products(Node *a, Node *b, const Sizes *sizes) {
    Node *terms =
        node_binary(OP_MULTIPLY, with_matrix_axes(a, 3, (const int64_t[]){sizes->m, sizes->k, 1}),
                    with_matrix_axes(b, 3, (const int64_t[]){1, sizes->k, sizes->n}));
    return node_sum_terms(terms, sizes->k == 1 ? 0 : 1U << (sizes->batch.rank + 1));
}

Node *node_matmul(Node *a, Node *b) {
    Sizes sizes = {0};
    if (!a || !b || find_sizes(a, b, &sizes))
        return NULL;
    clv_dtype dtype = dtype_promote(a->dtype, b->dtype);
    clv_dtype working = summing_type(dtype);
    a = node_cast(a, working);
    b = node_cast(b, working);
    if (!a || !b)
        return NULL;
    Node *product = sum_of_products(a, b, &sizes);
    Shape shape = extended(sizes.batch, a->shape.rank > 1, &sizes.m);
    shape = extended(shape, b->shape.rank > 1, &sizes.n);
    return node_cast(node_reshape(product, &shape), dtype);
}

/* Every line along the last axis of `a`, against every column of the matrices in `b`. */
static Node *dot_with_stack(Node *a, Node *b) {
    Shape rows = a->shape;
    rows.rank--;
    Shape columns = extended(batch_of(b), 1, &b->shape.dims[b->shape.rank - 1]);
    if (rows.rank + columns.rank > CLV_MAX_RANK)
        return error_null(CLV_ERR_LIMIT, "dot would give more than %d axes", CLV_MAX_RANK);
    int order[MAX_AXES] = {b->shape.rank - 2};
    for (int axis = 1; axis < b->shape.rank; axis++)
        order[axis] = axis < b->shape.rank - 1 ? axis - 1 : axis;
    int64_t depth = right_depth(&b->shape);
    Node *left = node_reshape(a, &(Shape){2, {shape_count(&rows), depth}});
    Node *right = node_reshape(node_permute(b, order), &(Shape){2, {depth, shape_count(&columns)}});
    Shape shape = extended(rows, columns.rank, columns.dims);
    return shape_check(&shape) ? NULL : node_reshape(node_matmul(left, right), &shape);
}

Node *node_dot(Node *a, Node *b) {
    if (!a || !b)
        return NULL;
    if (a->shape.rank == 0 || b->shape.rank == 0)
        return node_binary(OP_MULTIPLY, node_strong(a), node_strong(b));
    if (check_depth("dot", &a->shape, &b->shape))
        return NULL;
    return b->shape.rank <= 2 ? node_matmul(a, b) : dot_with_stack(a, b);
}

Node *node_outer(Node *a, Node *b) {
    if (!a || !b)
        return NULL;
    Node *column = node_reshape(node_strong(a), &(Shape){2, {shape_count(&a->shape), 1}});
    Node *row = node_reshape(node_strong(b), &(Shape){1, {shape_count(&b->shape)}});
    return node_binary(OP_MULTIPLY, column, row);
}
