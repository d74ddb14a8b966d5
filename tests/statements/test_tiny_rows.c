/* Statements that reduce each row and then use the totals, and statements with a very short axis,
 * against plain C. Both have kernels of their own. */
#include "base/capabilities.h"
#include "base/integer.h"
#include "support/support.h"

#include <math.h>

enum { MOST = 700 };

static const struct {
    int rows, columns;
} shapes[] = {{5, 70}, {1, 131}, {4, 16}, {37, 3}, {41, 2}, {19, 7}, {3, 50}};

static int rows, columns;

static double X(int row, int column) {
    return (row * columns + column) * 37 % 23 - 11;
}

static double row_sum(int row) {
    double sum = 0;
    for (int column = 0; column < columns; column++)
        sum += X(row, column);
    return sum;
}

static double row_max(int row) {
    double most = -INFINITY;
    for (int column = 0; column < columns; column++)
        most = fmax(most, X(row, column));
    return most;
}

static double centred(int row, int column) {
    return X(row, column) - row_sum(row);
}

static double softmax(int row, int column) {
    double sum = 0;
    for (int k = 0; k < columns; k++)
        sum += exp(X(row, k) - row_max(row));
    return exp(X(row, column) - row_max(row)) / sum;
}

static double centred_by_column(int row, int column) {
    double sum = 0;
    for (int k = 0; k < rows; k++)
        sum += X(k, column);
    return X(row, column) - sum;
}

static double centred_by_opposite_row(int row, int column) {
    return X(row, column) - row_sum(rows - 1 - row);
}

static double reversed_and_centred(int row, int column) {
    return centred(row, columns - 1 - column);
}

static double below_max_and_centred(int row, int column) {
    return X(row, column) - row_max(row) + centred(row, column);
}

static double scaled_by_edges(int row, int column) {
    return X(row, column) * X(0, column) + X(row, 0);
}

static double first_columns_swapped(int row, int column) {
    return X(row, column < 2 ? 1 - column : column);
}

static double last_column_changed(int row, int column) {
    return X(row, column) + (column == columns - 1 ? X(row, 0) : 0);
}

static double read_down_the_columns(int row, int column) {
    int place = column * rows + row;
    return X(place / columns, place % columns) + X(row, column);
}

static clv_array *matrix(clv_dtype dtype) {
    double values[MOST];
    for (int k = 0; k < rows * columns; k++)
        values[k] = X(k / columns, k % columns);
    return clv_reshape(test_array(dtype, (size_t)rows * (size_t)columns, values),
                       CLV_DIMS(rows, columns));
}

/* The text changes X, or writes to Y and gives that. */
static void check_each_shape(const char *text, clv_dtype dtype, double (*element)(int, int)) {
    test_plan_as_large();
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        rows = shapes[k].rows;
        columns = shapes[k].columns;
        clv_array *result =
            clv_formula(ctx, text, "X, Y", CLV_ARRAYS(matrix(dtype), matrix(dtype)));
        double found[MOST];
        EXPECT_OK(clv_read(result, CLV_F64, found, (size_t)rows * (size_t)columns * sizeof *found));
        for (int at = 0; at < rows * columns; at++) {
            double expected = element(at / columns, at % columns);
            ck_assert_msg(fabs(found[at] - expected) <= 1e-5 * fabs(expected),
                          "%s on %d x %d: element %d is %g, not %g", text, rows, columns, at,
                          found[at], expected);
        }
    }
}

START_TEST(totals_are_used_by_their_rows) {
    check_each_shape("Y = X - sum(X, 1, keepdims=True); Y", CLV_I64, centred);
    check_each_shape("Y = X - sum(X, 0); Y", CLV_F32, centred_by_column);
    check_each_shape("E = exp(X - max(X, 1, keepdims=True)); Y = E / sum(E, 1, keepdims=True); Y",
                     CLV_F32, softmax);
    check_each_shape("X, Y = X - max(X, 1, keepdims=True), X - sum(X, 1, keepdims=True); X + Y",
                     CLV_F32, below_max_and_centred);
}
END_TEST

