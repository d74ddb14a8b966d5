/* `clview selftest`: one formula for each family of kernel, against plain C. */
#include "tool.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>

/* Odd sizes, so that vectors and work-groups have tails. */
enum { ROWS = 37, COLUMNS = 53, COUNT = ROWS * COLUMNS, BINS = 11, SIDE = 3, NOTE_BYTES = 1024 };

/* x is a permutation of eighths, so that sums are exact and its order is known. */
static double x_at(int k) {
    return (k * 7 % COUNT) / 8.0;
}

static int bin_at(int k) {
    return k * k % BINS;
}

static double triad(int k) {
    return x_at(k) + 2 * x_at(COUNT - 1 - k);
}

static double functions(int k) {
    return sqrt(x_at(k)) + exp(-x_at(k)) * sin(x_at(k));
}

static double transposed(int k) {
    return x_at(k % ROWS * COLUMNS + k / ROWS);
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
    return running_sum(COUNT - 1 + k);
}

static double column_sum(int k) {
    double sum = 0;
    for (int row = 0; row < ROWS; row++)
        sum += x_at(row * COLUMNS + k);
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
    for (int i = 0; i < COUNT; i++)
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

typedef struct Check {
    const char *name, *formula;
    double (*expected)(int k);
    int count;
    bool needs_fp64;
    double tolerance; /* relative to the greater of 1 and the value */
} Check;

static const Check checks[] = {
    {"transfer and arithmetic", "x + 2 * x[::-1]", triad, COUNT, false, 0},
    {"functions", "sqrt(x) + exp(-x) * sin(x)", functions, COUNT, false, 2e-6},
    {"integer division", "(bins - 5) // 3", floor_quotient, COUNT, false, 0},
    {"double precision", "x.astype(float64) / 3", third, COUNT, true, 0},
    {"transposed view", "x.reshape(37, 53).T.ravel()", transposed, COUNT, false, 0},
    {"index array", "x[bins]", gathered, COUNT, false, 0},
    {"mask", "x[x < 10]", masked, 80, false, 0},
    {"overlapping write", "y = copy(x); y[1:] += y[:-1]; y", shifted, COUNT, false, 0},
    {"structs", "r = structs(columns(b=bins.astype(int8), x=x)); r.x * r.b", field_product, COUNT,
     false, 0},
    {"sum", "sum(x)", total, 1, false, 0},
    {"column sums", "sum(x.reshape(37, 53), axis=0)", column_sum, COLUMNS, false, 0},
    {"scatter-add", "y = zeros(11, float32); accumulate(y[bins], x); y", binned, BINS, false, 0},
    {"running sum", "cumsum(x)", running_sum, COUNT, false, 0},
    {"sort", "sort(x)", sorted, COUNT, false, 0},
    {"small product", "A = x[:9].reshape(3, 3); A @ A.T", product, (SIDE * SIDE), false, 0},
    {"gradient", "grad(sum(x * x), x)", gradient, COUNT, false, 0},
};

enum { CHECK_COUNT = sizeof checks / sizeof checks[0] };

static clv_array *evaluate(clv_context *ctx, const char *formula) {
    float reals[COUNT];
    int32_t integers[COUNT];
    for (int k = 0; k < COUNT; k++) {
        reals[k] = (float)x_at(k);
        integers[k] = bin_at(k);
    }
    clv_array *x = clv_from_host(ctx, CLV_F32, CLV_DIMS(COUNT), reals);
    clv_array *bins = clv_from_host(ctx, CLV_I32, CLV_DIMS(COUNT), integers);
    return clv_formula(ctx, formula, CLV_ARGS(x, bins));
}

/* Leaves `note` empty if the check passes. */
static void run_check(clv_context *ctx, const Check *check, char *note) {
    double values[COUNT];
    clv_scope scope = clv_scope_begin(ctx);
    if (clv_read(evaluate(ctx, check->formula), CLV_F64, values,
                 (size_t)check->count * sizeof *values) != CLV_OK)
        snprintf(note, NOTE_BYTES, "%s", clv_last_error());
    for (int k = 0; !note[0] && k < check->count; k++) {
        double expected = check->expected(k);
        if (!(fabs(values[k] - expected) <= check->tolerance * fmax(1, fabs(expected))))
            snprintf(note, NOTE_BYTES, "element %d is %.17g, not %.17g", k, values[k], expected);
    }
    clv_scope_end(scope);
}

static void print_heading(const clv_device_info *info) {
    struct utsname system = {0};
    uname(&system);
    printf("clview " CLVIEW_VERSION_STRING " self-test on %s %s %s\n", system.sysname,
           system.release, system.machine);
    print_device(info);
}

Exit command_selftest(const Options *options) {
    clv_device_info info;
    clv_context *ctx = clv_open(options->device);
    if (clv_context_describe(ctx, &info) != CLV_OK) {
        clv_close(ctx);
        return fail(EXIT_DEVICE, "%s", clv_last_error());
    }
    char notes[CHECK_COUNT][NOTE_BYTES] = {{0}};
    for (int k = 0; k < CHECK_COUNT; k++) {
        fprintf(stderr, "[%2d/%d] %s\n", k + 1, CHECK_COUNT, checks[k].name);
        if (info.fp64 || !checks[k].needs_fp64)
            run_check(ctx, &checks[k], notes[k]);
    }
    print_heading(&info);
    int failed = 0;
    int skipped = 0;
    for (int k = 0; k < CHECK_COUNT; k++) {
        bool skip = !info.fp64 && checks[k].needs_fp64;
        skipped += skip;
        failed += notes[k][0] != '\0';
        printf("%-8s%s\n", skip ? "skipped" : notes[k][0] ? "FAILED" : "ok", checks[k].name);
        if (notes[k][0])
            printf("        %s\n        %s\n", checks[k].formula, notes[k]);
    }
    printf("%d passed, %d failed, %d skipped; %" PRId64 " kernels built\n",
           CHECK_COUNT - failed - skipped, failed, skipped, clv_counter(ctx, "builds"));
    clv_close(ctx);
    return failed ? EXIT_FAILED : EXIT_OK;
}
