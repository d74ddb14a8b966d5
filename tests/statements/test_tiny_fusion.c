/* The values of fused forms, against plain C. test_host_fusion.c checks that they fuse. */
#include "base/integer.h"
#include "support/support.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Odd, so that no vector fits evenly. */
enum { COUNT = 19, WIDTH = 3, CELLS = COUNT * WIDTH };

static double p[COUNT][WIDTH], q[COUNT][WIDTH];

static clv_array *as_floats(const double *values, int64_t rows, int64_t columns) {
    return clv_reshape(test_array(CLV_F32, (size_t)(rows * columns), values),
                       CLV_DIMS(rows, columns));
}

typedef double (*Reference)(int i, int k);

/* Runs a text on P and Q, and compares P with what `reference` makes of their old values. */
static void expect_points(int line, const char *text, Reference reference) {
    uint64_t seed = 1;
    double expected[CELLS];
    for (int n = 0; n < CELLS; n++) {
        p[n / WIDTH][n % WIDTH] = (double)(1 + test_random(&seed, 128)) / 64;
        q[n / WIDTH][n % WIDTH] = (double)test_random(&seed, 128) / 64 - 1;
    }
    for (int n = 0; n < CELLS; n++)
        expected[n] = reference(n / WIDTH, n % WIDTH);
    clv_array *P = as_floats(p[0], COUNT, WIDTH), *Q = as_floats(q[0], COUNT, WIDTH);
    expect_ok(__FILE__, line, clv_run(ctx, text, CLV_ARGS(P, Q)));
    expect_array(__FILE__, line, P, 2e-5, CLV_F32, "(19, 3)", CELLS, expected);
}
#define MAKES(text, reference) expect_points(__LINE__, text, reference)

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double unit(int i, int k) {
    return p[i][k] / sqrt(dot(p[i], p[i]));
}

static double unit_from_the_far_end(int i, int k) {
    return unit(COUNT - 1 - i, WIDTH - 1 - k);
}

static double unit_of_the_last(int i, int k) {
    return i ? unit(i - 1, k) : p[i][k];
}

START_TEST(short_sums_read_before_they_write) {
    test_plan_as_large();
    MAKES("P /= sqrt(sum(P * P, axis=1, keepdims=True))", unit);
    MAKES("P[::-1, ::-1] = P / norm(P, axis=1, keepdims=True)", unit_from_the_far_end);
    MAKES("P[1:] = (P * sum(P ** 2, axis=1, keepdims=True) ** -0.5)[:-1]", unit_of_the_last);
}
END_TEST

static double restacked(int i, int k) {
    return 2 * (k == 0 ? p[i][1] : k == 1 ? dot(p[i], q[i]) : exp(p[i][0]));
}

static double crossed(int i, int k) {
    return p[i][(k + 1) % 3] * q[i][(k + 2) % 3] - p[i][(k + 2) % 3] * q[i][(k + 1) % 3];
}

static double joined_and_reshaped(int i, int k) {
    int n = i * WIDTH + k;
    return 1 + (n < COUNT ? -p[n][2] : q[n % COUNT][n / COUNT - 1]);
}

static double joined_and_reordered(int i, int k) {
    return k == 1 ? 3 * q[i][1] : p[i][0];
}

START_TEST(short_joins_and_index_lists_give_their_parts) {
    test_plan_as_large();
    MAKES("P[...] = 2 * stack([P[:, 1], sum(P * Q, axis=1), exp(P[:, 0])], axis=1)", restacked);
    MAKES("P[...] = P[:, [1, 2, 0]] * Q[:, [2, 0, 1]] - P[:, [2, 0, 1]] * Q[:, [1, 2, 0]]",
          crossed);
    MAKES("P[...] = 1 + concatenate([-P.T[2:], Q.T[:2]]).reshape(19, 3)", joined_and_reshaped);
    MAKES("P[:, [2, 0, 1]] = concatenate([3 * Q[:, :2], P], axis=1)[:, [2, 2, 1]]",
          joined_and_reordered);
}
END_TEST

static double squared_gap(int i, int j) {
    return dot(p[i], p[i]) - 2 * dot(p[i], q[j]) + dot(q[j], q[j]);
}

static double pulled(int i, int k) {
    double pull = 0;
    for (int j = 0; j < COUNT; j++)
        pull += (q[j][k] - p[i][k]) / pow(squared_gap(i, j) + 0.5, 1.5);
    return p[i][k] + pull;
}

