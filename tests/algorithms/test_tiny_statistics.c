/* Reductions, running totals and order, against NumPy's values and types. */
#include "support/support.h"

#include <math.h>

START_TEST(totals_widen) {
    EXPECT(clv_sum(ARRAY(CLV_I8, 100, 100, 100)), CLV_I64, "()", 300);
    EXPECT(clv_sum(ARRAY(CLV_BOOL, 1, 0, 1)), CLV_I64, "()", 2);
    EXPECT(clv_prod(ARRAY(CLV_U8, 200, 3)), CLV_U64, "()", 600);
    EXPECT(clv_sum(ARRAY(CLV_F16, 2048, 1, 1, 1, 1)), CLV_F16, "()", 2052);
    EXPECT(clv_sum(ARRAY(CLV_C64, 1, 2, 3, 4)), CLV_C64, "()", 4, 6);
    EXPECT(clv_cumsum(COUNTING(CLV_I8, 2, 3), 1), CLV_I64, "(2, 3)", 0, 1, 3, 3, 7, 12);
    EXPECT(clv_cumprod(ARRAY(CLV_F16, 2, 3, 0.5), 0), CLV_F16, "(3,)", 2, 6, 3);
}
END_TEST

START_TEST(axes_are_chosen) {
    clv_array *a = COUNTING(CLV_F32, 2, 3, 2);
    EXPECT(clv_sum_axes(a, CLV_DIMS(0, -1), false), CLV_F32, "(3,)", 14, 22, 30);
    EXPECT(clv_max_axes(a, CLV_DIMS(1), true), CLV_F32, "(2, 1, 2)", 4, 5, 10, 11);
    EXPECT(clv_min_axes(a, CLV_ALL_AXES, true), CLV_F32, "(1, 1, 1)", 0);
    EXPECT(clv_argmin_axes(clv_negative(a), CLV_DIMS(1), false), CLV_I64, "(2, 2)", 2, 2, 2, 2);
    EXPECT(clv_argmax(clv_at(clv_ravel(a), 0, 3)), CLV_I64, "()", 0);
    ck_assert(!clv_is_stored(clv_sum_axes(a, 0, NULL, false)));
    EXPECT_ERROR(clv_sum_axes(a, CLV_DIMS(0, -3), false), CLV_ERR_SHAPE, "twice");
}
END_TEST

START_TEST(empty_axes) {
    clv_array *a = COUNTING(CLV_F32, 0, 2);
    EXPECT(clv_prod_axes(a, CLV_DIMS(0), false), CLV_F32, "(2,)", 1, 1);
    EXPECT_EMPTY(clv_max_axes(a, CLV_DIMS(1), false), CLV_F32, "(0,)");
    EXPECT(clv_mean(a), CLV_F32, "()", NAN);
    EXPECT(clv_any(a), CLV_BOOL, "()", 0);
    EXPECT(clv_all_axes(a, CLV_DIMS(0), false), CLV_BOOL, "(2,)", 1, 1);
    EXPECT(clv_logsumexp(a), CLV_F32, "()", -INFINITY);
    EXPECT(clv_vector_norm(a, CLV_ALL_AXES, false, INFINITY), CLV_F32, "()", 0);
    EXPECT_ERROR(clv_argmax(a), CLV_ERR_SHAPE, "empty axis");
}
END_TEST

START_TEST(moments) {
    clv_array *a = ARRAY(CLV_I32, 1, 2, 6);
    EXPECT(clv_mean(a), CLV_F64, "()", 3);
    EXPECT(clv_var_axes(a, CLV_ALL_AXES, false, 1), CLV_F64, "()", 7);
    EXPECT(clv_var_axes(a, CLV_ALL_AXES, false, 5), CLV_F64, "()", INFINITY);
    EXPECT_NEAR(clv_std(ARRAY(CLV_F32, 1e6, 1e6 + 1, 1e6 + 2)), 1e-6, CLV_F32, "()", 0.81649661);
    EXPECT_NEAR(clv_var(ARRAY(CLV_C64, 1, 2, 3, -4)), 1e-6, CLV_F32, "()", 10);
    EXPECT(clv_mean(ARRAY(CLV_F16, 60000, 60000)), CLV_F16, "()", 60000);
}
END_TEST

START_TEST(truth) {
    clv_array *a = ARRAY(CLV_F32, 0, NAN, -2);
    EXPECT(clv_any(a), CLV_BOOL, "()", 1);
    EXPECT(clv_all(a), CLV_BOOL, "()", 0);
    EXPECT(clv_count_nonzero(a), CLV_I64, "()", 2);
}
END_TEST

