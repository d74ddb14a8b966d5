/** @file
 * Products of vectors, matrices and tensors, and convolutions. Each gives an expression.
 */
#ifndef CLVIEW_PRODUCTS_H
#define CLVIEW_PRODUCTS_H

#include <clview/types.h>

/** NumPy's `a @ b`: vectors, matrices, or stacks of matrices whose leading axes broadcast.
 * CLBlast computes large plain products on a GPU, and generated kernels the others, unless
 * clv_options.products says otherwise. */
CLV_API clv_array *clv_matmul(clv_array *a, clv_array *b);

/** numpy.dot: sums over the last axis of `a` and the last but one of `b`, or its only one. With a
 * 0-d operand it multiplies. Nothing is conjugated. */
CLV_API clv_array *clv_dot(clv_array *a, clv_array *b);

/** The product of each element of `a` with each of `b`, as a matrix. */
CLV_API clv_array *clv_outer(clv_array *a, clv_array *b);

/** numpy.einsum, as in `clv_einsum("ij,jk->ik", CLV_ARRAYS(a, b))`, for up to 64 arrays. They are
 * contracted two at a time, in an order chosen for little work. Nothing is conjugated. For one
 * array with nothing to sum, as in `"ii->i"`, the result is a view. */
CLV_API clv_array *clv_einsum(const char *subscripts, size_t count, clv_array *const *arrays);

/** numpy.tensordot: sums over axis `a_axes[k]` of `a` together with axis `b_axes[k]` of `b`, for
 * each `k` below `count`. If both lists are NULL, those are the last `count` axes of `a` and the
 * first of `b`. The result has the other axes of `a`, and then those of `b`. */
CLV_API clv_array *clv_tensordot(clv_array *a, clv_array *b, int count, const int64_t *a_axes,
                                 const int64_t *b_axes);

/** numpy.inner: sums over the last axis of each. With a 0-d operand it multiplies. Nothing is
 * conjugated. */
CLV_API clv_array *clv_inner(clv_array *a, clv_array *b);

/** The sum of `conj(a) * b` along `axis` of each. Their other axes broadcast. */
CLV_API clv_array *clv_vecdot(clv_array *a, clv_array *b, int axis);

/** The sum of `conj(a) * b` over all elements in row-major order. The shapes may differ. */
CLV_API clv_array *clv_vdot(clv_array *a, clv_array *b);

/** The Kronecker product: a block `a[i, j] * b` for each element of `a`, in any number of axes. */
CLV_API clv_array *clv_kron(clv_array *a, clv_array *b);

/** The cross product of the vectors along the last axes; the other axes broadcast. A vector of two
 * components has 0 as its third. If both are such, the result is the third component alone. */
CLV_API clv_array *clv_cross(clv_array *a, clv_array *b);

/** Which sums clv_convolve() and clv_correlate() give, for lengths `n >= m` in either order. */
typedef enum clv_convolve_mode {
    CLV_CONVOLVE_VALID = 0, /**< the `n - m + 1` for which the operands overlap fully */
    CLV_CONVOLVE_SAME = 1,  /**< the middle `n` */
    CLV_CONVOLVE_FULL = 2   /**< the `n + m - 1` for which they overlap at all */
} clv_convolve_mode;

/** numpy.convolve of two 1-d arrays: element `k` is the sum of `a[j] * v[k - j]`. */
CLV_API clv_array *clv_convolve(clv_array *a, clv_array *v, clv_convolve_mode mode);

/** numpy.correlate of two 1-d arrays: at lag `k`, the sum of `a[j + k] * conj(v[j])`. */
CLV_API clv_array *clv_correlate(clv_array *a, clv_array *v, clv_convolve_mode mode);

#endif
