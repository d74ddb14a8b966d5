/** @file
 * Solves, determinants, factors and norms of matrices, as in numpy.linalg.
 *
 * The last two axes of an operand are its matrices, and the others a stack of them. Each result is
 * an expression, so CLV_ERR_SINGULAR comes from the call that computes it, which waits for the
 * device and then writes nothing. Its message names the first such matrix of the stack.
 */
#ifndef CLVIEW_LINALG_H
#define CLVIEW_LINALG_H

#include <clview/types.h>

/** The `x` for which `a @ x` is `b`, by LU factors with row pivoting. `b` is one vector if it has
 * one axis; otherwise it has matrices, and the two stacks broadcast. */
CLV_API clv_array *clv_solve(clv_array *a, clv_array *b);

/** The inverse of each matrix. clv_solve() is faster and more accurate than a product with it. */
CLV_API clv_array *clv_inv(clv_array *a);

/** How clv_solve_triangular() reads its matrices. Combine these with `|`. */
typedef enum clv_triangular_flag {
    CLV_TRIANGULAR_UPPER = 0,      /**< the upper triangle */
    CLV_TRIANGULAR_LOWER = 1,      /**< the lower triangle instead */
    CLV_TRIANGULAR_UNIT = 2,       /**< with ones in place of its diagonal */
    CLV_TRIANGULAR_TRANSPOSED = 4, /**< and then transposed */
    CLV_TRIANGULAR_CONJUGATED = 8  /**< and conjugated */
} clv_triangular_flag;

/** scipy.linalg.solve_triangular: clv_solve() for one triangle of `a`. The other is ignored. */
CLV_API clv_array *clv_solve_triangular(clv_array *a, clv_array *b, unsigned flags);

/** The determinant of each matrix: 0 for a singular one. */
CLV_API clv_array *clv_det(clv_array *a);

/** The determinant as `sign * exp(logabsdet)`, which does not overflow. A singular matrix gives 0
 * and minus infinity. Both outputs are new handles, or NULL after a failure. */
CLV_API clv_status clv_slogdet(clv_array *a, clv_array **sign, clv_array **logabsdet);

/** The lower triangular `L` for which `L @ conj(L).T` is `a`; or, if `upper`, `conj(L).T`. Only
 * that same triangle of `a` is read. */
CLV_API clv_array *clv_cholesky(clv_array *a, bool upper);

/** The sizes of the factors of an `m` by `n` matrix, where `k` is the lesser of those. */
typedef enum clv_qr_mode {
    CLV_QR_REDUCED = 0, /**< `q` is `m` by `k`, and `r` is `k` by `n` */
    CLV_QR_COMPLETE = 1 /**< `q` is `m` by `m`, and `r` is `m` by `n` */
} clv_qr_mode;

/** Factors `a` as `q @ r`, with orthonormal columns in `q` and an upper triangle in `r`. The
 * outputs are new handles, or NULL after a failure. `q` may be NULL, which saves its work. */
CLV_API clv_status clv_qr(clv_array *a, clv_qr_mode mode, clv_array **q, clv_array **r);

/** The shortest `x` that minimises the norm of `a @ x - b`, for one matrix of full rank and a
 * vector or matrix `b`. It is CLV_ERR_SINGULAR if a singular value of `a` may be below `rcond`
 * times the greatest. A negative `rcond` stands for NumPy's default. */
CLV_API clv_array *clv_lstsq(clv_array *a, clv_array *b, double rcond);

/** The product of `exponent` copies of each matrix, or of its inverse if that is negative. */
CLV_API clv_array *clv_matrix_power(clv_array *a, int64_t exponent);

/** A norm of matrices, with its `ord` in NumPy. The sums are of absolute values. */
typedef enum clv_matrix_norm_kind {
    CLV_NORM_FROBENIUS = 0,  /**< `'fro'`: the root of the sum of squares */
    CLV_NORM_MAX_COLUMN = 1, /**< 1: the greatest sum of a column */
    CLV_NORM_MIN_COLUMN = 2, /**< -1: the least sum of a column */
    CLV_NORM_MAX_ROW = 3,    /**< `inf`: the greatest sum of a row */
    CLV_NORM_MIN_ROW = 4     /**< `-inf`: the least sum of a row */
} clv_matrix_norm_kind;

/** The norm of each matrix along two axes, which are usually -2 and -1. */
CLV_API clv_array *clv_matrix_norm(clv_array *a, int row_axis, int column_axis, bool keepdims,
                                   clv_matrix_norm_kind kind);

#endif
