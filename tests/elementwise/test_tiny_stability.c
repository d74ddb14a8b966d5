/* Functions whose plain formulas overflow, underflow or cancel, and their gradients. */
#include "base/capabilities.h"
#include "support/differences.h"
#include "support/formulas.h"

#include <math.h>

/* Oclgrind simulates every item of a group, and these arrays would leave most of them idle. */
static void use_small_groups(void) {
    test_capabilities()->group_size = 8;
}

START_TEST(spread_survives_a_large_mean) {
    use_small_groups();
    GIVES("var(copy(float32(10000000 + arange(800) % 8)))", "float32 5.25");
    GIVES("var(float32(16000000 + arange(12).reshape(4, 3)), axis=0, ddof=1)",
          "float32 [15.0, 15.0, 15.0]");
    GIVES("std(array([0, 1 + 1j, 0, 1 + 1j], complex64) + (1e7 - 1e7j))", "float32 0.70710677");
    GIVES("var(full(50, 3e38, float32))", "float32 0.0");
    GIVES("x = float32(10000000 + array([0, 1])).copy(); grad(var(x), x)", "float32 [-0.5, 0.5]");
    GIVES("x = full(7, 0.1, float32); grad(std(x), x)",
          "float32 [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]");
}
END_TEST

/* Against the plain formulas in long double, on a row for each size. */
static void check_norms(clv_dtype dtype, double order, const double sizes[static 8]) {
    const double row[] = {0.5, -1, 0.25};
    double values[8][3], norms[8], slopes[8][3];
    for (int r = 0; r < 8; r++) {
        long double sum = 0;
        for (int k = 0; k < 3; k++) {
            values[r][k] = row[k] * sizes[r];
            sum += powl(fabsl(row[k]), order);
        }
        long double root = powl(sum, 1 / (long double)order);
        norms[r] = (double)root;
        for (int k = 0; k < 3; k++)
            slopes[r][k] = copysign((double)powl(fabsl(row[k]) / root, order - 1), row[k]);
    }
    clv_array *x = clv_reshape(test_array(dtype, 24, values[0]), CLV_DIMS(8, 3));
    clv_array *norm = clv_vector_norm(x, CLV_DIMS(1), false, order);
    double tolerance = dtype == CLV_F32 ? 1e-5 : 1e-13;
    EXPECT_VALUES(clv_div(norm, test_array(dtype, 8, sizes)), tolerance, dtype, "(8,)", 8, norms);
    /* A large cotangent must not overflow on its way. */
    clv_array *weight = clv_num(ctx, 0x1p100);
    EXPECT_VALUES(clv_div(clv_grad(clv_mul(clv_sum(norm), weight), x), weight), tolerance, dtype,
                  "(8, 3)", 24, slopes[0]);
}

START_TEST(norms_have_the_whole_range) {
    use_small_groups();
    /* Some rows have elements on both sides of a change of scale. */
    const double singles[] = {0x1p-120, 0x1p-70, 0x1.8p-43, 1, 0x1.8p43, 0x1p50, 0x1p70, 0x1p124};
    const double doubles[] = {1e-305, 1e-200, 0x1.8p-300, 1, 0x1.8p300, 1e100, 1e200, 1e307};
    const double orders[] = {2, 3, 1.5, 40, 0.5, -1, -2.5};
    for (size_t k = 0; k < sizeof orders / sizeof *orders; k++) {
        check_norms(CLV_F32, orders[k], singles);
        check_norms(CLV_F64, orders[k], doubles);
    }
    GIVES("norm(array([[3j], [4]], complex64) * 2.0 ** 100) / 2.0 ** 100", "float32 5.0");
    GIVES("norm(array([3 + 4j, 12j]) * 2.0 ** -1060) / 2.0 ** -1060", "float64 13.0");
    GIVES("norm(array([30000, 40000], float16))", "float16 49984.0");
    GIVES("x = full(4, 3e38, float32); grad(norm(x), x)", "float32 [0.5, 0.5, 0.5, 0.5]");
    GIVES("x = array([3e200, 4e200]); grad(1e200 * hypot(x[0], x[1]), x)",
          "float64 [6e+199, 8e+199]");
}
END_TEST

