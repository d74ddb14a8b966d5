/* Generated products, at sizes that cross their tiles and blocks. */
#include "api/context.h"
#include "support/products.h"
#include "support/support.h"

#include <string.h>

PRODUCTS_BY("generated")

START_TEST(tiles_end_anywhere) {
    ck_assert_int_eq(check_product(FILLED(301, 275), FILLED(301, 531), FILLED(531, 275)), 0);
    ck_assert_int_eq(check_product(FILLED(17, 33), FILLED(17, 130), FILLED(130, 33)), 0);
}
END_TEST

START_TEST(views_and_work_fuse_into_one_launch) {
    clv_array *a = formula_of(FILLED(90, 70), "a.T[::-1, 3:] + 1");
    clv_array *b = formula_of(FILLED(87, 90), "roll(a, 5, axis=0)[:, ::2]");
    clv_array *c = formula_of(FILLED(45, 140), "a.T[::2]");
    ck_assert_int_eq(check_product(c, a, b), 0);
    const double complex *plain = values_on_host(c);

    clv_array *bias = FILLED(45), *out = FILLED(70, 45);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(clv_run(ctx, "out[...] = maximum(sum(a[:, :, None] * b, axis=1) + bias, 0)",
                      CLV_ARGS(a, b, bias, out)));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
    const double complex *found = values_on_host(out), *added = values_on_host(bias);
    for (int at = 0; at < 70 * 45; at++) {
        double sum = creal(plain[at] + added[at % 45]);
        ck_assert(found[at] == (sum > 0 ? sum : 0));
    }
}
END_TEST

START_TEST(a_product_may_overwrite_its_operands) {
    clv_array *a = FILLED(300, 300);
    check_product(a, a, clv_transpose(a));
}
END_TEST

START_TEST(stacks_broadcast_without_copies) {
    clv_array *c = FILLED(3, 5, 17, 18);
    ck_assert_int_eq(check_product(c, FILLED(3, 1, 17, 19), FILLED(5, 19, 18)), 0);
}
END_TEST

START_TEST(other_types) {
    const clv_dtype types[] = {CLV_I32, CLV_C64, CLV_F64};
    for (int k = 0; k < 2 + ctx->executor.capabilities->fp64; k++)
        check_product(whole_numbers(types[k], CLV_DIMS(33, 35)),
                      whole_numbers(types[k], CLV_DIMS(33, 34)),
                      whole_numbers(types[k], CLV_DIMS(34, 35)));
}
END_TEST

START_TEST(narrow_integers_wrap) {
    clv_array *a = clv_full(ctx, CLV_I8, CLV_DIMS(40, 41), clv_num(ctx, -7));
    EXPECT(formula_of(a, "(a @ a.T)[39, 38]"), CLV_I8, "()", 41 * 49 - 8 * 256);
}
END_TEST

/* Added in turn, the terms would be 0.1% short. */
START_TEST(long_products_are_as_accurate_as_sums) {
    clv_array *a = clv_full(ctx, CLV_F32, CLV_DIMS(16, 200003), clv_num(ctx, 0.1));
    clv_array *b = clv_ones(ctx, CLV_F32, CLV_DIMS(200003, 17));
    EXPECT_NEAR(clv_formula(ctx, "(a @ b)[15, 16]", CLV_ARGS(a, b)), 1e-5, CLV_F32, "()", 20000.3);
}
END_TEST

/* The first matrix is in two products, and one of them is behind a condition. */
START_TEST(gradients_are_products_too) {
    clv_array *a = FILLED(40, 50), *b = FILLED(50, 45), *c = FILLED(50, 45), *g = FILLED(40, 45);
    const char *loss = "y = a @ b; loss = sum(where(y > 0, y, 0) * g) + sum(a @ c)\n";
    char text[256];
    snprintf(text, sizeof text, "%s%s", loss,
             "all(grad(loss, a) == ((y > 0) * g) @ b.T + sum(c, axis=1))");
    EXPECT(clv_formula(ctx, text, CLV_ARGS(a, b, c, g)), CLV_BOOL, "()", 1);

    snprintf(text, sizeof text, "%s%s", loss, "grad(loss, b)");
    char plan[1 << 16] = "";
    FILE *stream = fmemopen(plan, sizeof plan - 1, "w");
    EXPECT_OK(clv_explain(FILLED(50, 45), clv_formula(ctx, text, CLV_ARGS(a, b, c, g)), stream));
    fclose(stream);
    const char *first = strstr(plan, "#define LEFT_AT");
    ck_assert(first && strstr(first + 1, "#define LEFT_AT"));
}
END_TEST

START_TEST(an_outer_product_keeps_its_condition) {
    NEEDS_FP64();
    EXPECT(clv_formula(ctx,
                       "a = copy(where(arange(200) == 0, nan, 1.0)); b = ones(200)\n"
                       "rows = sum(a[:, None] * b, axis=1)\n"
                       "grad(sum(where(arange(200) > 0, rows, 0)), b)[7].astype(float32)",
                       NULL, 0, NULL),
           CLV_F32, "()", 199);
}
END_TEST

START_TEST(one_part_may_overflow_alone) {
    clv_array *a = clv_full(ctx, CLV_C64, CLV_DIMS(40, 40), clv_complex(ctx, 1e30, 0));
    clv_array *b = clv_full(ctx, CLV_C64, CLV_DIMS(40, 40), clv_complex(ctx, 0, 1e30));
    EXPECT(
        clv_formula(ctx, "c = copy(a @ b); all((c.real == 0) & (c.imag == inf))", CLV_ARGS(a, b)),
        CLV_BOOL, "()", 1);
}
END_TEST

START_TEST(each_phase_has_room_for_many_operands) {
    clv_array *a = FILLED(440, 40), *sum = clv_num(ctx, 0);
    for (int k = 0; k < 400; k++)
        sum = clv_add(sum, clv_slice(a, 0, k, k + 40, 1));
    FILE *nowhere = fopen("/dev/null", "w");
    EXPECT_OK(clv_explain_copy(clv_add(clv_matmul(sum, sum), sum), nowhere));
    fclose(nowhere);
}
END_TEST

DEVICE_TESTS(an_outer_product_keeps_its_condition, one_part_may_overflow_alone,
             each_phase_has_room_for_many_operands, tiles_end_anywhere,
             views_and_work_fuse_into_one_launch, a_product_may_overwrite_its_operands,
             stacks_broadcast_without_copies, other_types, narrow_integers_wrap,
             long_products_are_as_accurate_as_sums, gradients_are_products_too)