START_TEST(norms) {
    clv_array *a = ARRAY(CLV_F32, 3, 0, -4);
    EXPECT_NEAR(clv_norm(a), 1e-6, CLV_F32, "()", 5);
    EXPECT_NEAR(clv_norm(ARRAY(CLV_C128, 3, 4, 0, 12)), 1e-6, CLV_F64, "()", 13);
    EXPECT(clv_vector_norm(a, CLV_ALL_AXES, false, 0), CLV_F32, "()", 2);
    EXPECT(clv_vector_norm(a, CLV_ALL_AXES, false, 1), CLV_F32, "()", 7);
    EXPECT_NEAR(clv_vector_norm(a, CLV_ALL_AXES, false, 3), 1e-6, CLV_F32, "()", 4.4979415);
    EXPECT(clv_vector_norm(a, CLV_ALL_AXES, false, INFINITY), CLV_F32, "()", 4);
    EXPECT(clv_vector_norm(a, CLV_ALL_AXES, false, -INFINITY), CLV_F32, "()", 0);
}
END_TEST

START_TEST(logsumexp_survives_extremes) {
    clv_array *rows = clv_reshape(
        ARRAY(CLV_F32, 1000, 1000, -INFINITY, -INFINITY, INFINITY, 1, -INFINITY, 2, NAN, 1),
        CLV_DIMS(5, 2));
    EXPECT_NEAR(clv_logsumexp_axes(rows, CLV_DIMS(1), false), 1e-6, CLV_F32, "(5,)", 1000.6932,
                -INFINITY, INFINITY, 2, NAN);
}
END_TEST

START_TEST(closeness) {
    clv_array *a = ARRAY(CLV_F64, 1, 1, INFINITY, 1, NAN);
    clv_array *b = ARRAY(CLV_F64, 1.000001, 1.1, INFINITY, INFINITY, NAN);
    EXPECT(clv_isclose(a, b, 1e-5, 1e-8, false), CLV_BOOL, "(5,)", 1, 0, 1, 0, 0);
    EXPECT(clv_isclose(a, b, 0.1, 0, true), CLV_BOOL, "(5,)", 1, 1, 1, 0, 1);
    EXPECT(clv_allclose(ARRAY(CLV_U8, 1), ARRAY(CLV_U8, 2), 0, 1, false), CLV_BOOL, "()", 1);
}
END_TEST

START_TEST(sorts) {
    clv_array *a = clv_reshape(ARRAY(CLV_F32, 3, NAN, 1, 2, 2, -1), CLV_DIMS(2, 3));
    EXPECT(clv_argsort(a, -1), CLV_I64, "(2, 3)", 2, 0, 1, 2, 0, 1);
    EXPECT(clv_sort(a, 0), CLV_F32, "(2, 3)", 2, 2, -1, 3, NAN, 1);
    EXPECT_EMPTY(clv_sort(COUNTING(CLV_F32, 0), 0), CLV_F32, "(0,)");
    EXPECT_OK(clv_assign(a, clv_sort(a, 1)));
    EXPECT(a, CLV_F32, "(2, 3)", 1, 3, NAN, -1, 2, 2);
    EXPECT_ERROR(clv_assign(clv_sort(a, 1), a), CLV_ERR_READ_ONLY, "expression");
}
END_TEST

START_TEST(searches) {
    clv_array *sorted = ARRAY(CLV_I32, 1, 3, 3, 7);
    EXPECT(clv_searchsorted(sorted, ARRAY(CLV_F32, 3, 3.5, 0, 9), false), CLV_I64, "(4,)", 1, 3, 0,
           4);
    EXPECT(clv_searchsorted(sorted, clv_int(ctx, 3), true), CLV_I64, "()", 3);
    EXPECT_ERROR(clv_searchsorted(COUNTING(CLV_I32, 2, 2), sorted, true), CLV_ERR_SHAPE, "(2, 2)");
}
END_TEST

START_TEST(counts_bins) {
    clv_array *bins = ARRAY(CLV_I16, 3, 0, 3, 1);
    EXPECT(clv_bincount(bins, 0), CLV_I64, "(4,)", 1, 1, 0, 2);
    clv_dtype sums = test_has_type(CLV_F64) ? CLV_F64 : CLV_F32;
    EXPECT(clv_bincount_weighted(bins, ARRAY(CLV_F32, 0.5, 1, 2, 4), 5), sums, "(5,)", 1, 4, 0, 2.5,
           0);
    EXPECT(clv_bincount(COUNTING(CLV_I32, 0), 2), CLV_I64, "(2,)", 0, 0);
    EXPECT_ERROR(clv_bincount(ARRAY(CLV_I8, 1, -2), 0), CLV_ERR_ARGUMENT, "negative, as -2");
    EXPECT_ERROR(clv_bincount(ARRAY(CLV_F32, 1), 0), CLV_ERR_TYPE, "integers");
    EXPECT_ERROR(clv_bincount_weighted(bins, ARRAY(CLV_F32, 1), 0), CLV_ERR_SHAPE, "(4,) and (1,)");
}
END_TEST

DEVICE_TESTS(totals_widen, axes_are_chosen, empty_axes, moments, truth, norms,
             logsumexp_survives_extremes, closeness, sorts, searches, counts_bins)
