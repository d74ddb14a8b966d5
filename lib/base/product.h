/* Matrix products: the tiles of generated kernels, and a call as CLBlast takes it. */
#ifndef CLVIEW_BASE_PRODUCT_H
#define CLVIEW_BASE_PRODUCT_H

#include "base/storage.h"

enum {
    /* A CPU's largest tile, for 4-byte numbers. Its sides are multiples of those of the blocks of
     * sums that a kernel keeps in registers. */
    CPU_PRODUCT_ROWS = 144,
    CPU_PRODUCT_COLUMNS = 256,
    /* A GPU's tile is square, and takes this many terms at a time. */
    GPU_PRODUCT_SIDE = 64,
    GPU_PRODUCT_STEP = 16,
    /* The rows of a block in local memory start in different banks, and at whole vectors. */
    GPU_PRODUCT_PITCH = GPU_PRODUCT_SIDE + 4,
    /* A kernel adds terms in runs, and then adds the runs. More terms would cost it accuracy. */
    DEEPEST_PRODUCT = 1 << 15,
};

static inline int64_t gpu_product_local_bytes(int size) {
    return 2L * GPU_PRODUCT_STEP * GPU_PRODUCT_PITCH * size;
}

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

/* c (m x n) = a (m x k) times b (k x n), for each of `batch` matrices. No size is 0, and no
 * operand reaches past BLAS_MAX_INDEX. */
typedef struct BlasProduct {
    clv_dtype dtype;
    int64_t batch, m, n, k;
    BlasMatrix a, b, c;
} BlasProduct;

/* Whether the product goes to GEMV. That multiplies the old `c` by zero, which would keep any NaN
 * there, so the caller must zero `c` first. */
static inline bool blas_uses_gemv(const BlasProduct *product) {
    return product->batch == 1 && (product->m == 1 || product->n == 1);
}

#endif
