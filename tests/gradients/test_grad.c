/* What gradients cost, and those that need arrays large enough for vectors or for CLBlast. */
#include "support/differences.h"

#include <math.h>

static int64_t launches_to_assign(clv_array *destination, clv_array *source) {
    int64_t before = clv_counter(ctx, "launches");
    EXPECT_OK(clv_assign(destination, source));
    return clv_counter(ctx, "launches") - before;
}

START_TEST(the_gradient_of_a_stencil_is_one_stencil) {
    enum { ROWS = 21, COLUMNS = 37 };
    clv_array *u = clv_zeros(ctx, CLV_F32, CLV_DIMS(ROWS, COLUMNS));
    clv_array *w = COUNTING(CLV_F32, ROWS - 2, COLUMNS - 2);
    clv_array *gradient = clv_formula(
        ctx, "grad(sum(w * (u[2:, 1:-1] + u[:-2, 1:-1] + 2 * u[1:-1, 2:] - u[1:-1, :-2])), u)",
        CLV_ARGS(u, w));
    clv_array *out = clv_empty_like(u);
    /* One kernel may store each of the two scaled copies of w. */
    ck_assert_int_le(launches_to_assign(out, gradient), 2);
    static double want[ROWS][COLUMNS];
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS - 1; j++) {
            double weight = (i - 1) * (COLUMNS - 2) + j - 1;
            want[i + 1][j] += weight;
            want[i - 1][j] += weight;
            want[i][j + 1] += 2 * weight;
            want[i][j - 1] -= weight;
        }
    EXPECT_VALUES(out, 0, CLV_F32, "(21, 37)", (size_t)ROWS * COLUMNS, (const double *)want);
    clv_array *periodic = clv_formula(
        ctx, "grad(sum(out * (roll(u, 1, axis=0) + roll(u, -1, axis=1))), u)", CLV_ARGS(u, out));
    ck_assert_int_eq(launches_to_assign(clv_empty_like(u), periodic), 1);
}
END_TEST

START_TEST(a_hundred_components_share_one_vector) {
    NEEDS_FP64();
    enum { PARTS = 100, LENGTH = 64 };
    char names[PARTS][16];
    const char *pointers[PARTS];
    clv_array *parts[PARTS];
    for (int k = 0; k < PARTS; k++) {
        snprintf(names[k], sizeof names[k], "p%d", k);
        pointers[k] = names[k];
        parts[k] = COUNTING(CLV_F64, LENGTH);
    }
    clv_array *p = clv_components_named(pointers, PARTS, parts);
    clv_array *total = clv_num(ctx, 0);
    static double want[PARTS][LENGTH];
    for (int k = 1; k < PARTS; k++) {
        total = clv_add(total, clv_mul(clv_square(clv_field_at(p, k)), clv_num(ctx, k)));
        for (int i = 0; i < LENGTH; i++)
            want[k][i] = 2.0 * k * i;
    }
    int64_t before = clv_counter(ctx, "device_bytes");
    clv_array *gradient = clv_grad(clv_sum(total), p);
    EXPECT_VALUES(gradient, 0, CLV_F64, "(6400,)", (size_t)PARTS * LENGTH, (const double *)want);
    ck_assert_int_le(clv_counter(ctx, "device_bytes") - before, 2 * (int64_t)sizeof want);
}
END_TEST

START_TEST(ties_are_found_in_stored_values) {
    enum { COUNT = 1003 };
    float values[COUNT];
    double want[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        values[i] = i % 334 == 0 ? 0.7310586F : (float)i / 2000;
    for (int i = 0; i < COUNT; i += 334)
        want[i] = exp((double)values[i]) / 4;
    clv_array *x = clv_from_host(ctx, CLV_F32, CLV_DIMS(COUNT), values);
    EXPECT_VALUES(clv_grad(clv_max(clv_exp(x)), x), 1e-6, CLV_F32, "(1003,)", COUNT, want);
}
END_TEST

static clv_array *loss_of_product(clv_array *x, const void *argument) {
    (void)argument;
    return clv_formula(ctx, "sum(sin(x[:1440].reshape(36, 40) @ x[1440:].reshape(40, 34)))",
                       CLV_ARGS(x));
}

START_TEST(large_products_match_differences) {
    NEEDS_FP64();
    uint64_t state = 3;
    expect_derivatives(loss_of_product, NULL, random_vector(&state, 1440 + 1360, -0.3, 0.3), 4,
                       "matmul");
}
END_TEST

START_TEST(long_and_shared_graphs_take_linear_time) {
    NEEDS_FP64();
    clv_array *s = clv_num(ctx, 1);
    clv_array *chain = s;
    for (int k = 0; k < 100000; k++)
        chain = clv_add(chain, s);
    EXPECT(clv_grad(chain, s), CLV_F64, "()", 100001);
    clv_array *x = ARRAY(CLV_F64, 1, 2);
    clv_array *doubled = x;
    for (int k = 0; k < 50; k++)
        doubled = clv_add(doubled, doubled);
    EXPECT(clv_grad(clv_sum(doubled), x), CLV_F64, "(2,)", 0x1p50, 0x1p50);
}
END_TEST

DEVICE_TESTS(the_gradient_of_a_stencil_is_one_stencil, a_hundred_components_share_one_vector,
             ties_are_found_in_stored_values, large_products_match_differences,
             long_and_shared_graphs_take_linear_time)
