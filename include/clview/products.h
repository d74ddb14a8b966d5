/** @file
 * Matrix and vector products. Each gives an expression that is computed once.
 */
#ifndef CLVIEW_PRODUCTS_H
#define CLVIEW_PRODUCTS_H

#include <clview/types.h>

/** NumPy's `a @ b`: vectors, matrices, or stacks of matrices whose leading axes broadcast.
 * CLBlast computes large real and complex products; generated kernels compute the others. */
CLV_API clv_array *clv_matmul(clv_array *a, clv_array *b);

/** numpy.dot: sums over the last axis of `a` and the last but one of `b`, or its only one. With a
 * 0-d operand it multiplies. Nothing is conjugated. */
CLV_API clv_array *clv_dot(clv_array *a, clv_array *b);

/** The product of each element of `a` with each of `b`, as a matrix. */
CLV_API clv_array *clv_outer(clv_array *a, clv_array *b);

#endif
