/* The last two axes of a node as a matrix, and the others as a stack of those. */
#ifndef CLVIEW_GRAPH_MATRICES_H
#define CLVIEW_GRAPH_MATRICES_H

#include "graph/node.h"

static inline int64_t matrix_rows(const Node *node) {
    return node->shape.dims[node->shape.rank - 2];
}

static inline int64_t matrix_columns(const Node *node) {
    return node->shape.dims[node->shape.rank - 1];
}

static inline Shape matrix_stack(const Node *node) {
    return shape_without_axes(&node->shape, 3U << (node->shape.rank - 2));
}

/* The node's stack, of matrices of another size. */
Shape matrix_resized(const Node *node, int64_t rows, int64_t columns);

/* Views. */
Node *matrix_transposed(Node *node);
Node *matrix_some_columns(Node *node, int64_t start, int64_t count);

/* The conjugate transpose. */
Node *matrix_adjoint(Node *node);

/* Ones on each diagonal. */
Node *matrix_identity(clv_dtype dtype, const Shape *shape);

/* Both include the diagonal. */
typedef enum Triangle { TRIANGLE_LOWER, TRIANGLE_UPPER } Triangle;

/* Zeros outside the triangle. */
Node *matrix_triangle(Node *node, Triangle triangle);

#endif
