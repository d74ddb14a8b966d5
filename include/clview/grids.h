/** @file
 * Grids of coordinates, and the triangles and diagonals of matrices.
 */
#ifndef CLVIEW_GRIDS_H
#define CLVIEW_GRIDS_H

#include <clview/types.h>

/** Which axis of a grid each vector of clv_meshgrid() runs along. */
typedef enum clv_grid_indexing {
    CLV_GRID_XY = 0, /**< The first along the columns and the second down the rows, as in plots. */
    CLV_GRID_IJ = 1  /**< Vector k along axis k. */
} clv_grid_indexing;

/** Sets `count` expressions in `grids`, each of which repeats one of `vectors`, flattened, along
 * the axes of all the others. With `sparse` those axes have length 1. On failure all are NULL. */
CLV_API clv_status clv_meshgrid(size_t count, clv_array *const *vectors, clv_grid_indexing indexing,
                                bool sparse, clv_array **grids);

/** An expression of shape (rank, dims...), whose row k holds each position's coordinate along axis
 * k. */
CLV_API clv_array *clv_indices(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims);

/** The int64 coordinates of row-major `positions` in an array of shape `dims`. Row k of the result
 * is item k of the tuple that NumPy gives. Checks the positions, and so may wait. */
CLV_API clv_array *clv_unravel_index(clv_array *positions, int rank, const int64_t *dims);

/** The coordinates of the non-zero elements, as a stored int64 array of shape (count, rank). Waits
 * for the count. */
CLV_API clv_array *clv_argwhere(clv_array *a);

/** The row-major positions of the non-zero elements, as a stored int64 vector. Waits for the
 * count. */
CLV_API clv_array *clv_flatnonzero(clv_array *a);

/** Each matrix of `a` with zeros above the diagonal that is `offset` above the main one. */
CLV_API clv_array *clv_tril(clv_array *a, int64_t offset);

/** Each matrix of `a` with zeros below the diagonal that is `offset` above the main one. */
CLV_API clv_array *clv_triu(clv_array *a, int64_t offset);

/** Of a vector, the expression for a square matrix that has it `offset` above the main diagonal.
 * Of a matrix, the view of that diagonal. */
CLV_API clv_array *clv_diag(clv_array *a, int64_t offset);

/** The sum of clv_diagonal() over its last axis. */
CLV_API clv_array *clv_trace(clv_array *a, int64_t offset, int axis1, int axis2);

#endif
