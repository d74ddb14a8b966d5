/* Statistics and order: their C calls, gradients and refusals. tests/judge/judge_statistics.py
 * compares their values with NumPy's. */
#include "base/integer.h"
#include "support/differences.h"
#include "support/formulas.h"

#include <math.h>

START_TEST(further_results_come_through_pointers) {
    clv_array *a = ARRAY(CLV_F32, 2, NAN, 7, 2, NAN), *first, *inverse, *counts;
    EXPECT(clv_top_k(a, 4, -1, true, &first), CLV_F32, "(4,)", 7, 2, 2, NAN);
    EXPECT(first, CLV_I64, "(4,)", 2, 0, 3, 1);
    EXPECT(clv_unique(a, true, &first, &inverse, &counts), CLV_F32, "(3,)", 2, 7, NAN);
    EXPECT(first, CLV_I64, "(3,)", 0, 2, 1);
    EXPECT(inverse, CLV_I64, "(5,)", 0, 2, 1, 0, 2);
    EXPECT(counts, CLV_I64, "(3,)", 2, 1, 2);
    EXPECT_ERROR(clv_top_k(a, 6, 0, true, &first), CLV_ERR_ARGUMENT, "length 5");
    EXPECT_ERROR(clv_unique_along(a, 1, NULL, NULL, &counts), CLV_ERR_SHAPE, "axis");
    ck_assert(!first && !counts);
}
END_TEST

START_TEST(building_runs_nothing) {
    clv_array *a = ARRAY(CLV_F32, 4, 1, 3), *q = ARRAY(CLV_F32, 0.5, 1);
    int64_t launches = clv_counter(ctx, "launches");
    clv_array *built[] = {clv_nanquantile(a, q, CLV_ALL_AXES, false, CLV_QUANTILE_LOWER),
                          clv_top_k(a, 2, 0, false, NULL),
                          clv_lexsort(CLV_ARRAYS(a, a), 0),
                          clv_digitize(a, q, false),
                          clv_histogram_edges(a, 3),
                          clv_average(a, a, CLV_ALL_AXES, false, NULL)};
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    EXPECT(built[0], CLV_F32, "(2,)", 3, 4);
    EXPECT_OK(clv_assign(a, clv_num(ctx, 0)));
    for (size_t k = 1; k < COUNT_OF(built); k++)
        EXPECT_ERROR(clv_copy(built[k]), CLV_ERR_STALE, "");
}
END_TEST

START_TEST(a_fault_in_the_values_writes_nothing) {
    clv_array *a = ARRAY(CLV_F32, NAN, NAN), *out = ARRAY(CLV_I64, 9);
    EXPECT_ERROR(clv_assign(out, clv_nanargmax(a, CLV_ALL_AXES, true)), CLV_ERR_ARGUMENT, "NaN");
    EXPECT(out, CLV_I64, "(1,)", 9);
}
END_TEST

/* Errors that only the device finds need a statement to run. */
START_TEST(refusals) {
    REFUSES("copy(quantile([1, 2], [0.5, nan]))", CLV_ERR_ARGUMENT, "[0, 1]");
    REFUSES("copy(average([1, 2], weights=[1, -1]))", CLV_ERR_ARGUMENT, "sum to zero");
    REFUSES("histogram([1, inf])", CLV_ERR_ARGUMENT, "finite");
    REFUSES("percentile([1, 2], 101)", CLV_ERR_ARGUMENT, "[0, 100]");
    REFUSES("quantile([1j], 0.5)", CLV_ERR_TYPE, "real");
    REFUSES("quantile([1], 0.5, method='mean')", CLV_ERR_ARGUMENT, "'hazen'");
    REFUSES("average([[1, 2]], weights=[1, 2])", CLV_ERR_SHAPE, "(1, 2)");
    REFUSES("cov([[[1]]])", CLV_ERR_SHAPE, "a vector or a matrix");
    REFUSES("cov([1, 2], aweights=[1])", CLV_ERR_SHAPE, "aweights");
    REFUSES("histogram([1], 0)", CLV_ERR_ARGUMENT, "bins");
    REFUSES("histogram([1], 'auto')", CLV_ERR_UNSUPPORTED, "'auto'");
    REFUSES("lexsort(([1], [1, 2]))", CLV_ERR_SHAPE, "differ");
    REFUSES("partition([1, 2], 2)", CLV_ERR_INDEX, "length 2");
    REFUSES("unique(empty((2, 1025)), axis=0)", CLV_ERR_LIMIT, "1024");
    REFUSES("top_k([1], 1).value", CLV_ERR_NAME, "did you mean 'values'");
    REFUSES("median(columns(a=[1]))", CLV_ERR_TYPE, "field");
}
END_TEST

static clv_array *weighted_squares(clv_array *x, const void *text) {
    clv_array *y = clv_ravel(clv_formula(ctx, text, CLV_ARGS(x)));
    return clv_sum(clv_mul(clv_square(y), clv_arange(ctx, CLV_F64, 1, 1 + (double)clv_size(y), 1)));
}

START_TEST(derivatives_match_differences) {
    static const char *const texts[] = {
        "nanquantile(where(x > 1.8, nan, x), [0.3, 0.35, 1])",
        "average(x[:4], weights=x[4:])",
        "corrcoef(x.reshape(2, 4))",
        "maximum.accumulate(x)",
    };
    uint64_t seed = 3;
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        expect_derivatives(weighted_squares, texts[k], random_vector(&seed, 8, 1, 2), k, texts[k]);
}
END_TEST

START_TEST(what_is_left_out_gets_exactly_zero) {
#define ROOTS "x = array([4., -1, 1, 0, 16]); y = sqrt(x); "
    GIVES(ROOTS "grad(sum(top_k(y, 2).values), x)", "float64 [0.25, 0.0, 0.0, 0.0, 0.125]");
    GIVES(ROOTS "grad(nanmedian(y), x)", "float64 [0.125, 0.0, 0.25, 0.0, 0.0]");
    GIVES("x = array([1., nan, 3]); grad(nanvar(x) + nanmax(x), x)", "float64 [-1.0, 0.0, 2.0]");
    GIVES("x = array([2., 2, 1, 3]); grad(sum(maximum.accumulate(x)), x)",
          "float64 [2.0, 1.0, 0.0, 1.0]");
}
END_TEST

DEVICE_TESTS(further_results_come_through_pointers, building_runs_nothing,
             a_fault_in_the_values_writes_nothing, refusals, derivatives_match_differences,
             what_is_left_out_gets_exactly_zero)