static double by_the_nearest(int i, int k) {
    int nearest = 0;
    double farthest = 0;
    for (int j = 0; j < COUNT; j++) {
        nearest = squared_gap(i, j) < squared_gap(i, nearest) ? j : nearest;
        farthest = fmax(farthest, squared_gap(i, j));
    }
    return k == 0 ? nearest : k == 1 ? farthest : p[i][k];
}

START_TEST(reductions_nest_over_all_pairs) {
    for (int large = 0; large < 2; large++) {
        MAKES("gap = Q - P[:, None]\n"
              "P += sum(gap * (sum(gap * gap, axis=2, keepdims=True) + 0.5) ** -1.5, axis=1)",
              pulled);
        test_plan_as_large();
    }
    MAKES("far = sum((Q - P[:, None]) ** 2, axis=2)\n"
          "P[:, 0], P[:, 1] = argmin(far, axis=1), max(far, axis=1)",
          by_the_nearest);
}
END_TEST

static double streamed(int i, int k) {
    double arrived[WIDTH] = {p[(i + 1) % COUNT][0], p[i][1], p[(i + COUNT - 1) % COUNT][2]};
    return q[i][0] > 0 ? arrived[2 - k] : arrived[k] * dot(arrived, q[0]);
}

START_TEST(a_lattice_streams_in_place) {
    test_plan_as_large();
    MAKES("f = stack([roll(P[:, 0], -1), P[:, 1], roll(P[:, 2], 1)])\n"
          "P.T[...] = where(Q[:, 0] > 0, f[[2, 1, 0]], f * sum(f * Q[0][:, None], axis=0))",
          streamed);
}
END_TEST

static double variance(const double *values, int count, int step) {
    double mean = 0, squares = 0;
    for (ptrdiff_t n = 0; n < count; n++)
        mean += (values[n * step] - values[0]) / count;
    for (ptrdiff_t n = 0; n < count; n++)
        squares += pow(values[n * step] - values[0] - mean, 2);
    return squares / count;
}

static double column_mean(int k) {
    double mean = 0;
    for (int i = 0; i < COUNT; i++)
        mean += p[i][k] / COUNT;
    return mean;
}

static double standardised(int i, int k) {
    return (p[i][k] - column_mean(k)) / sqrt(variance(&p[0][k], COUNT, WIDTH));
}

static double slope_of_variance(int i, int k) {
    return 2 * (p[i][k] - column_mean(k)) / COUNT * q[0][k];
}

START_TEST(a_mean_and_a_variance_share_a_pass) {
    MAKES("P[...] = (P - mean(P, axis=0)) / std(P, axis=0)", standardised);
    MAKES("P[...] = grad(sum(var(P, axis=0) * Q[0]), P)", slope_of_variance);
}
END_TEST

/* Columns of these heights take one pass, and the last takes several parts. */
START_TEST(one_pass_keeps_a_variance_precise) {
    enum { KINDS = 7, TALLEST = 1201 };
    static const int heights[] = {13, 70, TALLEST};
    static double values[TALLEST][KINDS];
    uint64_t seed = 2;
    for (int i = 0; i < TALLEST; i++) {
        double noise = (double)test_random(&seed, 9);
        double row[KINDS] = {1e7 + noise,  i ? noise : 1e6,      i == 12 ? -1e6 : noise,   0x1p100,
                             -4e6 + 3 * i, i == 5 ? NAN : noise, i == 9 ? INFINITY : noise};
        memcpy(values[i], row, sizeof row);
    }
    clv_array *all = as_floats(values[0], TALLEST, KINDS);
    for (size_t h = 0; h < COUNT_OF(heights); h++) {
        double expected[KINDS];
        for (int k = 0; k < KINDS; k++)
            expected[k] = variance(&values[0][k], heights[h], KINDS);
        clv_array *X = clv_slice(all, 0, 0, heights[h], 1);
        EXPECT_VALUES(clv_formula(ctx, "var(X, axis=0)", CLV_ARGS(X)), 1e-5, CLV_F32, "(7,)", KINDS,
                      expected);
    }
}
END_TEST

START_TEST(a_long_variance_merges_its_parts) {
    enum { LENGTH = 33001 };
    static double values[LENGTH];
    uint64_t seed = 3;
    for (int i = 0; i < LENGTH; i++)
        values[i] = 1e7 + (double)test_random(&seed, 5) + (i > LENGTH / 3 ? 7 : 0);
    clv_array *x = test_array(CLV_F32, LENGTH, values);
    EXPECT_NEAR(clv_formula(ctx, "var(x)", CLV_ARGS(x)), 1e-5, CLV_F32, "()",
                variance(values, LENGTH, 1));
}
END_TEST

