#include "support/families.h"

#include "base/integer.h"

#include <check.h>

/* Formulas see x, its matrix X, the indices i and the zeros y. All values are small whole numbers,
 * so that every answer is exact. */
enum { ROWS = 36, COLUMNS = 70, SIZE = ROWS * COLUMNS, BINS = 67 };

static float x(int k) {
    return (float)(k * 37 % 101 - 50);
}

static float X(int row, int column) {
    return x(row * COLUMNS + column);
}

static int i(int k) {
    return k * k % BINS;
}

static float scaled(int k) {
    return 2 * x(k) + 1;
}

static float transposed(int k) {
    return X(k % ROWS, k / ROWS);
}

static float transposed_sum(int k) {
    return transposed(k) + x(k);
}

static float deep(int k) {
    return transposed(SIZE - 1 - 2 * k);
}

static float every_other(int k) {
    return x(2 * k) - x(2 * k + 1);
}

static float stencil(int k) {
    int row = k / (COLUMNS - 1), column = k % (COLUMNS - 1);
    return X(row, column + 1) + X(row + 2, column);
}

static float rolled(int k) {
    return x((k + SIZE - 5) % SIZE) - x(k);
}

static float overlapped(int k) {
    return x(k) + (k ? x(k - 1) : 0);
}

static float gathered(int k) {
    return x(i(k));
}

static float last_written(int bin) {
    for (int k = SIZE - 1; k >= 0; k--)
        if (i(k) == bin)
            return x(k);
    return 0;
}

static float sum_in_bin(int bin, int count) {
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += i(k) == bin ? x(k) : 0;
    return sum;
}

static float accumulated(int bin) {
    return sum_in_bin(bin, SIZE);
}

static float sparsely_accumulated(int bin) {
    return sum_in_bin(bin, 99);
}

static float masked(int k) {
    return x(k) > 0 ? 0 : x(k);
}

static float running(int last) {
    float sum = 0;
    for (int k = 0; k <= last; k++)
        sum += x(k);
    return sum;
}

static float total(int k) {
    return running(k + SIZE - 1);
}

static float column_sum(int column) {
    float sum = 0;
    for (int row = 0; row < ROWS; row++)
        sum += X(row, column);
    return sum;
}

static float row_argmax(int row) {
    int best = 0;
    for (int column = 0; column < COLUMNS; column++)
        best = X(row, column) > X(row, best) ? column : best;
    return (float)best;
}

static float below_row_max(int k) {
    return x(k) - X(k / COLUMNS, (int)row_argmax(k / COLUMNS));
}

static float short_rows(int k) {
    return x(k) * x(k % 3) - x(k - k % 3);
}

enum { SORTED = 1100 };

static int count_below(float value) {
    int count = 0;
    for (int k = 0; k < SORTED; k++)
        count += x(k) < value;
    return count;
}

static float sorted(int k) {
    int low = -50, high = 50;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (count_below((float)middle + 1) <= k)
            low = middle + 1;
        else
            high = middle;
    }
    return (float)low;
}

static float searched(int k) {
    return (float)count_below(x(k));
}

static float joined(int k) {
    return k < 100 ? x(k) : -x(k - 100);
}

static float field_sum(int k) {
    return x(k) + (float)i(k);
}

static float small_product(int k) {
    float sum = 0;
    for (int inner = 0; inner < 5; inner++)
        sum += X(k / 4, inner) * X(inner, k % 4);
    return sum;
}

static float one(int k) {
    (void)k;
    return 1;
}

typedef struct Family {
    const char *text;
    int count;
    float (*element)(int k);
} Family;