START_TEST(norms_of_special_values) {
    use_small_groups();
    GIVES("x = array([[0, 0], [0, 2], [inf, 2], [1e300, nan], [inf, nan]])\n"
          "stack([norm(x, 2, 1), norm(x, 4, 1), norm(x, -1, 1)])",
          "float64 [[0.0, 2.0, inf, nan, nan], [0.0, 2.0, inf, nan, nan], "
          "[0.0, 0.0, 2.0, nan, nan]]");
    GIVES("stack([norm(zeros(0), 2), norm(zeros(0), -2), norm(-3.0)])", "float64 [0.0, inf, 3.0]");
}
END_TEST

START_TEST(gradients_at_zero_are_zero) {
    use_small_groups();
    GIVES("p = array([[0., 0], [3, 4], [6, 8]]); grad(sum(norm(p[:, None] - p, axis=-1)), p)",
          "float64 [[-2.4, -3.2], [0.0, 0.0], [2.4, 3.2]]");
    GIVES("x = array([[0., 0], [0, -4]])\n"
          "stack([grad(sum(norm(x, 3, 1)), x), grad(sum(norm(x, 0.5, 1)), x),\n"
          "       grad(sum(norm(x, -2, 1)), x)]).ravel() + 0",
          "float64 [0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0]");
    GIVES("x = zeros(2); grad(hypot(x[0], x[1]) + arctan2(x[0], x[1]), x)", "float64 [0.0, 0.0]");
}
END_TEST

START_TEST(sums_of_exponentials_have_finite_gradients) {
    use_small_groups();
    GIVES("x = array([[-inf, -inf], [1, 1]], float32); grad(logsumexp(logsumexp(x, axis=1)), x)",
          "float32 [[0.0, 0.0], [0.5, 0.5]]");
    const char *const losses[] = {"grad(sum(logsumexp(x, axis=1)), x)",
                                  "grad(sum(logaddexp(x[:, 0], x[:, 1])), x)"};
    clv_array *x = clv_reshape(ARRAY(CLV_F32, -1e9, -1e9, 1e6, 1e6 + 1, -INFINITY, 3, -INFINITY,
                                     -INFINITY, INFINITY, 3, INFINITY, INFINITY),
                               CLV_DIMS(6, 2));
    for (int k = 0; k < 2; k++)
        EXPECT_NEAR(clv_formula(ctx, losses[k], CLV_ARGS(x)), 1e-6, CLV_F32, "(6, 2)", 0.5, 0.5,
                    0.26894142, 0.73105858, 0, 1, 0.5, 0.5, 1, 0, 0.5, 0.5);
}
END_TEST

START_TEST(sigmoid_and_softplus_keep_their_tails) {
    use_small_groups();
    clv_array *x = ARRAY(CLV_F32, -INFINITY, -200, 0, 200, INFINITY, NAN);
    EXPECT(clv_sigmoid(x), CLV_F32, "(6,)", 0, 0, 0.5, 1, 1, NAN);
    EXPECT_NEAR(clv_softplus(x), 1e-6, CLV_F32, "(6,)", 0, 0, log(2), 200, INFINITY, NAN);
    EXPECT(clv_grad(clv_sum(clv_sigmoid(x)), x), CLV_F32, "(6,)", 0, 0, 0.25, 0, 0, NAN);
    EXPECT(clv_grad(clv_sum(clv_softplus(x)), x), CLV_F32, "(6,)", 0, 0, 0.5, 1, 1, NAN);
    GIVES("x = array([-50., 50]); grad(sum(sigmoid(x)), x) / exp(-50)", "float64 [1.0, 1.0]");
    GIVES("softplus(array(-50.)) / exp(-50)", "float64 1.0");
    GIVES("sigmoid(-800) + softplus(800)", "float64 800.0");
    EXPECT_ERROR(clv_sigmoid(ARRAY(CLV_C64, 1, 2)), CLV_ERR_TYPE, "sigmoid");
}
END_TEST