static bool is_near_power(float found, double base, double exponent) {
    double exact = exponent == 0.5 ? sqrt(base) : pow(base, exponent);
    float rounded = (float)exact;
    if (isnan(exact) || isnan(found))
        return isnan(exact) && isnan(found);
    if (!signbit(found) != !signbit(exact))
        return false;
    double ulp = rounded == 0 ? FLT_TRUE_MIN : fmax(ldexp(1, ilogb(exact) - 23), FLT_TRUE_MIN);
    return found == rounded || (isfinite(exact) && fabs(found - exact) <= 16 * ulp);
}

START_TEST(small_powers_keep_the_accuracy_and_special_values_of_pow) {
    enum { BASES = 96, BATCH = 16 };
    double bases[BASES] = {0,     -0.0,     1,       -1,       INFINITY, -INFINITY, NAN,
                           -2.5,  0x1p-140, FLT_MIN, -FLT_MIN, FLT_MAX,  -FLT_MAX,  0x1p-9,
                           0x1p9, 0x1p64,   0x1p-64, 0x1p-75,  0x1p70,   300};
    uint64_t seed = 4;
    for (int n = 20; n < BASES; n++)
        bases[n] = ldexp((double)test_random(&seed, 1 << 24), (int)test_random(&seed, 24) - 36);
    clv_array *x = test_array(CLV_F32, BASES, bases);
    for (int first = -32; first < 32; first += BATCH) {
        clv_array *results[BATCH], *powers[BATCH];
        for (int k = 0; k < BATCH; k++) {
            results[k] = clv_empty_like(x);
            powers[k] = clv_pow(x, clv_num(ctx, (first + k + (first >= 0)) / 2.0));
        }
        EXPECT_OK(clv_assign_many(BATCH, results, powers));
        for (int k = 0; k < BATCH; k++) {
            float found[BASES];
            double exponent = (first + k + (first >= 0)) / 2.0;
            EXPECT_OK(clv_read(results[k], CLV_F32, found, sizeof found));
            for (int n = 0; n < BASES; n++)
                if (!is_near_power(found[n], bases[n], exponent))
                    ck_abort_msg("%a ** %g gave %a", bases[n], exponent, found[n]);
        }
    }
}
END_TEST

/* By the series of exp(sin(x)) and of its quotient, term by term. */
static double eighth_derivative(double x) {
    enum { TERMS = 9 };
    double sine[TERMS], raised[TERMS] = {exp(sin(x))}, quotient[TERMS], factorial = 1;
    for (int n = 0; n < TERMS; n++) {
        factorial *= n ? n : 1;
        sine[n] = sin(x + n * M_PI / 2) / factorial;
        for (int k = 1; k <= n; k++)
            raised[n] += k * sine[k] * raised[n - k] / n;
        double known = (n > 0 ? 2 * x * quotient[n - 1] : 0) + (n > 1 ? quotient[n - 2] : 0);
        quotient[n] = (raised[n] - known) / (1 + x * x);
    }
    return quotient[TERMS - 1] * factorial;
}

START_TEST(an_eighth_derivative_has_its_value) {
    clv_array *const variables[] = {ARRAY(CLV_F64, 0.7), clv_num(ctx, 0.7)};
    for (size_t k = 0; k < COUNT_OF(variables); k++) {
        clv_array *x = variables[k];
        clv_array *f = clv_formula(ctx, "exp(sin(x)) / (1 + x * x)", CLV_ARGS(x));
        for (int order = 0; order < 8; order++)
            f = clv_grad(k ? f : clv_sum(f), x);
        EXPECT_NEAR(f, 1e-12, CLV_F64, k ? "()" : "(1,)", eighth_derivative(0.7));
    }
}
END_TEST

DEVICE_TESTS(short_sums_read_before_they_write, short_joins_and_index_lists_give_their_parts,
             reductions_nest_over_all_pairs, a_lattice_streams_in_place,
             a_mean_and_a_variance_share_a_pass, one_pass_keeps_a_variance_precise,
             a_long_variance_merges_its_parts,
             small_powers_keep_the_accuracy_and_special_values_of_pow,
             an_eighth_derivative_has_its_value)
