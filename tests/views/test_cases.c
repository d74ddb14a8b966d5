/* The cases that clview exists for, and those too large for a simulated device. */
#include "base/capabilities.h"
#include "support/formulas.h"

START_TEST(founding_cases) {
    NEEDS_FP64();
    GIVES("A = zeros((4, 4)); B = arange(10., 16.); diagonal(A)[[0, 2, 3]] = B[[1, 4, 5]]; A",
          "float64 [[11.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 14.0, 0.0], [0.0, 0.0, "
          "0.0, 15.0]]");
    GIVES("c = components(a=ones((2, 3)), b=0.5); c.b", "float64 0.5");
    GIVES("c = components(a=ones((2, 3)), b=0.5); c.b = 3; c.a *= c.b; c",
          "float64 [3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0]");
    GIVES("D = columns(a=array([1., 2, 3])); x = 1.0; grad(sum(x * D.a), x)", "float64 6.0");
    GIVES("a = array([1., 2, 3]); D = columns(a=a, b=zeros(3)); grad(sum(D.a * a), D).a",
          "float64 [2.0, 4.0, 6.0]");
}
END_TEST

START_TEST(large_cases) {
    GIVES("y = zeros(3, dtype=int64); y[arange(30000) % 3] = arange(30000); y",
          "int64 [29997, 29998, 29999]");
    GIVES("sum(broadcast_to(array(1, dtype=int8), (65537, 65537)))", "int64 4295098369");
    GIVES("sum(broadcast_to(array(1, dtype=float32), (17825792, 2)), axis=0)",
          "float32 [17825792.0, 17825792.0]");
}
END_TEST

/* In float32, a serial sum of these tenths is 1% too large. */
START_TEST(long_scattered_sums) {
    const char *const sums[] = {
        "y = zeros(2, float32); accumulate(y[i], x); y[1]",
        "y = zeros(300000, float32); accumulate(y[i * 299999], x); y[-1]",
        "w = ones(2, float32); grad(sum(w[i] * x), w)[1]",
    };
    clv_array *i = clv_formula(ctx, "copy(arange(2000000, dtype=int32) % 2)", NULL, 0, NULL);
    clv_array *x = clv_full(ctx, CLV_F32, CLV_DIMS(2000000), clv_num(ctx, 0.1));
    for (int k = 0; k < 6; k++) {
        test_capabilities()->fp64 &= k < 3;
        EXPECT_NEAR(clv_formula(ctx, sums[k % 3], CLV_ARGS(i, x)), 2e-7, CLV_F32, "()", 100000);
    }
}
END_TEST

/* One crowded row among many quiet ones must not be added plainly, and without it all may be. */
START_TEST(scattered_rows_of_few_or_many_repeats) {
    clv_array *y = clv_zeros(ctx, CLV_F32, CLV_DIMS(100000, 8));
    clv_array *i = clv_formula(ctx, "copy(arange(8000) // 2 * 16)", NULL, 0, NULL);
    for (int k = 0; k < 2; k++) {
        int64_t launches = clv_counter(ctx, "launches");
        EXPECT_OK(clv_run(ctx, "accumulate(y[i], 0.25)", CLV_ARGS(y, i)));
        ck_assert(k == 0 || clv_counter(ctx, "launches") == launches + 1);
    }
    EXPECT(clv_formula(ctx, "stack([sum(y), y[16, 7]])", CLV_ARGS(y)), CLV_F32, "(2,)", 32000, 1);
    EXPECT_NEAR(
        clv_formula(ctx, "i[::2] = 1; accumulate(y[i], 0.1); y[[1, 16], 7]", CLV_ARGS(y, i)), 2e-7,
        CLV_F32, "(2,)", 400, 1.1);
}
END_TEST

START_TEST(same_kernel_as_the_calls) {
    clv_array *A = clv_zeros(ctx, CLV_F32, CLV_DIMS(4, 4));
    clv_array *x = ARRAY(CLV_F32, 1, 2, 3, 4);
    clv_array *reversed = clv_slice(x, 0, CLV_NONE, CLV_NONE, -1);
    EXPECT_OK(clv_assign(clv_diagonal(A, 0, 0, 1), clv_add(x, clv_mul(clv_num(ctx, 2), reversed))));
    int64_t builds = clv_counter(ctx, "builds");
    int64_t launches = clv_counter(ctx, "launches");
    int64_t traffic = clv_counter(ctx, "bytes_to_host") + clv_counter(ctx, "bytes_to_device");
    EXPECT_OK(clv_run(ctx, "diagonal(A)[...] = x + 3.0 * x[len(x) - 1::-1]", CLV_ARGS(A, x)));
    ck_assert_int_eq(clv_counter(ctx, "builds"), builds);
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
    ck_assert_int_eq(clv_counter(ctx, "bytes_to_host") + clv_counter(ctx, "bytes_to_device"),
                     traffic);
    EXPECT(A, CLV_F32, "(4, 4)", 13, 0, 0, 0, 0, 11, 0, 0, 0, 0, 9, 0, 0, 0, 0, 7);
}
END_TEST

DEVICE_TESTS(founding_cases, large_cases, long_scattered_sums,
             scattered_rows_of_few_or_many_repeats, same_kernel_as_the_calls)
