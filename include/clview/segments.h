/** @file
 * Reductions over segments, and products with sparse matrices. Each gives an expression.
 *
 * The values fuse into the kernel. Index arrays are checked as clv_take() checks them, which waits
 * for the device once for as long as they stay unchanged, but here a negative index is an error.
 */
#ifndef CLVIEW_SEGMENTS_H
#define CLVIEW_SEGMENTS_H

#include <clview/types.h>

/** numpy.add.reduceat: result `k` along `axis` is the sum from `indices[k]` up to `indices[k + 1]`,
 * or for the last one to the end. Where the next index is not greater, it is the one element at
 * `indices[k]`, so no segment is empty. Types are those of clv_sum(). */
CLV_API clv_array *clv_add_reduceat(clv_array *a, int axis, clv_array *indices);

/** clv_add_reduceat() for products. */
CLV_API clv_array *clv_multiply_reduceat(clv_array *a, int axis, clv_array *indices);

/** clv_add_reduceat() for the least elements, which keep their type. NaN propagates. */
CLV_API clv_array *clv_minimum_reduceat(clv_array *a, int axis, clv_array *indices);

/** clv_minimum_reduceat() for the greatest. */
CLV_API clv_array *clv_maximum_reduceat(clv_array *a, int axis, clv_array *indices);

/** `A @ x`, for a vector or a matrix `x` and a matrix `A` in compressed sparse rows.
 *
 * Row `k` has the entries from `indptr[k]` up to `indptr[k + 1]` of `data`, in the columns that
 * `indices` gives. `indptr` goes from 0 to the number of entries, and never falls. An empty row
 * gives 0, and entries in one place add up. The type is that of `data * x`. */
CLV_API clv_array *clv_csr_matmul(clv_array *data, clv_array *indices, clv_array *indptr,
                                  clv_array *x);

/** `A.T @ x` for the same matrix, which has this many `columns`. Nothing is conjugated. */
CLV_API clv_array *clv_csr_transposed_matmul(clv_array *data, clv_array *indices, clv_array *indptr,
                                             int64_t columns, clv_array *x);

/** `A @ x`, or `A.T @ x` if `transposed`, for what clv_load() makes of a CSR or CSC matrix from
 * scipy.sparse.save_npz. Any record with the fields `data`, `indices`, `indptr` and `shape` will
 * do; without a `format` it is CSR. */
CLV_API clv_array *clv_sparse_matmul(clv_array *matrix, clv_array *x, bool transposed);

#endif
