#include "self_checks.h"

#include "references.h"

#include <math.h>

/* Odd sizes, so that vectors and work-groups have tails. */
enum { ROWS = 37, COLUMNS = 53, COUNT = ROWS * COLUMNS, SIDE = 3 };
enum { MANY_ROWS = 1021, MANY_COLUMNS = 1031, MANY = MANY_ROWS * MANY_COLUMNS };
/* Some cards keep to CLBlast's direct kernel up to 1,984 cubed, and a longer inner axis goes in
 * blocks. */
enum { LARGE_SIDE = 2777, DEPTH = 1021, PRODUCT_COUNT = LARGE_SIDE * LARGE_SIDE };
enum { TRIPS = 100000 };

Problem self_check_problem(Scale scale) {
    return scale == SCALE_SMALL ? problem_of(ROWS, COLUMNS, SIDE, SIDE)
                                : problem_of(MANY_ROWS, MANY_COLUMNS, LARGE_SIDE, DEPTH);
}

static double functions(const Problem *p, int k) {
    return sqrt(x_at(p, k)) + exp(-x_at(p, k)) * sin(x_at(p, k));
}

static double gathered(const Problem *p, int k) {
    return x_at(p, bin_at(k));
}

static double shifted(const Problem *p, int k) {
    return x_at(p, k) + (k > 0 ? x_at(p, k - 1) : 0);
}

static double floor_quotient(const Problem *p, int k) {
    (void)p;
    return floor((bin_at(k) - 5) / 3.0);
}

static double field_product(const Problem *p, int k) {
    return x_at(p, k) * bin_at(k);
}

static double running_sum(const Problem *p, int k, double *sum) {
    return *sum += x_at(p, k);
}

static bool masked(const Problem *p, double *result) {
    for (int k = 0; k < p->length; k++)
        if (x_at(p, k) < 10)
            *result++ = x_at(p, k);
    return true;
}

static bool binned(const Problem *p, double *result) {
    for (int k = 0; k < p->length; k++)
        result[bin_at(k)] += x_at(p, k);
    return true;
}

static double small_product(const Problem *p, int k) {
    double sum = 0;
    for (int i = 0; i < SIDE; i++)
        sum += x_at(p, k / SIDE * SIDE + i) * x_at(p, k % SIDE * SIDE + i);
    return sum;
}

static double gradient(const Problem *p, int k) {
    return 2 * x_at(p, k);
}

static double third(const Problem *p, int k) {
    return x_at(p, k) / 3;
}

static double triple_sum(const Problem *p, int k) {
    (void)p;
    return bin_at(3 * k) + bin_at(3 * k + 1) + bin_at(3 * k + 2);
}

static double running_sign(const Problem *p, int k, double *sign) {
    (void)p;
    return *sign = (k > 0 ? *sign : 1) * (bin_at(k) == 0 ? -1 : 1);
}

static bool bin_totals(const Problem *p, double *result) {
    for (int k = 0; k < p->length; k++)
        result[bin_at(k)] += bin_at(k);
    return true;
}

clv_status self_checks_prepare(clv_context *ctx) {
    static const char source[] = "int wander(int at, int trips) {\n"
                                 "    for (int i = 0; i < trips; i++)\n"
                                 "        at = (5 * at + i) % 1009;\n"
                                 "    return at;\n"
                                 "}";
    return clv_define(ctx, source, 0, NULL);
}

static double wandered(const Problem *p, int k) {
    (void)p;
    int at = bin_at(k);
    for (int i = 0; i < TRIPS; i++)
        at = (5 * at + i) % 1009;
    return at;
}

static double direct_product(const Problem *p, int k) {
    (void)p;
    return dot(k / 53, k % 53, 59);
}

static double batched_product(const Problem *p, int k) {
    (void)p;
    return dot(k / 41, k / (37 * 41) * 41 + k % 41, 43);
}

#define VIEWS "A[:47, :59] @ B[:59, :53]"
#define STACKS "A[:111, :43].reshape(3, 37, 43) @ swapaxes(B[:43, :123].reshape(43, 3, 41), 0, 1)"

