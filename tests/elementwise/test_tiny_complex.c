/* Complex numbers through each kind of access and total. A statement about z must agree with two
 * about its parts x and y, which are real arrays of their own. The numbers are small and whole, so
 * the order of a sum or product does not matter. */
#include "base/capabilities.h"
#include "base/dtype.h"
#include "base/integer.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

/* Rows hold whole vectors and a ragged end. */
enum { ROWS = 10, COLUMNS = 27, SIZE = ROWS * COLUMNS };

typedef struct Case {
    const char *whole, *real, *imag;
} Case;

static const Case VIEWS[] = {
    {"z * (2 + 3j)", "2 * x - 3 * y", "3 * x + 2 * y"},
    {"z[:, ::-1] + z[:, :1]", "x[:, ::-1] + x[:, :1]", "y[:, ::-1] + y[:, :1]"},
    {"conj(z[:, ::3]) - z[:, :9]", "x[:, ::3] - x[:, :9]", "-y[:, ::3] - y[:, :9]"},
    {"z.T + 1", "x.T + 1", "y.T"},
    {"z.T + x.T", "2 * x.T", "y.T"},
    {"z[:, arange(27) * 5 % 27] / 2j", "y[:, arange(27) * 5 % 27] / 2",
     "x[:, arange(27) * 5 % 27] / -2"},
    {"roll(z, 5, axis=1) + z", "roll(x, 5, axis=1) + x", "roll(y, 5, axis=1) + y"},
    {"stack([z, -z, z * 1j], axis=2)", "stack([x, -x, -y], axis=2)", "stack([y, -y, x], axis=2)"},
    {"where(x > y, z, y)", "where(x > y, x, y)", "where(x > y, y, 0)"},
    {"complex64(z) + complex128(z) + int8(x)", "3 * x", "2 * y"},
    {"t = copy(z); t[:, ::-1] = z; t", "x[:, ::-1]", "y[:, ::-1]"},
    {"t = copy(z); t[x > 0] = 1j; t", "where(x > 0, 0, x)", "where(x > 0, 1, y)"},
};

static const Case TOTALS[] = {
    {"sum(z)", "sum(x)", "sum(y)"},
    {"sum(z, axis=0)", "sum(x, axis=0)", "sum(y, axis=0)"},
    {"sum(z, axis=1)", "sum(x, axis=1)", "sum(y, axis=1)"},
    {"prod(where(x > 0, 1j, z * 0 + 1), axis=1)",
     "n = sum(x > 0, axis=1) % 4; (n == 0) * 1 - (n == 2)",
     "n = sum(x > 0, axis=1) % 4; (n == 1) * 1 - (n == 3)"},
    {"max(z, axis=1)", "max(x, axis=1)", "max(x * 99 + y, axis=1) - max(x, axis=1) * 99"},
    {"argmin(z, axis=1) + 0j", "argmin(x * 99 + y, axis=1)", "0"},
    {"z - sum(z, axis=1, keepdims=True)", "x - sum(x, axis=1, keepdims=True)",
     "y - sum(y, axis=1, keepdims=True)"},
    /* The power is kept from one pass along a row to the next. */
    {"p = z ** (z * 0 + 2); p - sum(p, axis=1, keepdims=True)",
     "p = x * x - y * y; p - sum(p, axis=1, keepdims=True)",
     "p = 2 * x * y; p - sum(p, axis=1, keepdims=True)"},
    {"t = copy(z[0]); accumulate(t[arange(27) // 3], z[1] / 1j); t[:9]",
     "x[0, :9] + sum(reshape(y[1], (9, 3)), axis=1)",
     "y[0, :9] - sum(reshape(x[1], (9, 3)), axis=1)"},
};

static clv_array *matrix(clv_dtype dtype, const double *numbers) {
    size_t count = (size_t)dtype_parts(dtype) * SIZE;
    return clv_reshape(test_array(dtype, count, numbers), CLV_DIMS(ROWS, COLUMNS));
}

static void check_cases(clv_dtype dtype, size_t count, const Case *cases) {
    double pairs[2 * SIZE], parts[2][SIZE];
    uint64_t seed = 1;
    for (int k = 0; k < 2 * SIZE; k++)
        pairs[k] = parts[k % 2][k / 2] = (double)(test_random(&seed, 19) - 9);
    clv_array *z = matrix(dtype, pairs);
    clv_array *x = matrix(dtypes[dtype].real, parts[0]), *y = matrix(dtypes[dtype].real, parts[1]);
    for (size_t k = 0; k < count; k++) {
        clv_array *got = clv_copy(clv_formula(ctx, cases[k].whole, CLV_ARGS(x, y, z)));
        clv_array *re = clv_formula(ctx, cases[k].real, CLV_ARGS(x, y));
        clv_array *im = clv_formula(ctx, cases[k].imag, CLV_ARGS(x, y));
        clv_array *wrong =
            clv_formula(ctx, "sum((got.real != re) | (got.imag != im))", CLV_ARGS(got, re, im));
        ck_assert_msg(wrong, "%s: %s", cases[k].whole, clv_last_error());
        expect_array(cases[k].whole, (int)dtype, wrong, 0, CLV_I64, "()", NUMBERS(0));
    }
}

/* Two widths of vector, for the most lanes and the fewest. */
static void check_types(size_t count, const Case *cases) {
    Capabilities *capabilities = test_capabilities();
    capabilities->large_work = 1;
    capabilities->vector_bytes = 32;
    check_cases(CLV_C64, count, cases);
    capabilities->vector_bytes = 16;
    check_cases(CLV_C128, count, cases);
}

START_TEST(views_agree_with_their_parts) {
    check_types(COUNT_OF(VIEWS), VIEWS);
}
END_TEST

START_TEST(totals_agree_with_their_parts) {
    check_types(COUNT_OF(TOTALS), TOTALS);
}
END_TEST

START_TEST(a_users_function_sees_one_pair_at_a_time) {
    const char *source = "float2 mix_up(float2 z, float t) { return (float2)(z.y, z.x * t); }";
    EXPECT_OK(clv_define(ctx, source, 0, NULL));
    check_cases(CLV_C64, 1, &(Case){"mix_up(z, y)", "y", "x * y"});
}
END_TEST

START_TEST(a_cpu_takes_them_in_vectors) {
    Capabilities *capabilities = test_capabilities();
    capabilities->vector_bytes = 64;
    clv_array *z = COUNTING(CLV_C64, 40);
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    EXPECT_OK(clv_explain_formula(ctx, "abs(z)", CLV_ARGS(z), stream));
    ck_assert_int_eq(fclose(stream), 0);
    bool as_planned =
        strstr(text, capabilities->schedule == SCHEDULE_CPU ? "LANES 8\n" : "LANES 1\n");
    free(text);
    ck_assert(as_planned);
}
END_TEST

DEVICE_TESTS(views_agree_with_their_parts, totals_agree_with_their_parts,
             a_users_function_sees_one_pair_at_a_time, a_cpu_takes_them_in_vectors)
