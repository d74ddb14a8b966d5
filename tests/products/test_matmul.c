/* Products that are large enough for CLBlast. Each routine and precision takes seconds to build, so
 * float32 covers the views, and the others one product each. */
#include "api/context.h"
#include "support/products.h"
#include "support/support.h"

#include <complex.h>
#include <math.h>
#include <string.h>

PRODUCTS_BY("clblast")

START_TEST(addressable_views_need_no_copy) {
    for (int flips = 0; flips < 8; flips++) {
        clv_array *a = formula_of(FILLED(50, 50), flips & 1 ? "a.T[1:38, 3:44]" : "a[1:38, 3:44]");
        clv_array *b = formula_of(FILLED(52, 52), flips & 2 ? "a.T[:41, 7:40]" : "a[:41, 7:40]");
        clv_array *c =
            formula_of(FILLED(80, 80), flips & 4 ? "a.T[5:42, :66:2]" : "a[5:79:2, 1:34]");
        ck_assert_int_eq(check_product(c, a, b), 0);
    }
}
END_TEST

START_TEST(the_rest_of_the_destination_is_left_alone) {
    clv_array *whole = FILLED(40, 40);
    const double complex *before = values_on_host(whole);
    check_product(formula_of(whole, "a[1:38, 2:35]"), FILLED(37, 41), FILLED(41, 33));
    const double complex *after = values_on_host(whole);
    for (int at = 0; at < 40 * 40; at++)
        if (at / 40 < 1 || at / 40 >= 38 || at % 40 < 2 || at % 40 >= 35)
            ck_assert(after[at] == before[at]);
}
END_TEST

START_TEST(other_views_are_packed) {
    clv_array *a = FILLED(40, 40), *b = FILLED(40, 40), *c = FILLED(40, 40);
    int64_t matrix_bytes = 40 * 40 * 4;
    ck_assert_int_eq(check_product(c, formula_of(a, "a[::-1]"), b), matrix_bytes);
    ck_assert_int_eq(check_product(formula_of(c, "a[::-1]"), a, b), matrix_bytes);
    ck_assert_int_eq(check_product(c, a, formula_of(b, "a + 1")), matrix_bytes);
    check_product(c, formula_of(a, "broadcast_to(a[0], (40, 40))"), b);
    check_product(c, clv_sliding_window(FILLED(79), 0, 40), b);
    check_product(c, formula_of(a, "(a @ a).T"), b);
    check_product(a, a, a);
}
END_TEST

START_TEST(vectors_ignore_what_the_destination_held) {
    clv_array *matrix = FILLED(190, 180), *out = FILLED(380);
    clv_array *rows = formula_of(out, "a[::2]"), *columns = formula_of(out, "a[1:181]");
    EXPECT_OK(clv_assign(out, clv_num(ctx, NAN)));
    check_product(rows, matrix, formula_of(FILLED(180, 3), "a[:, 1]"));
    EXPECT_OK(clv_assign(out, clv_num(ctx, NAN)));
    check_product(columns, FILLED(190), matrix);
    check_product(columns, clv_transpose(matrix), FILLED(190));
    ck_assert_int_eq(check_product(FILLED(190, 1), matrix, FILLED(180, 1)), 0);
}
END_TEST

START_TEST(matrices_ignore_what_the_destination_held) {
    clv_array *c = FILLED(40, 40);
    EXPECT_OK(clv_assign(c, clv_num(ctx, NAN)));
    check_product(c, FILLED(40, 40), FILLED(40, 40));
}
END_TEST

START_TEST(stacks_broadcast_without_copies) {
    clv_array *c = FILLED(3, 5, 17, 13);
    ck_assert_int_eq(check_product(c, FILLED(3, 5, 17, 19), FILLED(3, 5, 19, 13)), 0);
    ck_assert_int_eq(check_product(c, FILLED(3, 5, 17, 19), FILLED(19, 13)), 0);
    ck_assert_int_eq(check_product(c, FILLED(17, 19), FILLED(3, 5, 19, 13)), 0);
    ck_assert_int_eq(check_product(c, FILLED(3, 1, 17, 19), FILLED(5, 19, 13)), 0);
    ck_assert_int_eq(check_product(clv_swapaxes(FILLED(5, 3, 17, 13), 0, 1),
                                   clv_swapaxes(FILLED(3, 17, 5, 19), 1, 2), FILLED(3, 5, 19, 13)),
                     0);
    /* One matrix is packed, not fifteen. */
    ck_assert_int_eq(check_product(c, formula_of(FILLED(17, 19), "a[::-1]"), FILLED(3, 5, 19, 13)),
                     17 * 19 * 4);
}
END_TEST

/* Sizes that CLBlast's tiled kernels take without padding. */
START_TEST(large_stacks_keep_their_offsets_and_strides) {
    enum { SIDE = 128 };
    clv_array *a = clv_slice(FILLED(3, SIDE, SIDE), 0, 1, 3, 1), *c = FILLED(2, SIDE, SIDE);
    check_product(c, a, FILLED(2, SIDE, SIDE));
    check_product(c, FILLED(SIDE, SIDE), a);
}
END_TEST

START_TEST(long_inner_axes_are_cut_into_blocks) {
    check_product(FILLED(7, 5), FILLED(7, 1300), FILLED(1300, 5));
    check_product(FILLED(7, 5), clv_transpose(FILLED(1280, 7)), clv_transpose(FILLED(5, 1280)));
    check_product(FILLED(2, 3, 7, 5), FILLED(2, 1, 7, 1025),
                  formula_of(FILLED(3, 1025, 5), "a[::-1]"));
    check_product(FILLED(6, 1, 5), FILLED(6, 1, 1100), FILLED(1100, 5));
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
        check_product(whole_numbers(types[k], CLV_DIMS(33, 35)),
                      whole_numbers(types[k], CLV_DIMS(33, 34)),
                      whole_numbers(types[k], CLV_DIMS(34, 35)));
}
END_TEST

START_TEST(explaining_launches_nothing) {
    clv_array *a = FILLED(40, 40), *c = FILLED(40, 40);
    clv_array *product = clv_matmul(formula_of(a, "a[::-1]"), a);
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
