#include "graph/product.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

/* Up to these numbers of multiplications, in one matrix and in the whole stack, packing operands
 * and compiling CLBlast's kernels costs more than it saves. */
enum { TINY_MATRIX = 8 * 8 * 8, TINY_STACK = 32 * 32 * 32 };

/* CLBlast adds the terms of an element one after another, so its rounding error grows with their
 * number. An inner axis longer than LONGEST_RUN is therefore summed by a reduction: term by term if
 * the product is thin, and otherwise in blocks. */
enum { LONGEST_RUN = 1024, SHORTEST_BLOCK = 256, THIN = 4 };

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

static bool suits_clblast(clv_dtype dtype, const Sizes *sizes) {
    if (dtypes[dtype].kind != KIND_FLOAT && dtypes[dtype].kind != KIND_COMPLEX)
        return false;
    /* Inner and outer products are one pass over memory, and gain from fusing. */
    if (sizes->k == 1 || sizes->m * sizes->n == 1)
        return false;
    int64_t work = sizes->m * sizes->k * sizes->n;
    return work > TINY_MATRIX && work * shape_count(&sizes->batch) > TINY_STACK;
}

/* The operand with these last axes in place of its matrix axes. */
static Node *with_matrix_axes(Node *node, int count, const int64_t *dims) {
    Shape shape = extended(batch_of(node), count, dims);
    return node_reshape(node, &shape);
}

static Node *as_stack(Node *node, const Sizes *sizes, int64_t rows, int64_t columns) {
    const int64_t matrix[] = {rows, columns};
    Shape stack = extended(sizes->batch, 2, matrix);
    return node_broadcast(with_matrix_axes(node, 2, matrix), &stack);
}

static Node *through_clblast(Node *a, Node *b, const Sizes *sizes) {
    Node *operands[] = {as_stack(a, sizes, sizes->m, sizes->k),
                        as_stack(b, sizes, sizes->k, sizes->n)};
    Shape shape = extended(sizes->batch, 2, (const int64_t[]){sizes->m, sizes->n});
    return node_new(NODE_MATMUL, a->dtype, &shape, 2, operands);
}

static Node *through_reduction(Node *a, Node *b, const Sizes *sizes) {
    Node *terms =
        node_binary(OP_MULTIPLY, with_matrix_axes(a, 3, (const int64_t[]){sizes->m, sizes->k, 1}),
                    with_matrix_axes(b, 3, (const int64_t[]){1, sizes->k, sizes->n}));
    AxisSet depth = 1U << (sizes->batch.rank + 1);
    if (a->dtype != CLV_BOOL)
        return sizes->k == 1 ? terms : node_reduce(terms, REDUCE_SUM, depth);
    if (sizes->k > 0)
        return node_reduce(terms, REDUCE_MAX, depth);
    return node_reduce(node_cast(terms, CLV_I32), REDUCE_SUM, depth);
}

/* Blocks of the inner axis of a stack of matrices, as a new last batch axis. */
static Node *blocks_of(Node *stack, bool left, int64_t start, int64_t count, int64_t length) {
    if (!stack)
        return NULL;
    const Shape *shape = &stack->shape;
    int rank = shape->rank;
    Node *part =
        node_view(stack, move_slice(shape, left ? rank - 1 : rank - 2, start, count * length, 1));
    if (!part)
        return NULL;
    if (!left)
        return with_matrix_axes(part, 3, (const int64_t[]){count, length, shape->dims[rank - 1]});
    part = with_matrix_axes(part, 3, (const int64_t[]){shape->dims[rank - 2], count, length});
    int order[MAX_AXES];
    for (int axis = 0; axis <= rank; axis++)
        order[axis] = axis;
    order[rank - 2] = rank - 1;
    order[rank - 1] = rank - 2;
    return part ? node_view(part, move_permute(&part->shape, order)) : NULL;
}

/* What `count` blocks of the inner axis, from `start` on, add to the product. */
static Node *sum_of_blocks(Node *a, Node *b, const Sizes *sizes, int64_t start, int64_t count,
                           int64_t length) {
    Node *left = blocks_of(with_matrix_axes(a, 2, (const int64_t[]){sizes->m, sizes->k}), true,
                           start, count, length);
    Node *right = blocks_of(with_matrix_axes(b, 2, (const int64_t[]){sizes->k, sizes->n}), false,
                            start, count, length);
    if (!left || !right)
        return NULL;
    Sizes block = {extended(sizes->batch, 1, &count), sizes->m, length, sizes->n};
    Node *products = through_clblast(left, right, &block);
    return count == 1 ? products : node_reduce(products, REDUCE_SUM, 1U << sizes->batch.rank);
}

static Node *through_long_axis(Node *a, Node *b, const Sizes *sizes) {
    /* How many terms each element of the larger operand is in. With blocks at least this long,
     * their products take no more memory than that operand. */
    int64_t terms = shape_count(&sizes->batch) * sizes->m * sizes->k * sizes->n;
    int64_t uses = terms / int_max(shape_count(&a->shape), shape_count(&b->shape));
    if (uses <= THIN)
        return through_reduction(a, b, sizes);
    int64_t length = int_max(SHORTEST_BLOCK, uses), count = sizes->k / length;
    if (count < 2)
        return through_clblast(a, b, sizes);
    Node *total = sum_of_blocks(a, b, sizes, 0, count, length);
    int64_t rest = sizes->k - count * length;
    return rest ? node_binary(OP_ADD, total, sum_of_blocks(a, b, sizes, count * length, 1, rest))
                : total;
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
    Node *product = !suits_clblast(working, &sizes) ? through_reduction(a, b, &sizes)
                    : sizes.k > LONGEST_RUN         ? through_long_axis(a, b, &sizes)
                                                    : through_clblast(a, b, &sizes);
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
    Node *right = node_reshape(node_view(b, move_permute(&b->shape, order)),
                               &(Shape){2, {depth, shape_count(&columns)}});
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
