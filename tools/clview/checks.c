#include "checks.h"

#include <math.h>

/* Odd sizes, so that vectors and work-groups have tails. */
enum { ROWS = 37, COLUMNS = 53, COUNT = ROWS * COLUMNS, BINS = 11, SIDE = 3 };
enum { MANY_ROWS = 1021, MANY_COLUMNS = 1031, MANY = MANY_ROWS * MANY_COLUMNS };
/* Some cards keep to the direct kernel up to 1,984 cubed, and a longer inner axis goes in blocks.
 */
enum { LARGE_SIDE = 2777, DEPTH = 1021 };
enum { TRIPS = 100000 };

/* The shape of x in the check under way. */
static int rows, columns, length;

/* x is a permutation of eighths, so that sums are exact and its order is known. */
static double x_at(int k) {
    return (k * 7 % length) / 8.0;
}

static int bin_at(int k) {
    return (k % BINS) * (k % BINS) % BINS;
}

static double triad(int k) {
    return x_at(k) + 2 * x_at(length - 1 - k);
}

static double functions(int k) {
    return sqrt(x_at(k)) + exp(-x_at(k)) * sin(x_at(k));
}

static double transposed(int k) {
    return x_at(k % rows * columns + k / rows);
}

static double gathered(int k) {
    return x_at(bin_at(k));
}

static double shifted(int k) {
    return x_at(k) + (k > 0 ? x_at(k - 1) : 0);
}

static double floor_quotient(int k) {
    return floor((bin_at(k) - 5) / 3.0);
}

static double field_product(int k) {
    return x_at(k) * bin_at(k);
}

static double running_sum(int k) {
    double sum = 0;
    for (int i = 0; i <= k; i++)
        sum += x_at(i);
    return sum;
}

static double total(int k) {
    return running_sum(length - 1 + k);
}

static double column_sum(int k) {
    double sum = 0;
    for (int row = 0; row < rows; row++)
        sum += x_at(row * columns + k);
    return sum;
}

static double masked(int k) {
    int i = -1;
    while (k >= 0)
        k -= x_at(++i) < 10;
    return x_at(i);
}

static double binned(int k) {
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += bin_at(i) == k ? x_at(i) : 0;
    return sum;
}

static double sorted(int k) {
    return k / 8.0;
}

static double product(int k) {
    double sum = 0;
    for (int i = 0; i < SIDE; i++)
        sum += x_at(k / SIDE * SIDE + i) * x_at(k % SIDE * SIDE + i);
    return sum;
}

static double gradient(int k) {
    return 2 * x_at(k);
}

static double third(int k) {
    return x_at(k) / 3;
}

static double row_sum(int k) {
    double sum = 0;
    for (int column = 0; column < columns; column++)
        sum += x_at(k * columns + column);
    return sum;
}

static double less_row_peak(int k) {
    static double peak;
    if (k % columns == 0) {
        peak = 0;
        for (int column = 0; column < columns; column++)
            peak = fmax(peak, x_at(k + column));
    }
    return x_at(k) - peak;
}

static double triple_sum(int k) {
    return bin_at(3 * k) + bin_at(3 * k + 1) + bin_at(3 * k + 2);
}

static double running_bins(int k) {
    static double sum;
    return sum = (k > 0 ? sum : 0) + bin_at(k);
}

static double running_sign(int k) {
    static double sign;
    return sign = (k > 0 ? sign : 1) * (bin_at(k) == 0 ? -1 : 1);
}

static double bin_count(int k) {
    int count = 0;
    for (int i = 0; i < length; i++)
        count += bin_at(i) == k;
    return count;
}

static double bin_total(int k) {
    return k * bin_count(k);
}

static double in_first_bin(int k) {
    return x_at(k * BINS);
}

static const char looping_function[] = "int wander(int at, int trips) {\n"
                                       "    for (int i = 0; i < trips; i++)\n"
                                       "        at = (5 * at + i) % 1009;\n"
                                       "    return at;\n"
                                       "}";

static double wandered(int k) {
    int at = bin_at(k);
    for (int i = 0; i < TRIPS; i++)
        at = (5 * at + i) % 1009;
    return at;
}

/* Small whole numbers, so that products are exact. A's rows repeat after 7, and B's columns after
 * 5, which no tile's side is a multiple of. */
