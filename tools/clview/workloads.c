#include "workloads.h"

#include "references.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_LINE = 64, FEATURES = 8, HEAT_STEPS = 10, DESCENT_STEPS = 10, SMALL_STEPS = 50 };

static double triad(const Problem *p, int k) {
    return x_at(p, k) + 2 * bin_at(k);
}

static double functions(const Problem *p, int k) {
    return sqrt(x_at(p, k)) + exp(-bin_at(k)) * sin(bin_at(k));
}

static double permuted(const Problem *p, int k) {
    return x_at(p, place_at(p, k));
}

/* T.T @ T, where T is z with FEATURES columns. */
static bool tall_product(const Problem *p, double *result) {
    for (int start = 0; start < p->length; start += FEATURES) {
        double row[FEATURES];
        for (int i = 0; i < FEATURES; i++)
            row[i] = bin_at(start + i);
        for (int i = 0; i < FEATURES; i++)
            for (int j = 0; j < FEATURES; j++)
                result[i * FEATURES + j] += row[i] * row[j];
    }
    return true;
}

static bool sorted_lines(const Problem *p, double *result) {
    for (int k = 0; k < p->length / 4; k++)
        result[k] = x_at(p, k);
    for (int start = 0; start < p->length / 4; start += SHORT_LINE)
        sort_numbers(result + start, SHORT_LINE);
    return true;
}

/* The terms are small and of both signs, so that the sums are exact in any order. */
static bool few_bins(const Problem *p, double *result) {
    for (int k = 0; k < p->length; k++)
        result[bin_at(k)] += (place_at(p, k) & 7) - 3;
    return true;
}

static bool many_bins(const Problem *p, double *result) {
    for (int k = 0; k < p->length; k++)
        result[cell_at(p, k)] += bin_at(k);
    return true;
}

static const char heat_text[] =
    "u = copy(X[:len(X) // 4])\n"
    "for step in range(10):\n"
    "    u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])\n"
    "u";

static bool heat(const Problem *p, double *u) {
    int width = p->columns, count = p->length / 4;
    double *old = malloc((size_t)count * sizeof *old);
    if (!old)
        return false;
    for (int k = 0; k < count; k++)
        u[k] = x_at(p, k);
    for (int step = 0; step < HEAT_STEPS; step++) {
        memcpy(old, u, (size_t)count * sizeof *old);
        for (int row = width; row < count - width; row += width)
            for (int k = row + 1; k < row + width - 1; k++)
                u[k] = 0.25 * (old[k - width] + old[k + width] + old[k - 1] + old[k + 1]);
    }
    free(old);
    return true;
}

static const char descent_text[] = "T = z.reshape(-1, 8)\n"
                                   "w = zeros(8, float32)\n"
                                   "for step in range(10):\n"
                                   "    w -= 0.002 * grad(mean((T @ w - 30) ** 2), w)\n"
                                   "w";

/* The gradient is 2 (T.T @ T @ w - 30 sum(T, axis=0)) / len(T). */
static bool descent(const Problem *p, double *w) {
    double gram[FEATURES * FEATURES] = {0}, sums[FEATURES] = {0};
    tall_product(p, gram);
    for (int k = 0; k < p->length; k++)
        sums[k % FEATURES] += bin_at(k);
    for (int step = 0; step < DESCENT_STEPS; step++) {
        double slope[FEATURES];
        for (int i = 0; i < FEATURES; i++) {
            slope[i] = -30 * sums[i];
            for (int j = 0; j < FEATURES; j++)
                slope[i] += gram[i * FEATURES + j] * w[j];
        }
        for (int i = 0; i < FEATURES; i++)
            w[i] -= 0.002 * 2 * slope[i] * FEATURES / p->length;
    }
    return true;
}

static const char oscillators_text[] = "q = copy(z[:64])\n"
                                       "v = zeros_like(q)\n"
                                       "for step in range(50):\n"
                                       "    v -= 0.05 * q\n"
                                       "    q += 0.05 * v\n"
                                       "q";

static double oscillator(const Problem *p, int k) {
    (void)p;
    double q = bin_at(k), v = 0;
    for (int step = 0; step < SMALL_STEPS; step++) {
        v -= 0.05 * q;
        q += 0.05 * v;
    }
    return q;
}

static const char power_text[] = "v = copy(z[:64])\n"
                                 "for step in range(50):\n"
                                 "    u = v[::-1] + 2 * v\n"
                                 "    v[...] = u / sqrt(sum(u * u))\n"
                                 "v";

