/* Choosing between a tiled kernel, CLBlast and a plain reduction for a stack of matrix products,
 * and cutting a long inner axis into blocks. Private to lib/simplify. */
#ifndef CLVIEW_SIMPLIFY_MATRICES_H
#define CLVIEW_SIMPLIFY_MATRICES_H

#include "base/capabilities.h"
#include "graph/node.h"

/* `count` matrices of (m, k), each times one of (k, n). */
typedef struct ProductSizes {
    int64_t count, m, k, n;
} ProductSizes;

/* NODE_PRODUCT, NODE_MATMUL, or NODE_REDUCE where a plain reduction does as well. With `plain`,
 * both operands are in memory. */
NodeKind choose_product_kind(const Capabilities *capabilities, clv_dtype dtype, ProductSizes sizes,
                             bool plain);

/* (..., m, k) times (..., k, n), by nodes of that kind. */
Node *multiply_stacks(const Capabilities *capabilities, NodeKind kind, Node *left, Node *right,
                      ProductSizes sizes);

#endif