static int a_at(int row, int column) {
    return (row + 2 * column) % 7 + column % 3;
}

static int b_at(int row, int column) {
    return (3 * row + column) % 5 - row % 2;
}

static double dot(int row, int column, int depth) {
    static int known[7][5], known_depth[7][5];
    row %= 7;
    column %= 5;
    if (known_depth[row][column] != depth) {
        known_depth[row][column] = depth;
        known[row][column] = 0;
        for (int i = 0; i < depth; i++)
            known[row][column] += a_at(row, i) * b_at(i, column);
    }
    return known[row][column];
}

static double direct_product(int k) {
    return dot(k / 53, k % 53, 59);
}

static double tiled_product(int k) {
    return dot(k / LARGE_SIDE, k % LARGE_SIDE, DEPTH);
}

static double vector_product(int k) {
    return dot(k, 0, DEPTH);
}

static double batched_product(int k) {
    return dot(k / 41, k / (37 * 41) * 41 + k % 41, 43);
}

const Check checks[] = {
    {"transfer and arithmetic", "x + 2 * x[::-1]", triad, COUNT, SCALE_SMALL, false, 0},
    {"functions", "sqrt(x) + exp(-x) * sin(x)", functions, COUNT, SCALE_SMALL, false, 2e-6},
    {"integer division", "(bins - 5) // 3", floor_quotient, COUNT, SCALE_SMALL, false, 0},
    {"double precision", "x.astype(float64) / 3", third, COUNT, SCALE_SMALL, true, 0},
    {"transposed view", "x.reshape(37, 53).T.ravel()", transposed, COUNT, SCALE_SMALL, false, 0},
    {"index array", "x[bins]", gathered, COUNT, SCALE_SMALL, false, 0},
    {"mask", "x[x < 10]", masked, 80, SCALE_SMALL, false, 0},
    {"overlapping write", "y = copy(x); y[1:] += y[:-1]; y", shifted, COUNT, SCALE_SMALL, false, 0},
    {"structs", "r = structs(columns(b=bins.astype(int8), x=x)); r.x * r.b", field_product, COUNT,
     SCALE_SMALL, false, 0},
    {"sum", "sum(x)", total, 1, SCALE_SMALL, false, 0},
    {"column sums", "sum(x.reshape(37, 53), axis=0)", column_sum, COLUMNS, SCALE_SMALL, false, 0},
    {"scatter-add", "y = zeros(11, float32); accumulate(y[bins], x); y", binned, BINS, SCALE_SMALL,
     false, 0},
    {"running sum", "cumsum(x)", running_sum, COUNT, SCALE_SMALL, false, 0},
    {"sort", "sort(x)", sorted, COUNT, SCALE_SMALL, false, 0},
    {"small product", "A = x[:9].reshape(3, 3); A @ A.T", product, (SIDE * SIDE), SCALE_SMALL,
     false, 0},
    {"gradient", "grad(sum(x * x), x)", gradient, COUNT, SCALE_SMALL, false, 0},
    {"large arithmetic", "x + 2 * x[::-1]", triad, MANY, SCALE_LARGE, false, 0},
    {"large transposed view", "copy(x.reshape(1021, 1031).T)", transposed, MANY, SCALE_LARGE, false,
     0},
    {"large view with a short axis", "sum(bins[:999999].reshape(-1, 3).astype(float32), axis=1)",
     triple_sum, 333333, SCALE_LARGE, false, 0},
    {"large index array", "x[bins]", gathered, MANY, SCALE_LARGE, false, 0},
    {"large mask", "x[bins == 0]", in_first_bin, (MANY + BINS - 1) / BINS, SCALE_LARGE, false, 0},
    {"large sum", "sum(x)", total, 1, SCALE_LARGE, false, 1e-05},
    {"large row sums", "sum(x.reshape(1021, 1031), axis=1)", row_sum, MANY_ROWS, SCALE_LARGE, false,
     1e-05},
    {"large column sums", "sum(x.reshape(1021, 1031), axis=0)", column_sum, MANY_COLUMNS,
     SCALE_LARGE, false, 1e-05},
    {"large rows less their peaks", "y = x.reshape(1021, 1031); y - max(y, axis=1, keepdims=True)",
     less_row_peak, MANY, SCALE_LARGE, false, 0},
    {"large scatter-add", "y = zeros(11, float32); accumulate(y[bins], bins.astype(float32)); y",
     bin_total, BINS, SCALE_LARGE, false, 0},
    {"large bincount", "bincount(bins, minlength=11)", bin_count, BINS, SCALE_LARGE, false, 0},
    {"large running sum", "cumsum(bins.astype(float32))", running_bins, MANY, SCALE_LARGE, false,
     0},
    {"large sort", "sort(x)", sorted, MANY, SCALE_LARGE, false, 0},
    {"long running product", "cumprod(where(bins == 0, -1, 1).astype(float32))", running_sign, MANY,
     SCALE_LARGE, false, 0},
    {"long loop", "wander(bins[:11], 100000)", wandered, BINS, SCALE_SMALL, false, 0},
    {"product", "A @ B", tiled_product, (LARGE_SIDE * LARGE_SIDE), SCALE_MATRICES, false, 0},
    {"product of views", "A[:47, :59] @ B[:59, :53]", direct_product, (47 * 53), SCALE_MATRICES,
     false, 0},
    {"product of stacks",
     "A[:111, :43].reshape(3, 37, 43) @ swapaxes(B[:43, :123].reshape(43, 3, 41), 0, 1)",
     batched_product, (3 * 37 * 41), SCALE_MATRICES, false, 0},
    {"CLBlast, direct", "A[:47, :59] @ B[:59, :53]", direct_product, (47 * 53), SCALE_CLBLAST,
     false, 0},
    {"CLBlast, matrix by vector", "A @ B[:, 0]", vector_product, LARGE_SIDE, SCALE_CLBLAST, false,
     0},
    {"CLBlast, batched",
     "A[:111, :43].reshape(3, 37, 43) @ swapaxes(B[:43, :123].reshape(43, 3, 41), 0, 1)",
     batched_product, (3 * 37 * 41), SCALE_CLBLAST, false, 0},
    {"CLBlast, tiled", "A @ B", tiled_product, (LARGE_SIDE * LARGE_SIDE), SCALE_CLBLAST, false, 0},
    {"CLBlast, tiled in double precision", "A.astype(float64) @ B", tiled_product,
     (LARGE_SIDE * LARGE_SIDE), SCALE_CLBLAST, true, 0},
};