static bool power_iteration(const Problem *p, double *v) {
    (void)p;
    for (int k = 0; k < SHORT_LINE; k++)
        v[k] = bin_at(k);
    for (int step = 0; step < SMALL_STEPS; step++) {
        double u[SHORT_LINE], squares = 0;
        for (int k = 0; k < SHORT_LINE; k++) {
            u[k] = v[SHORT_LINE - 1 - k] + 2 * v[k];
            squares += u[k] * u[k];
        }
        for (int k = 0; k < SHORT_LINE; k++)
            v[k] = u[k] / sqrt(squares);
    }
    return true;
}

Workloads workloads_of(int size) {
    int n = size * size, side = size / 2;
    double array = 4.0 * n, product = 2.0 * side * side * side;
    const Workload all[] = {
        {"streaming", {"copy", "copy(x)", n, .element = unchanged}, .bytes = 2 * array},
        {"streaming", {"triad", "x + 2 * z", n, 2e-7, .element = triad}, .bytes = 3 * array},
        {"streaming",
         {"reversed", "x + 2 * x[::-1]", n, 2e-7, .element = reversed_triad},
         .bytes = 3 * array},
        {"streaming",
         {"functions", "sqrt(x) + exp(-z) * sin(z)", n, 2e-6, .element = functions},
         .bytes = 3 * array},
        {"streaming", {"transpose", "copy(X.T)", n, .element = transposed}, .bytes = 2 * array},
        {"streaming", {"gather", "copy(x[places])", n, .element = permuted}, .bytes = 3 * array},
        {"streaming",
         {"mask", "copy(x[bins == 0])", (n + BINS - 1) / BINS, .element = in_first_bin},
         .bytes = 2 * array},
        {"reductions", {"sum", "sum(x)", 1, 1e-4, .element = total}, .bytes = array},
        {"reductions",
         {"row-sums", "sum(X, axis=1)", size, 1e-4, .element = row_sum},
         .bytes = array},
        {"reductions",
         {"column-sums", "sum(X, axis=0)", size, 1e-4, .element = column_sum},
         .bytes = array},
        {"reductions",
         {"row-peaks", "X - max(X, axis=1, keepdims=True)", n, .running = less_row_peak},
         .bytes = 2 * array},
        {"reductions",
         {"running-sum", "cumsum(z)", n, 1e-4, .running = running_bins},
         .bytes = 2 * array},
        {"products",
         {"product", "A @ B", side * side, .fill = matrix_product},
         .operations = product},
        /* A has no negative elements, and CLBlast gets no operand that is an expression. */
        {"products",
         {"fused-product", "abs(A) @ B", side * side, .fill = matrix_product},
         .operations = product},
        {"products",
         {"by-vector", "A @ B[:, 0]", side, .element = vector_product},
         .bytes = array / 4},
        {"products",
         {"tall-product", "T = z.reshape(-1, 8); T.T @ T", FEATURES * FEATURES, 1e-4,
          .fill = tall_product},
         .bytes = array},
        {"sorting", {"sort", "sort(x)", n, .element = sorted}, .bytes = 2 * array},
        {"sorting",
         {"short-lines", "sort(x[:len(x) // 4].reshape(-1, 64), axis=1)", n / 4,
          .fill = sorted_lines},
         .bytes = array / 2},
        {"scatter-add",
         {"bincount", "bincount(bins, minlength=11)", BINS, .fill = bin_counts},
         .bytes = array},
        {"scatter-add",
         {"few-bins",
          "y = zeros(11, float32); accumulate(y[bins], ((places & 7) - 3).astype(float32)); y",
          BINS, .fill = few_bins},
         .bytes = 2 * array},
        {"scatter-add",
         {"many-bins", "y = zeros(len(z) // 64, float32); accumulate(y[cells], z); y",
          n / CELL_TERMS, .fill = many_bins},
         .bytes = 2 * array},
        {"programs",
         {"heat", heat_text, n / 4, 1e-5, .fill = heat},
         .bytes = (HEAT_STEPS + 1) * array / 2},
        {"programs",
         {"descent", descent_text, FEATURES, 1e-4, .fill = descent},
         .bytes = DESCENT_STEPS * array},
        {"programs",
         {"oscillators", oscillators_text, SHORT_LINE, 1e-4, .element = oscillator},
         .bytes = 0},
        {"programs",
         {"power-method", power_text, SHORT_LINE, 1e-5, .fill = power_iteration},
         .bytes = 0},
        {"programs",
         {"one-statement", "x[:64] + 2 * z[:64]", SHORT_LINE, 2e-7, .element = triad},
         .bytes = 0},
    };
    _Static_assert(sizeof all <= MAX_WORKLOADS * sizeof *all, "MAX_WORKLOADS is too small");
    Workloads workloads = {.problem = problem_of(size, size, side, side),
                           .count = sizeof all / sizeof *all};
    memcpy(workloads.items, all, sizeof all);
    return workloads;
}
