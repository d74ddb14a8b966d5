#include "support/products.h"

#include "api/context.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static uint64_t seed = 1;

clv_array *whole_numbers(clv_dtype dtype, int rank, const int64_t *dims) {
    size_t count = dtype == CLV_C64 ? 2 : 1;
    for (int axis = 0; axis < rank; axis++)
        count *= (size_t)dims[axis];
    double *values = malloc(count * sizeof *values);
    for (size_t k = 0; k < count; k++)
        values[k] = (double)test_random(&seed, 9) - 4;
    clv_array *vector = test_array(dtype, count, values);
    free(values);
    return clv_reshape(vector, rank, dims);
}

clv_array *formula_of(clv_array *a, const char *text) {
    return clv_formula(ctx, text, CLV_ARGS(a));
}

const double complex *values_on_host(clv_array *a) {
    ck_assert_msg(a, "%s", clv_last_error());
    size_t count = (size_t)clv_size(a);
    double complex *values = pool_array(count, sizeof *values);
    EXPECT_OK(clv_read(a, CLV_C128, values, count * sizeof *values));
    return values;
}

/* `a` broadcast to the batch axes of `like`, with these matrix axes. */
static const double complex *stack_of(clv_array *a, clv_array *like, int batch_rank, int64_t rows,
                                      int64_t columns) {
    if (clv_rank(a) == 1)
        return values_on_host(a);
    int64_t dims[CLV_MAX_RANK];
    memcpy(dims, clv_shape(like), (size_t)batch_rank * sizeof *dims);
    dims[batch_rank] = rows;
    dims[batch_rank + 1] = columns;
    return values_on_host(clv_broadcast_to(a, batch_rank + 2, dims));
}

int64_t check_product(clv_array *c, clv_array *a, clv_array *b) {
    ck_assert_msg(a && b && c, "%s", clv_last_error());
    int64_t m = clv_rank(a) > 1 ? clv_dim(a, -2) : 1, k = clv_dim(a, -1);
    int64_t n = clv_rank(b) > 1 ? clv_dim(b, -1) : 1;
    int batch_rank = clv_rank(c) - (clv_rank(a) > 1) - (clv_rank(b) > 1);
    const double complex *left = stack_of(a, c, batch_rank, m, k);
    const double complex *right = stack_of(b, c, batch_rank, k, n);

    int64_t allocated = device_counters(ctx->device)->bytes_allocated;
    EXPECT_OK(clv_assign(c, clv_matmul(a, b)));
    allocated = device_counters(ctx->device)->bytes_allocated - allocated;

    const double complex *found = values_on_host(c);
    for (int64_t at = 0, size = clv_size(c); at < size; at++) {
        int64_t row = at / n, matrix = row / m;
        double complex sum = 0;
        for (int64_t inner = 0; inner < k; inner++)
            sum += left[row * k + inner] * right[(matrix * k + inner) * n + at % n];
        if (found[at] != sum)
            ck_abort_msg("element %ld is %g, not %g", (long)at, creal(found[at]), creal(sum));
    }
    return allocated;
}
