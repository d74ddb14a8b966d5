/* Host scalars, result types and refusals. The values of the functions are NumPy's to judge. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static clv_array *formula(const char *text) {
    return clv_formula(ctx, text, NULL, 0, NULL);
}

START_TEST(host_scalars_fold_without_a_kernel) {
    int64_t launches = clv_counter(ctx, "launches");
    clv_array *root = clv_sqrt(clv_add(clv_int(ctx, 7), clv_num(ctx, 2)));
    ck_assert(clv_is_host_scalar(root));
    EXPECT(root, CLV_F64, "()", 3);
    EXPECT(clv_floor_divide(clv_int(ctx, -7), clv_int(ctx, 2)), CLV_I64, "()", -4);
    EXPECT(clv_pow(clv_int(ctx, 2), clv_int(ctx, -2)), CLV_F64, "()", 0.25);
    EXPECT(clv_pow(clv_int(ctx, 2), clv_int(ctx, 63)), CLV_U64, "()", 0x1p63);
    EXPECT(clv_negative(clv_uint(ctx, 1ULL << 63)), CLV_I64, "()", -0x1p63);
    EXPECT(clv_less(clv_int(ctx, -1), clv_uint(ctx, UINT64_MAX)), CLV_BOOL, "()", 1);
    EXPECT(clv_abs(clv_complex(ctx, 3, 4)), CLV_F64, "()", 5);
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    EXPECT_ERROR(clv_pow(clv_int(ctx, 3), clv_int(ctx, 500)), CLV_ERR_TYPE, "64 bits");
}
END_TEST

static bool kernels_hold_double(clv_array *a) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    EXPECT_OK(clv_explain_copy(a, stream));
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert_ptr_nonnull(strstr(text, "kernel"));
    bool found = strstr(text, "double") != NULL;
    free(text);
    return found;
}

START_TEST(weak_operands_keep_float_kernels_free_of_double) {
    static const char *const texts[] = {
        "x * sqrt(2)",
        "x * where(x > 0, 1.0, 0.0)",
        "x * exp(where(x > 0, 1, 0.5) / 3)[::-1]",
        "x + where(x > 0, 1, 0) / 2",
        "where(where(x > 0, 1.0, 0.0) * 2 > 0.5, x, 0.1)",
        "x ** (1 / 3) + sin(x) % 0.3",
        "grad(sum(x * (s * 2 + exp(s)) * where(x > 0, s, 1.0)), s)",
        "grad(max(tanh(x)) + mean(x[1:] * x[:-1]) + prod(x[[0, 0]]), x)",
    };
    clv_array *x = ARRAY(CLV_F32, 1, -2, 3);
    clv_array *s = clv_num(ctx, 0.5);
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        clv_array *value = clv_formula(ctx, texts[k], CLV_ARGS(x, s));
        ck_assert_msg(clv_dtype_of(value) == CLV_F32, "%s: %s", texts[k], clv_last_error());
        ck_assert_msg(!kernels_hold_double(value), "%s", texts[k]);
    }
    ck_assert(kernels_hold_double(clv_mul(clv_astype(x, CLV_F64), s)));
    EXPECT(formula("m = array([True, False]); ones(2) * where(m, 0.1, 0.2)"), CLV_F64, "(2,)", 0.1,
           0.2);
    EXPECT(formula("m = array([True, False]); ones(2, float32) * (where(m, 1.0, 0.0) + 2)[::-1]"),
           CLV_F32, "(2,)", 2, 3);
}
END_TEST

START_TEST(host_integers_must_fit) {
    clv_array *bytes = ARRAY(CLV_U8, 0, 200);
    clv_array *mask = ARRAY(CLV_BOOL, 1, 0);
    EXPECT_ERROR(clv_add(bytes, clv_int(ctx, 300)), CLV_ERR_TYPE, "300 is out of range for uint8");
    EXPECT_ERROR(clv_mul(bytes, clv_int(ctx, -1)), CLV_ERR_TYPE, "-1 is out of range");
    clv_array *choice = clv_where(mask, clv_int(ctx, 1), clv_int(ctx, 100));
    EXPECT(clv_add(bytes, choice), CLV_U8, "(2,)", 1, 44);
    EXPECT_ERROR(clv_add(bytes, clv_mul(choice, clv_int(ctx, 3))), CLV_ERR_TYPE, "300");
    EXPECT(clv_div(bytes, clv_int(ctx, 400)), CLV_F64, "(2,)", 0, 0.5);
    EXPECT(clv_clip(bytes, clv_int(ctx, -5), clv_int(ctx, 999)), CLV_U8, "(2,)", 0, 200);
}
END_TEST

START_TEST(integers_compare_exactly) {
    EXPECT(formula("array([0, 200], uint8) < 300"), CLV_BOOL, "(2,)", 1, 1);
    EXPECT(formula("array([0, 5], uint64) > -1"), CLV_BOOL, "(2,)", 1, 1);
    EXPECT(formula("array([-1, 5]) < 2 ** 63"), CLV_BOOL, "(2,)", 1, 1);
    EXPECT(formula("array([2 ** 53, -1]) < array([2 ** 53 + 1, 0], uint64)"), CLV_BOOL, "(2,)", 1,
           1);
    EXPECT(formula("~zeros(1, uint64) == array([-1], int8)"), CLV_BOOL, "(1,)", 0);
}
END_TEST

START_TEST(halves_round_once_after_each_operation) {
    EXPECT(formula("h = array([2048], float16); h + 1 + 1"), CLV_F16, "(1,)", 2048);
    /* Rounding to float first would land on a tie, and then on 1. */
    EXPECT(clv_astype(ARRAY(CLV_F64, 1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-11, 1e300), CLV_F16), CLV_F16,
           "(3,)", 1 + 0x1p-10, 1, INFINITY);
}
END_TEST

START_TEST(refusals_name_their_cause) {
    clv_array *flags = ARRAY(CLV_BOOL, 1, 0);
    clv_array *reals = ARRAY(CLV_F32, 1, 2, 3);
    clv_array *z = clv_complex(ctx, 0, 1);
    EXPECT_ERROR(clv_sub(flags, flags), CLV_ERR_TYPE, "subtract is not defined for bool");
    EXPECT_ERROR(clv_bitwise_and(reals, reals), CLV_ERR_TYPE, "float32");
    EXPECT_ERROR(clv_floor(clv_mul(reals, z)), CLV_ERR_TYPE, "complex64");
    EXPECT_ERROR(clv_astype(z, CLV_F64), CLV_ERR_TYPE, "imaginary");
    EXPECT_ERROR(clv_add(flags, reals), CLV_ERR_SHAPE, "(3,)");
}
END_TEST

DEVICE_TESTS(host_scalars_fold_without_a_kernel, weak_operands_keep_float_kernels_free_of_double,
             host_integers_must_fit, integers_compare_exactly,
             halves_round_once_after_each_operation, refusals_name_their_cause)
