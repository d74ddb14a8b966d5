/* Reductions over segments, sparse products and extremes at indices. judge_segments.py compares
 * random ones with NumPy. */
#include "api/call.h"
#include "base/integer.h"
#include "support/differences.h"
#include "support/formulas.h"

#include <math.h>

static clv_array *formula(const char *text) {
    return clv_formula(ctx, text, NULL, 0, NULL);
}

START_TEST(numpys_rules_for_starts) {
    GIVES("np.add.reduceat([1, 2, 3, 4, 5], [0, 2, 2, 1])", "int64 [3, 3, 3, 14]");
    GIVES("add.reduceat([1, 2], [])", "int64 (0,)");
    GIVES("maximum.reduceat(zeros((2, 0), float16), [1])", "float16 (1, 0)");
    GIVES("signbit(add.reduceat([-0.0, 0.0], [0, 1]))", "bool [True, False]");
    REFUSES("add.reduceat([1, 2], [0, 2])", CLV_ERR_INDEX, "index 2 at position 1");
    REFUSES("a = arange(2); i = array([-1]); a[i] + add.reduceat(a, i)", CLV_ERR_INDEX, "index -1");
    REFUSES("add.reduceat(zeros(0), [0])", CLV_ERR_INDEX, "length 0");
    REFUSES("add.reduceat([1, 2], [[0]])", CLV_ERR_SHAPE, "a vector of indices");
    REFUSES("add.reduceat([1, 2], [0.0])", CLV_ERR_TYPE, "integers");
    REFUSES("subtract.reduceat([1, 2], [0])", CLV_ERR_NAME, "not supported");
}
END_TEST

enum { LENGTH = 150, MOST_WIDTH = 9 };

/* Segments down the rows of a LENGTH by `width` matrix, against plain loops. */
static void check_long_segments(int width, size_t count, const double *starts, int64_t launches) {
    double expected[16 * MOST_WIDTH] = {0};
    for (size_t k = 0; k < count; k++) {
        int end = k + 1 < count ? (int)fmax(starts[k + 1], starts[k] + 1) : LENGTH;
        for (int at = (int)starts[k] * width; at < end * width; at++)
            expected[k * (size_t)width + (size_t)(at % width)] += 2 * at;
    }
    clv_array *terms = clv_mul(COUNTING(CLV_F32, LENGTH, width), clv_int(ctx, 2));
    clv_array *sums = clv_add_reduceat(terms, 0, test_array(CLV_I32, count, starts));
    int64_t before = clv_counter(ctx, "launches");
    Shape shape = {2, {(int64_t)count, width}};
    EXPECT_VALUES(sums, 0, CLV_F32, shape_text(&shape).text, count * (size_t)width, expected);
    ck_assert_int_eq(clv_counter(ctx, "launches") - before, launches);
}

START_TEST(long_segments_are_cut_into_pieces) {
    check_long_segments(1, NUMBERS(0, 3, 140), 1);
    test_plan_as_large();
    for (int width = 1; width <= MOST_WIDTH; width += 8) {
        check_long_segments(width, NUMBERS(0), 2);
        check_long_segments(width, NUMBERS(2, 3, 3, 8, 136, 137, 149), 2);
        check_long_segments(width, NUMBERS(90, 1, 149, 16, 64, 5, 40), 2);
    }
}
END_TEST

/* [[0, 2, 0], [0, 0, 0], [3, 4, 0], [0, 0, 0]], as save_npz leaves it. */
static clv_array *archive(const char *letters, double rows, double columns) {
    const clv_member_spec text[] = {{.member = {.name = "format"}, .numpy_type = "S3"}};
    const clv_struct_spec spec = {{3, CLV_SPEC_FOLLOWS, NULL}, 1, sizeof *text, text};
    clv_array *format = handle_field(clv_structs_from_host(ctx, &spec.type, 0, NULL, letters), 0);
    clv_array *data = ARRAY(CLV_F64, 2, 3, 4), *indices = ARRAY(CLV_I32, 1, 0, 1);
    clv_array *indptr = ARRAY(CLV_I32, 0, 1, 1, 3, 3), *shape = ARRAY(CLV_I64, rows, columns);
    Value record = handle_value(clv_columns(CLV_ARGS(format, data, indices, indptr, shape)));
    const TypeCode codes[5] = {code_parse("|S3")};
    return handle_new(ctx, value_columns(layout_of_columns(record.layout, codes),
                                         &record.columns->shape, record.columns->values));
}