const SelfCheck self_checks[] = {
    {SCALE_SMALL, {"transfer and arithmetic", "x + 2 * x[::-1]", COUNT, .element = reversed_triad}},
    {SCALE_SMALL, {"functions", "sqrt(x) + exp(-x) * sin(x)", COUNT, 2e-6, .element = functions}},
    {SCALE_SMALL, {"integer division", "(bins - 5) // 3", COUNT, .element = floor_quotient}},
    {SCALE_SMALL, {"double precision", "x.astype(float64) / 3", COUNT, .element = third}},
    {SCALE_SMALL, {"transposed view", "X.T.ravel()", COUNT, .element = transposed}},
    {SCALE_SMALL, {"index array", "x[bins]", COUNT, .element = gathered}},
    {SCALE_SMALL, {"mask", "x[x < 10]", 80, .fill = masked}},
    {SCALE_SMALL,
     {"overlapping write", "y = copy(x); y[1:] += y[:-1]; y", COUNT, .element = shifted}},
    {SCALE_SMALL,
     {"structs", "r = structs(columns(b=bins.astype(int8), x=x)); r.x * r.b", COUNT,
      .element = field_product}},
    {SCALE_SMALL, {"sum", "sum(x)", 1, .element = total}},
    {SCALE_SMALL, {"column sums", "sum(X, axis=0)", COLUMNS, .element = column_sum}},
    {SCALE_SMALL,
     {"scatter-add", "y = zeros(11, float32); accumulate(y[bins], x); y", BINS, .fill = binned}},
    {SCALE_SMALL, {"running sum", "cumsum(x)", COUNT, .running = running_sum}},
    {SCALE_SMALL, {"sort", "sort(x)", COUNT, .element = sorted}},
    {SCALE_SMALL,
     {"small product", "M = x[:9].reshape(3, 3); M @ M.T", (SIDE * SIDE),
      .element = small_product}},
    {SCALE_SMALL, {"gradient", "grad(sum(x * x), x)", COUNT, .element = gradient}},
    {SCALE_LARGE, {"large arithmetic", "x + 2 * x[::-1]", MANY, .element = reversed_triad}},
    {SCALE_LARGE, {"large transposed view", "copy(X.T)", MANY, .element = transposed}},
    {SCALE_LARGE,
     {"large view with a short axis", "sum(bins[:999999].reshape(-1, 3).astype(float32), axis=1)",
      333333, .element = triple_sum}},
    {SCALE_LARGE, {"large index array", "x[bins]", MANY, .element = gathered}},
    {SCALE_LARGE,
     {"large mask", "x[bins == 0]", (MANY + BINS - 1) / BINS, .element = in_first_bin}},
    {SCALE_LARGE, {"large sum", "sum(x)", 1, 1e-5, .element = total}},
    {SCALE_LARGE, {"large row sums", "sum(X, axis=1)", MANY_ROWS, 1e-5, .element = row_sum}},
    {SCALE_LARGE,
     {"large column sums", "sum(X, axis=0)", MANY_COLUMNS, 1e-5, .element = column_sum}},
    {SCALE_LARGE,
     {"large rows less their peaks", "X - max(X, axis=1, keepdims=True)", MANY,
      .running = less_row_peak}},
    {SCALE_LARGE,
     {"large scatter-add", "y = zeros(11, float32); accumulate(y[bins], bins.astype(float32)); y",
      BINS, .fill = bin_totals}},
    {SCALE_LARGE, {"large bincount", "bincount(bins, minlength=11)", BINS, .fill = bin_counts}},
    {SCALE_LARGE,
     {"large running sum", "cumsum(bins.astype(float32))", MANY, .running = running_bins}},
    {SCALE_LARGE, {"large sort", "sort(x)", MANY, .element = sorted}},
    {SCALE_LARGE,
     {"long running product", "cumprod(where(bins == 0, -1, 1).astype(float32))", MANY,
      .running = running_sign}},
    {SCALE_SMALL, {"long loop", "wander(bins[:11], 100000)", BINS, .element = wandered}},
    {SCALE_LARGE, {"product", "A @ B", PRODUCT_COUNT, .fill = matrix_product}},
    {SCALE_LARGE, {"product of views", VIEWS, (47 * 53), .element = direct_product}},
    {SCALE_LARGE, {"product of stacks", STACKS, (3 * 37 * 41), .element = batched_product}},
    {SCALE_CLBLAST, {"CLBlast, direct", VIEWS, (47 * 53), .element = direct_product}},
    {SCALE_CLBLAST,
     {"CLBlast, matrix by vector", "A @ B[:, 0]", LARGE_SIDE, .element = vector_product}},
    {SCALE_CLBLAST, {"CLBlast, batched", STACKS, (3 * 37 * 41), .element = batched_product}},
    {SCALE_CLBLAST, {"CLBlast, tiled", "A @ B", PRODUCT_COUNT, .fill = matrix_product}},
    {SCALE_CLBLAST,
     {"CLBlast, tiled in double precision", "A.astype(float64) @ B", PRODUCT_COUNT,
      .fill = matrix_product}},
};

const int self_check_count = sizeof self_checks / sizeof self_checks[0];
