/* Products that are large enough for CLBlast. Each routine and precision takes seconds to build, so
 * float32 covers the views, and the others one product each. */
#include "api/context.h"
#include "support/support.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 1;

/* Small whole numbers, so that every product is exact. */
static clv_array *filled(clv_dtype dtype, int rank, const int64_t *dims) {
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

#define FILLED(...) filled(CLV_F32, CLV_DIMS(__VA_ARGS__))

static clv_array *view(clv_array *a, const char *text) {
    return clv_formula(ctx, text, CLV_ARGS(a));
}

/* Until the end of the test. */
static const double complex *on_host(clv_array *a) {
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
        return on_host(a);
    int64_t dims[CLV_MAX_RANK];
    memcpy(dims, clv_shape(like), (size_t)batch_rank * sizeof *dims);
    dims[batch_rank] = rows;
    dims[batch_rank + 1] = columns;
    return on_host(clv_broadcast_to(a, batch_rank + 2, dims));
}

/* Assigns a @ b to `c` and compares with plain loops. Returns the bytes of temporaries. */
static int64_t multiply(clv_array *c, clv_array *a, clv_array *b) {
    ck_assert_msg(a && b && c, "%s", clv_last_error());
    int64_t m = clv_rank(a) > 1 ? clv_dim(a, -2) : 1, k = clv_dim(a, -1);
    int64_t n = clv_rank(b) > 1 ? clv_dim(b, -1) : 1;
    int batch_rank = clv_rank(c) - (clv_rank(a) > 1) - (clv_rank(b) > 1);
    const double complex *left = stack_of(a, c, batch_rank, m, k);
    const double complex *right = stack_of(b, c, batch_rank, k, n);

    int64_t allocated = device_counters(ctx->device)->bytes_allocated;
    EXPECT_OK(clv_assign(c, clv_matmul(a, b)));
    allocated = device_counters(ctx->device)->bytes_allocated - allocated;

    const double complex *found = on_host(c);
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

START_TEST(addressable_views_need_no_copy) {
    for (int flips = 0; flips < 8; flips++) {
        clv_array *a = view(FILLED(50, 50), flips & 1 ? "a.T[1:38, 3:44]" : "a[1:38, 3:44]");
        clv_array *b = view(FILLED(52, 52), flips & 2 ? "a.T[:41, 7:40]" : "a[:41, 7:40]");
        clv_array *c = view(FILLED(80, 80), flips & 4 ? "a.T[5:42, :66:2]" : "a[5:79:2, 1:34]");
        ck_assert_int_eq(multiply(c, a, b), 0);
    }
}
END_TEST

START_TEST(the_rest_of_the_destination_is_left_alone) {
    clv_array *whole = FILLED(40, 40);
    const double complex *before = on_host(whole);
    multiply(view(whole, "a[1:38, 2:35]"), FILLED(37, 41), FILLED(41, 33));
    const double complex *after = on_host(whole);
    for (int at = 0; at < 40 * 40; at++)
        if (at / 40 < 1 || at / 40 >= 38 || at % 40 < 2 || at % 40 >= 35)
            ck_assert(after[at] == before[at]);
}
END_TEST

START_TEST(other_views_are_packed) {
    clv_array *a = FILLED(40, 40), *b = FILLED(40, 40), *c = FILLED(40, 40);
    int64_t matrix_bytes = 40 * 40 * 4;
    ck_assert_int_eq(multiply(c, view(a, "a[::-1]"), b), matrix_bytes);
    ck_assert_int_eq(multiply(view(c, "a[::-1]"), a, b), matrix_bytes);
    ck_assert_int_eq(multiply(c, a, view(b, "a + 1")), matrix_bytes);
    multiply(c, view(a, "broadcast_to(a[0], (40, 40))"), b);
    multiply(c, clv_sliding_window(FILLED(79), 0, 40), b);
    multiply(c, view(a, "(a @ a).T"), b);
    multiply(a, a, a);
}
END_TEST

START_TEST(vectors_ignore_what_the_destination_held) {
    clv_array *matrix = FILLED(190, 180), *out = FILLED(380);
    clv_array *rows = view(out, "a[::2]"), *columns = view(out, "a[1:181]");
    EXPECT_OK(clv_assign(out, clv_num(ctx, NAN)));
    multiply(rows, matrix, view(FILLED(180, 3), "a[:, 1]"));
    EXPECT_OK(clv_assign(out, clv_num(ctx, NAN)));
    multiply(columns, FILLED(190), matrix);
    multiply(columns, clv_transpose(matrix), FILLED(190));
    ck_assert_int_eq(multiply(FILLED(190, 1), matrix, FILLED(180, 1)), 0);
}
END_TEST

START_TEST(matrices_ignore_what_the_destination_held) {
    clv_array *c = FILLED(40, 40);
    EXPECT_OK(clv_assign(c, clv_num(ctx, NAN)));
    multiply(c, FILLED(40, 40), FILLED(40, 40));
}
END_TEST

START_TEST(stacks_broadcast_without_copies) {
    clv_array *c = FILLED(3, 5, 17, 13);
    ck_assert_int_eq(multiply(c, FILLED(3, 5, 17, 19), FILLED(3, 5, 19, 13)), 0);
    ck_assert_int_eq(multiply(c, FILLED(3, 5, 17, 19), FILLED(19, 13)), 0);
    ck_assert_int_eq(multiply(c, FILLED(17, 19), FILLED(3, 5, 19, 13)), 0);
    ck_assert_int_eq(multiply(c, FILLED(3, 1, 17, 19), FILLED(5, 19, 13)), 0);
    ck_assert_int_eq(multiply(clv_swapaxes(FILLED(5, 3, 17, 13), 0, 1),
                              clv_swapaxes(FILLED(3, 17, 5, 19), 1, 2), FILLED(3, 5, 19, 13)),
                     0);
    /* One matrix is packed, not fifteen. */
    ck_assert_int_eq(multiply(c, view(FILLED(17, 19), "a[::-1]"), FILLED(3, 5, 19, 13)),
                     17 * 19 * 4);
}
END_TEST

/* Sizes that CLBlast's tiled kernels take without padding. */
START_TEST(large_stacks_keep_their_offsets_and_strides) {
    enum { SIDE = 128 };
    clv_array *a = clv_slice(FILLED(3, SIDE, SIDE), 0, 1, 3, 1), *c = FILLED(2, SIDE, SIDE);
    multiply(c, a, FILLED(2, SIDE, SIDE));
    multiply(c, FILLED(SIDE, SIDE), a);
}
END_TEST

START_TEST(long_inner_axes_are_cut_into_blocks) {
    multiply(FILLED(7, 5), FILLED(7, 1300), FILLED(1300, 5));
    multiply(FILLED(7, 5), clv_transpose(FILLED(1280, 7)), clv_transpose(FILLED(5, 1280)));
    multiply(FILLED(2, 3, 7, 5), FILLED(2, 1, 7, 1025), view(FILLED(3, 1025, 5), "a[::-1]"));
    multiply(FILLED(6, 1, 5), FILLED(6, 1, 1100), FILLED(1100, 5));
}
END_TEST

/* Added in turn, the terms would be 0.1% short. */
START_TEST(long_products_are_as_accurate_as_sums) {
    clv_array *a = clv_full(ctx, CLV_F32, CLV_DIMS(6, 200001), clv_num(ctx, 0.1));
    clv_array *b = clv_ones(ctx, CLV_F32, CLV_DIMS(200001, 5));
    const char *const products[] = {"(a @ b)[5, 4]", "(a @ b[:, 0])[5]",
                                    "w = ones((6, 5), float32); grad(sum(a.T @ w * b), w)[5, 4]"};
    for (int k = 0; k < 3; k++)
        EXPECT_NEAR(clv_formula(ctx, products[k], CLV_ARGS(a, b)), 1e-5, CLV_F32, "()", 20000.1);
}
END_TEST

START_TEST(gradients_pass_through_blocks) {
    clv_array *a = FILLED(7, 1300), *b = FILLED(1300, 5), *g = FILLED(7, 5);
    EXPECT(clv_formula(ctx,
                       "loss = sum(a @ b * g)\n"
                       "all(grad(loss, a) == g @ b.T) & all(grad(loss, b) == a.T @ g)",
                       CLV_ARGS(a, b, g)),
           CLV_BOOL, "()", 1);
}
END_TEST

START_TEST(other_precisions) {
    const clv_dtype types[] = {CLV_C64, CLV_F64};
    for (int k = 0; k < 1 + ctx->executor.capabilities->fp64; k++)
        multiply(filled(types[k], CLV_DIMS(33, 35)), filled(types[k], CLV_DIMS(33, 34)),
                 filled(types[k], CLV_DIMS(34, 35)));
}
END_TEST

START_TEST(explaining_launches_nothing) {
    clv_array *a = FILLED(40, 40), *c = FILLED(40, 40);
    clv_array *product = clv_matmul(view(a, "a[::-1]"), a);
    char text[1 << 16] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(clv_explain(c, product, stream));
    fclose(stream);
    ck_assert_ptr_nonnull(strstr(text, "CLBlast GEMM, float32 (40, 40) @ (40, 40)"));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
}
END_TEST

DEVICE_TESTS(addressable_views_need_no_copy, the_rest_of_the_destination_is_left_alone,
             other_views_are_packed, vectors_ignore_what_the_destination_held,
             matrices_ignore_what_the_destination_held, stacks_broadcast_without_copies,
             large_stacks_keep_their_offsets_and_strides, long_inner_axes_are_cut_into_blocks,
             long_products_are_as_accurate_as_sums, gradients_pass_through_blocks, other_precisions,
             explaining_launches_nothing)