START_TEST(rows_are_read_before_they_are_written) {
    check_each_shape("X -= sum(X, 1, keepdims=True); X", CLV_F32, centred);
    check_each_shape("X -= sum(X, 1, keepdims=True)[::-1]; X", CLV_F32, centred_by_opposite_row);
    check_each_shape("X -= sum(X[::-1], 1, keepdims=True); X", CLV_F32, centred_by_opposite_row);
    check_each_shape("X[:, ::-1] = X - sum(X, 1, keepdims=True); X", CLV_F32, reversed_and_centred);
}
END_TEST

START_TEST(short_axes_are_spaced_and_woven) {
    check_each_shape("Y = X * X[0] + X[:, :1]; Y", CLV_F32, scaled_by_edges);
    check_each_shape("Y = X * X[0] + X[:, :1]; Y", CLV_I16, scaled_by_edges);
    check_each_shape("X[:, 0], X[:, 1] = X[:, 1], X[:, 0]; X", CLV_F32, first_columns_swapped);
    check_each_shape("X[:, -1] += X[:, 0]; X", CLV_I32, last_column_changed);
    check_each_shape("Y += X.reshape(X.shape[::-1]).T; Y", CLV_F32, read_down_the_columns);
}
END_TEST

START_TEST(totals_are_computed_once_and_in_the_same_kernel) {
    clv_array *x = COUNTING(CLV_F32, 2, 9), *y = clv_empty_like(x);
    clv_array *totals = clv_sum_axes(x, CLV_DIMS(1), true);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(clv_assign(y, clv_sub(x, totals)));
    EXPECT(totals, CLV_F32, "(2, 1)", 36, 117);
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
    EXPECT(clv_at(y, 1, 8), CLV_F32, "(2,)", 8 - 36, 17 - 117);
}
END_TEST

START_TEST(a_nan_reaches_its_whole_row_and_no_other) {
    clv_array *x = clv_reshape(ARRAY(CLV_F32, 1, NAN, 3, 4, 6, 5), CLV_DIMS(2, 3));
    EXPECT(clv_sub(x, clv_max_axes(x, CLV_DIMS(1), true)), CLV_F32, "(2, 3)", NAN, NAN, NAN, -2, 0,
           -1);
}
END_TEST

START_TEST(thin_transposes_fill_their_tiles) {
    enum { MOST = 150 * 20 };
    static const int64_t shapes[][3] = {
        {1, 150, 9}, {1, 9, 150}, {2, 8, 131}, {2, 131, 8}, {5, 8, 8}};
    test_plan_as_large();
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        int64_t rows = shapes[s][1], columns = shapes[s][2], count = shapes[s][0] * rows * columns;
        clv_array *a = test_counting(CLV_F32, 3, shapes[s]);
        float found[MOST];
        EXPECT_OK(clv_read(clv_formula(ctx, "copy(a.transpose(0, 2, 1))", CLV_ARGS(a)), CLV_F32,
                           found, (size_t)count * sizeof *found));
        for (int64_t k = 0, within = 0; k < count; k++, within = k % (rows * columns))
            ck_assert_int_eq((int64_t)found[k],
                             k - within + within % rows * columns + within / rows);
    }
}
END_TEST

START_TEST(many_rows_are_summed_by_narrow_teams) {
    enum { ROWS = 35, COLUMNS = 261 };
    Capabilities *device = test_capabilities();
    device->compute_units = 1;
    device->group_size = 64;
    clv_array *a = COUNTING(CLV_I32, ROWS, COLUMNS);
    double sums[ROWS] = {0};
    for (int k = 0; k < ROWS * COLUMNS; k++)
        sums[k / COLUMNS] += k;
    EXPECT_VALUES(clv_formula(ctx, "sum(a, axis=1)", CLV_ARGS(a)), 0, CLV_I64, "(35,)", ROWS, sums);
}
END_TEST

DEVICE_TESTS(thin_transposes_fill_their_tiles, many_rows_are_summed_by_narrow_teams,
             totals_are_used_by_their_rows, rows_are_read_before_they_are_written,
             short_axes_are_spaced_and_woven, totals_are_computed_once_and_in_the_same_kernel,
             a_nan_reaches_its_whole_row_and_no_other)