const int check_count = sizeof checks / sizeof checks[0];

static double a_element(int k) {
    return a_at(k / DEPTH, k % DEPTH);
}

static double b_element(int k) {
    return b_at(k / LARGE_SIDE, k % LARGE_SIDE);
}

static double bin_element(int k) {
    return bin_at(k);
}

/* Converted on the host, so that no kernel under test has a part in making it. */
static clv_array *upload(clv_context *ctx, clv_dtype dtype, int count, double (*element)(int k)) {
    static union {
        float real;
        int32_t integer;
    } values[LARGE_SIDE * DEPTH];
    for (int k = 0; k < count; k++)
        if (dtype == CLV_F32)
            values[k].real = (float)element(k);
        else
            values[k].integer = (int32_t)element(k);
    return clv_from_host(ctx, dtype, CLV_DIMS(count), values);
}

clv_array *check_evaluate(clv_context *ctx, const Check *check) {
    if (check->scale >= SCALE_MATRICES) {
        clv_array *A = clv_reshape(upload(ctx, CLV_F32, LARGE_SIDE * DEPTH, a_element),
                                   CLV_DIMS(LARGE_SIDE, DEPTH));
        clv_array *B = clv_reshape(upload(ctx, CLV_F32, LARGE_SIDE * DEPTH, b_element),
                                   CLV_DIMS(DEPTH, LARGE_SIDE));
        return clv_formula(ctx, check->formula, CLV_ARGS(A, B));
    }
    if (check->expected == wandered && clv_define(ctx, looping_function, 0, NULL) != CLV_OK)
        return NULL;
    rows = check->scale == SCALE_LARGE ? MANY_ROWS : ROWS;
    columns = check->scale == SCALE_LARGE ? MANY_COLUMNS : COLUMNS;
    length = rows * columns;
    clv_array *x = upload(ctx, CLV_F32, length, x_at);
    clv_array *bins = upload(ctx, CLV_I32, length, bin_element);
    return clv_formula(ctx, check->formula, CLV_ARGS(x, bins));
}
