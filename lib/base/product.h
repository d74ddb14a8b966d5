/* A matrix product as CLBlast takes it. No size is 0, and no operand reaches past BLAS_MAX_INDEX.
 */
#ifndef CLVIEW_BASE_PRODUCT_H
#define CLVIEW_BASE_PRODUCT_H

#include "base/storage.h"

/* CLBlast's kernels index with int. */
#define BLAS_MAX_INDEX ((int64_t)INT32_MAX)

/* They also cast buffers to pointers to wide vectors. */
enum { BLAS_ALIGNMENT = 64 };

/* All numbers count elements. */
typedef struct BlasMatrix {
    Storage *storage;
    int64_t offset;
    bool column_major;
    int64_t leading;      /* between rows, or between columns if column-major */
    int64_t batch_stride; /* not negative */
} BlasMatrix;

/* c (m x n) = a (m x k) times b (k x n), for each of `batch` matrices. */
typedef struct BlasProduct {
    clv_dtype dtype;
    int64_t batch, m, n, k;
    BlasMatrix a, b, c;
} BlasProduct;

/* Whether the product goes to GEMV, which keeps any NaN in `c`. The caller must zero `c` first. */
static inline bool blas_uses_gemv(const BlasProduct *product) {
    return product->batch == 1 && (product->m == 1 || product->n == 1);
}

#endif