START_TEST(softmax_follows_scipy) {
    use_small_groups();
    clv_array *x = clv_reshape(
        ARRAY(CLV_F32, 1000, 1001, 0, 200, -INFINITY, 5, -INFINITY, -INFINITY), CLV_DIMS(4, 2));
    EXPECT_NEAR(clv_softmax(x, CLV_DIMS(-1)), 1e-6, CLV_F32, "(4, 2)", 0.26894142, 0.73105858, 0, 1,
                0, 1, NAN, NAN);
    EXPECT_NEAR(clv_log_softmax(x, CLV_DIMS(1)), 1e-6, CLV_F32, "(4, 2)", -1.3132617, -0.3132617,
                -200, 0, -INFINITY, 0, NAN, NAN);
    GIVES("softmax(ones((2, 2), int8))", "float64 [[0.25, 0.25], [0.25, 0.25]]");
    GIVES("softmax(full((2, 1), 60000, float16), axis=0)", "float16 [[0.5], [0.5]]");
    GIVES("log_softmax(zeros((2, 0)), axis=1)", "float64 (2, 0)");
    GIVES("x = array([-inf, -1000, 0], float32); grad(log_softmax(x)[1], x) + 0",
          "float32 [0.0, 1.0, -1.0]");
    GIVES("x = array([-inf, 1e9, 1e9], float32); grad(softmax(x)[1], x) + 0",
          "float32 [0.0, 0.25, -0.25]");
    REFUSES("softmax(array([1j]))", CLV_ERR_TYPE, "softmax takes real numbers");
    EXPECT_ERROR(clv_log_softmax(x, CLV_DIMS(1, -1)), CLV_ERR_SHAPE, "twice");
}
END_TEST

START_TEST(rows_take_one_kernel) {
    use_small_groups();
    const char *const statements[] = {"y = softmax(x, axis=1)",
                                      "y = x / norm(x, axis=1, keepdims=True)",
                                      "y = x / std(x, axis=1, keepdims=True)"};
    clv_array *x = COUNTING(CLV_F32, 2, 9), *y = clv_empty_like(x);
    for (int k = 0; k < 3; k++) {
        int64_t launches = clv_counter(ctx, "launches");
        EXPECT_OK(clv_run(ctx, statements[k], CLV_ARGS(x, y)));
        ck_assert_msg(clv_counter(ctx, "launches") == launches + 1, "%s", statements[k]);
    }
}
END_TEST

static clv_array *weighted_sum(clv_array *x, const void *text) {
    clv_array *y = clv_formula(ctx, text, "x", CLV_ARRAYS(clv_reshape(x, CLV_DIMS(2, 3))));
    return clv_formula(ctx, "sum(sin(y + arange(y.size).reshape(y.shape)))", CLV_ARGS(y));
}

START_TEST(two_derivatives_match_differences) {
    use_small_groups();
    const char *const texts[] = {
        "norm(x * 1e200, axis=0) / 1e200",
        "norm(x, -2.5, 1)",
        "logsumexp(x, axis=1)",
        "softmax(x, axis=0) + log_softmax(x)",
    };
    uint64_t state = 9;
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++)
        expect_derivatives(weighted_sum, texts[k], random_vector(&state, 6, -2, 2), k, texts[k]);
}
END_TEST

START_TEST(users_keep_these_names) {
    GIVES("softmax = array([0., 0]); sigmoid = softmax(softmax); sigmoid + sigmoid(softmax)",
          "float64 [1.0, 1.0]");
    EXPECT_OK(clv_define(ctx, "float softplus(float x) { return x + 1; }", 0, NULL));
    GIVES("softplus(zeros(1, float32))", "float32 [1.0]");
}
END_TEST

DEVICE_TESTS(spread_survives_a_large_mean, norms_have_the_whole_range, norms_of_special_values,
             gradients_at_zero_are_zero, sums_of_exponentials_have_finite_gradients,
             sigmoid_and_softplus_keep_their_tails, softmax_follows_scipy, rows_take_one_kernel,
             two_derivatives_match_differences, users_keep_these_names)