static const Family families[] = {
    {"y[...] = 2 * x + 1; y", SIZE, scaled},
    {"X.T + x.reshape(70, 36)", SIZE, transposed_sum},
    {"X.T.reshape(-1)[::-2]", SIZE / 2, deep},
    {"x[::2] - x[1::2]", SIZE / 2, every_other},
    {"X[:-2, 1:] + X[2:, :-1]", (ROWS - 2) * (COLUMNS - 1), stencil},
    {"roll(x, 5) - x", SIZE, rolled},
    {"x[1:] += x[:-1]; x", SIZE, overlapped},
    {"x[i]", SIZE, gathered},
    {"y[i] = x; y[:67]", BINS, last_written},
    {"accumulate(y[i], x); y[:67]", BINS, accumulated},
    {"accumulate(y[i[:99]], x[:99]); y[:67]", BINS, sparsely_accumulated},
    {"take(x, i - 2520, mode='wrap')", SIZE, gathered},
    {"x[x > 0] = 0; x", SIZE, masked},
    {"sum(x)", 1, total},
    {"sum(X, axis=0)", COLUMNS, column_sum},
    {"argmax(X, axis=1)", ROWS, row_argmax},
    {"X - max(X, axis=1, keepdims=True)", SIZE, below_row_max},
    {"N = x.reshape(-1, 3); N * N[0] - N[:, :1]", SIZE, short_rows},
    {"cumsum(x)", SIZE, running},
    {"cumsum(X, axis=0)[-1]", COLUMNS, column_sum},
    {"sort(x[:1100])", SORTED, sorted},
    {"searchsorted(sort(x[:1100]), x[:50])", 50, searched},
    {"concatenate([x[:100], -x[:200]])", 300, joined},
    {"r = structs(columns(a=x, b=i.astype(int8))); r.a += r.b; r.a", SIZE, field_sum},
    {"c = components(a=x, b=x[0]); (2 * c + 1).a", SIZE, scaled},
    {"copy(x.astype(float16)) * 2 + 1", SIZE, scaled},
    {"real(copy(x.astype(complex64)) * 2 + 1)", SIZE, scaled},
    {"X[:3, :5] @ X[:5, :4]", 12, small_product},
    {"grad(sum(y[i] * x), y)[:67]", BINS, accumulated},
    {"abs(sin(x[:99]) ** 2 + cos(x[:99]) ** 2 - exp(y[:99])) < 0.001", 99, one},
};

int family_count(void) {
    return (int)COUNT_OF(families);
}

const char *family_text(int family) {
    return families[family].text;
}

static clv_array *evaluate(clv_context *context, Upload upload, const char *text) {
    static const float zeros[SIZE];
    float values[SIZE];
    int32_t indices[SIZE];
    for (int k = 0; k < SIZE; k++) {
        values[k] = x(k);
        indices[k] = i(k);
    }
    clv_array *vector = upload(context, CLV_F32, CLV_DIMS(SIZE), values);
    return clv_formula(context, text, "x, X, i, y",
                       CLV_ARRAYS(vector, clv_reshape(vector, CLV_DIMS(ROWS, COLUMNS)),
                                  upload(context, CLV_I32, CLV_DIMS(SIZE), indices),
                                  upload(context, CLV_F32, CLV_DIMS(SIZE), zeros)));
}

static clv_status run(clv_context *context, Upload upload, const Family *family, bool *right) {
    float values[SIZE];
    clv_scope scope = clv_scope_begin(context);
    clv_status status = clv_read(evaluate(context, upload, family->text), CLV_F32, values,
                                 (size_t)family->count * sizeof *values);
    clv_scope_end(scope);
    *right = status == CLV_OK;
    for (int k = 0; k < family->count && *right; k++)
        *right = values[k] == family->element(k);
    return status;
}

clv_status family_run(clv_context *context, int family, bool *right) {
    return run(context, clv_from_host, &families[family], right);
}

void expect_each_family(clv_context *context, Upload upload) {
    for (int family = 0; family < family_count(); family++) {
        bool right = false;
        clv_status status = run(context, upload, &families[family], &right);
        ck_assert_msg(right, "%s: %s", family_text(family), status ? clv_last_error() : "wrong");
    }
}

static float gram(int k) {
    float sum = 0;
    for (int column = 0; column < COLUMNS; column++)
        sum += X(k / ROWS, column) * X(k % ROWS, column);
    return sum;
}

clv_status family_run_product(clv_context *context, bool *right) {
    return run(context, clv_from_host, &(Family){"X @ X.T", ROWS * ROWS, gram}, right);
}