START_TEST(archives_multiply_either_way) {
    clv_array *three = ARRAY(CLV_F32, 1, 10, NAN), *four = ARRAY(CLV_F32, 1, NAN, 10, NAN);
    clv_array *by_rows = archive("csr", 4, 3), *by_columns = archive("csc", 3, 4);
    EXPECT(clv_sparse_matmul(by_rows, three, false), CLV_F64, "(4,)", 20, 0, 43, 0);
    EXPECT(clv_sparse_matmul(by_rows, four, true), CLV_F64, "(3,)", 30, 42, 0);
    EXPECT(clv_sparse_matmul(by_columns, three, true), CLV_F64, "(4,)", 20, 0, 43, 0);
    EXPECT(clv_sparse_matmul(by_columns, four, false), CLV_F64, "(3,)", 30, 42, 0);
    EXPECT_ERROR(clv_sparse_matmul(by_rows, four, false), CLV_ERR_SHAPE, "needs 3 rows");
    EXPECT_ERROR(clv_sparse_matmul(archive("bsr", 4, 3), three, false), CLV_ERR_TYPE, "'csr'");
    EXPECT_ERROR(clv_sparse_matmul(archive("csr", 5, 3), three, false), CLV_ERR_SHAPE, "(6,)");
    EXPECT_ERROR(clv_sparse_matmul(archive("csr", 4, -3), three, false), CLV_ERR_INDEX, "shape: ");
    EXPECT_ERROR(clv_sparse_matmul(three, three, false), CLV_ERR_TYPE, "no array 'data'");
}
END_TEST

START_TEST(damaged_matrices_are_refused) {
    GIVES("csr_matmul(zeros(0), [], [0, 0, 0], [1, 2])", "float64 [0.0, 0.0]");
    REFUSES("csr_matmul([1, 2], [0, 2], [0, 2], [1, 1])", CLV_ERR_INDEX, "indices: index 2");
    REFUSES("csr_transposed_matmul([1], [-1], [0, 1], 2, [1])", CLV_ERR_INDEX, "indices: index -1");
    REFUSES("csr_transposed_matmul([1], [0], [0, 1], -2, [1])", CLV_ERR_SHAPE, "-2");
    REFUSES("csr_matmul([1, 2], [0, 1], [0, 3], [1, 1])", CLV_ERR_INDEX, "indptr: index 3");
    REFUSES("csr_matmul([1, 2], [0, 1], [0, 1], [1, 1])", CLV_ERR_INDEX, "not from 0 to 2");
    REFUSES("p = array([0, 2, 1, 2]); csr_matmul([1, 2], [0, 1], p, p[p])", CLV_ERR_INDEX,
            "less than the one before");
    REFUSES("csr_matmul([1, 2], [0], [0, 2], [1])", CLV_ERR_SHAPE, "one length");
}
END_TEST

static clv_array *loss_of(clv_array *x, const void *text) {
    return clv_formula(ctx, text, CLV_ARGS(x));
}

START_TEST(gradients) {
    static const char *const losses[] = {
        "sum(add.reduceat(x * x, [1, 5, 2, 2]) ** 2)",
        "sum(csr_matmul(x[:4], [1, 0, 1, 1], [0, 1, 1, 4], x[4:]) ** 2)",
        "sum(csr_transposed_matmul(x[:4], [1, 0, 1, 1], [0, 1, 4], 3, x[4:]) ** 2)"};
    uint64_t state = 1;
    for (size_t k = 0; k < COUNT_OF(losses); k++)
        expect_derivatives(loss_of, losses[k], random_vector(&state, 6, -1, 1), k, losses[k]);
    EXPECT(formula("x = array([-1.0, 4, -1]); grad(add.reduceat(sqrt(x), [1, 2])[0], x)"), CLV_F64,
           "(3,)", 0, 0.25, 0);
    GIVES("x = ones(3); grad(sum(maximum.reduceat(x, [1])), x)", "float64 [0.0, 0.5, 0.5]");
    FAILS_ON_DEVICE("x = ones(3); grad(sum(maximum.reduceat(x, [1, 0])), x)", CLV_ERR_GRADIENT,
                    "indices rise");
}
END_TEST

START_TEST(extremes_at_indices) {
    GIVES("a = array([5, 5, 5], int8); minimum.at(a, [0, 0, 2], [4, 3, 256]); a", "int8 [3, 5, 5]");
    GIVES("a = zeros((2, 2)); b = a + 1; np.maximum.at(a, ([0, 0], [1, 1]), [7, 2]); a + b",
          "float64 [[1.0, 8.0], [1.0, 1.0]]");
    REFUSES("a = arange(2); minimum.at(a, [0], 0.5)", CLV_ERR_TYPE, "float64");
    REFUSES("a = arange(2); minimum.at(a, [2], 0)", CLV_ERR_INDEX, "index 2");
    clv_array *peaks = ARRAY(CLV_F32, 0, 9);
    EXPECT_OK(clv_maximum_at(clv_broadcast_to(peaks, CLV_DIMS(3, 2)), COUNTING(CLV_F32, 3, 2)));
    EXPECT_OK(clv_minimum_at(peaks, clv_int(ctx, 8)));
    EXPECT(peaks, CLV_F32, "(2,)", 4, 8);
}
END_TEST

DEVICE_TESTS(numpys_rules_for_starts, long_segments_are_cut_into_pieces,
             archives_multiply_either_way, damaged_matrices_are_refused, gradients,
             extremes_at_indices)
