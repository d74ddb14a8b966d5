/* Solves and factors: their errors, their C calls, the kernels for large work, and gradients.
 * tests/judge/judge_linalg.py compares the options and types with NumPy's. */
#include "base/capabilities.h"
#include "base/integer.h"
#include "support/differences.h"
#include "support/elements.h"
#include "support/formulas.h"

#include <complex.h>
#include <math.h>

/* Small groups keep Oclgrind quick, and make each item take several rows. */
static void use_small_groups(void) {
    test_capabilities()->group_size = 8;
}

#define STACK "a = ones((2, 3, 1, 1)) * eye(2); a = copy(a); a[1, 1:, 1, 1] = 0; "

START_TEST(errors_name_the_first_bad_matrix) {
    use_small_groups();
    FAILS_ON_DEVICE(STACK "inv(a)", CLV_ERR_SINGULAR, "matrix [1, 1] of the stack is singular");
    FAILS_ON_DEVICE(STACK "solve(a[1], ones((4, 1, 2, 9)))", CLV_ERR_SINGULAR,
                    "matrix [1] of the stack");
    FAILS_ON_DEVICE(STACK "solve_triangular(a, ones(2))", CLV_ERR_SINGULAR, "[1, 1]");
    FAILS_ON_DEVICE(STACK "cholesky(a)", CLV_ERR_SINGULAR,
                    "[1, 1] of the stack is not positive definite");
    FAILS_ON_DEVICE(STACK "grad(sum(det(a)), a)", CLV_ERR_SINGULAR, "[1, 1]");
    FAILS_ON_DEVICE("matrix_power([[1, 2], [2, 4]], -1)", CLV_ERR_SINGULAR,
                    "the matrix is singular");
    FAILS_ON_DEVICE("cholesky([[1, 2], [2, 1]])", CLV_ERR_SINGULAR, "not positive definite");
    GIVES("slogdet([[1, 2], [2, 4]])[1]", "float64 -inf");
    GIVES("solve([[0, 1], [nan, 1]], [1, 1])", "float64 [nan, nan]");
    GIVES("det(eye(4) * [1e200, 1e200, 1e-300, -1e-99])", "float64 -10.0");
    GIVES("solve_triangular([[2, nan], [1, 4]], [2, 9], lower=True)", "float64 [1.0, 2.0]");
}
END_TEST

START_TEST(a_refused_statement_writes_nothing) {
    use_small_groups();
    enum { COUNT = 512 };
    clv_array *a =
        clv_reshape(clv_flip(COUNTING(CLV_F64, COUNT), CLV_DIMS(0)), CLV_DIMS(COUNT, 1, 1));
    clv_array *out = COUNTING(CLV_F64, COUNT, 1, 1);
    EXPECT_ERROR(clv_assign(out, clv_inv(a)), CLV_ERR_SINGULAR, "matrix [511]");
    EXPECT(clv_at(out, 0, 7), CLV_F64, "(1, 1)", 7);
}
END_TEST

START_TEST(what_needs_an_svd_is_refused) {
    use_small_groups();
#define DEPENDENT "a = arange(12.).reshape(4, 3); "
    FAILS_ON_DEVICE(DEPENDENT "lstsq(a, ones(4))[0]", CLV_ERR_SINGULAR, "full rank");
    FAILS_ON_DEVICE(DEPENDENT "lstsq(a, ones(4), rcond=-1)[2]", CLV_ERR_SINGULAR, "full rank");
    FAILS_ON_DEVICE("lstsq(eye(4, 3) * [1, 1, 0], ones(4))[0]", CLV_ERR_SINGULAR, "full rank");
    FAILS_ON_DEVICE("lstsq(eye(4, 3) * [1, 1, 1e-3], ones(4), 0.01)[0]", CLV_ERR_SINGULAR,
                    "full rank");
    GIVES("lstsq(eye(4, 3) * [1, 1, 1e-3], ones(4))[0]", "float64 [1.0, 1.0, 1000.0]");
    FAILS_ON_DEVICE("lstsq(eye(2), ones(2))[3]", CLV_ERR_ARGUMENT, "SVD");
    REFUSES("norm(eye(2), 2)", CLV_ERR_ARGUMENT, "SVD");
    REFUSES("matrix_norm(eye(2), ord='nuc')", CLV_ERR_ARGUMENT, "SVD");
    REFUSES("norm(eye(2), 3)", CLV_ERR_ARGUMENT, "'fro', 1, -1, inf or -inf");
    REFUSES("qr(eye(2), 'raw')", CLV_ERR_ARGUMENT, "mode must be");
    REFUSES("a = eye(2, 3); grad(sum(qr(a, 'r')), a)", CLV_ERR_GRADIENT, "qr");
}
END_TEST

START_TEST(calls_in_c) {
    use_small_groups();
    clv_array *a = clv_reshape(ARRAY(CLV_F64, 3, 0, 4, -5), CLV_DIMS(2, 2)), *first, *second;
    EXPECT_OK(clv_slogdet(a, &first, &second));
    EXPECT(first, CLV_F64, "()", -1);
    EXPECT_NEAR(second, 1e-15, CLV_F64, "()", log(15));
    EXPECT_OK(clv_qr(a, CLV_QR_REDUCED, NULL, &second));
    EXPECT_NEAR(second, 1e-15, CLV_F64, "(2, 2)", -5, 4, 0, -3);
    EXPECT(clv_matrix_norm(a, 1, 0, true, CLV_NORM_MAX_COLUMN), CLV_F64, "(1, 1)", 9);
    EXPECT_NEAR(clv_lstsq(a, ARRAY(CLV_F64, 3, -6), -1), 1e-14, CLV_F64, "(2,)", 1, 2);
    EXPECT_ERROR(clv_slogdet(a, NULL, &second), CLV_ERR_ARGUMENT, "sign");
    ck_assert_ptr_null(second);
    EXPECT_ERROR(clv_qr(a, (clv_qr_mode)2, &first, &second), CLV_ERR_ARGUMENT, "clv_qr_mode");
    EXPECT_ERROR(clv_solve_triangular(a, a, 16), CLV_ERR_ARGUMENT, "clv_triangular_flag");
    EXPECT_ERROR(clv_det(clv_ravel(a)), CLV_ERR_SHAPE, "(4,)");
    EXPECT_ERROR(clv_inv(clv_columns(CLV_ARGS(a))), CLV_ERR_TYPE, "");
    clv_array *stack = clv_broadcast_to(a, CLV_DIMS(30, 2, 2));
    clv_array *x = clv_solve(stack, stack);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT(clv_at(x, 0, 29), CLV_F64, "(2, 2)", 1, 0, 0, 1);
    ck_assert_int_le(clv_counter(ctx, "launches") - launches, 2); /* one more reads the result */
}
END_TEST

/* A stack of two matrices on the host. */
enum { MATRICES = 2, MOST = 19 };

typedef struct Stack {
    int rows, columns;
    double complex at[MATRICES][MOST][MOST];
} Stack;

/* NOLINTBEGIN(bugprone-macro-parentheses): the counters are declared. */
#define FOR_ELEMENTS(stack, m, i, j)                \
    for (int m = 0; (m) < MATRICES; (m)++)          \
        for (int i = 0; (i) < (stack)->rows; (i)++) \
            for (int j = 0; (j) < (stack)->columns; (j)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static Stack *stack_new(int rows, int columns) {
    Stack *stack = (Stack *)(void *)elements_new(CLV_U8, sizeof(Stack));
    stack->rows = rows;
    stack->columns = columns;
    return stack;
}

static Stack *random_stack(clv_dtype dtype, int rows, int columns) {
    Stack *stack = stack_new(rows, columns);
    uint64_t state = (uint64_t)rows * MOST + (uint64_t)columns;
    FOR_ELEMENTS(stack, m, i, j) {
        double real = (double)test_random(&state, 65) / 32 - 1;
        double imaginary = dtype == CLV_C128 ? (double)test_random(&state, 65) / 32 - 1 : 0;
        stack->at[m][i][j] = real + imaginary * I;
    }
    return stack;
}

static Stack *multiplied(const Stack *a, const Stack *b, bool adjoint) {
    Stack *product = stack_new(a->rows, adjoint ? b->rows : b->columns);
    FOR_ELEMENTS(product, m, i, j)
    for (int k = 0; k < a->columns; k++)
        product->at[m][i][j] += a->at[m][i][k] * (adjoint ? conj(b->at[m][j][k]) : b->at[m][k][j]);
    return product;
}

static clv_array *uploaded(const Stack *stack, clv_dtype dtype) {
    int64_t count = (int64_t)MATRICES * stack->rows * stack->columns;
    unsigned char *bytes = elements_new(dtype, count), *next = bytes;
    FOR_ELEMENTS(stack, m, i, j) {
        host_store(dtype, next,
                   (Scalar){.real = creal(stack->at[m][i][j]), .imag = cimag(stack->at[m][i][j])});
        next += dtypes[dtype].size;
    }
    return clv_from_host(ctx, dtype, CLV_DIMS(MATRICES, stack->rows, stack->columns), bytes);
}

static Stack *fetched(clv_array *a) {
    ck_assert_msg(a, "%s", clv_last_error());
    clv_dtype dtype = clv_dtype_of(a);
    Stack *stack = stack_new((int)clv_shape(a)[1], (int)clv_shape(a)[2]);
    unsigned char *next = elements_new(dtype, clv_size(a));
    EXPECT_OK(clv_read(a, dtype, next, (size_t)(clv_size(a) * dtypes[dtype].size)));
    FOR_ELEMENTS(stack, m, i, j) {
        Scalar value = host_load(dtype, next);
        stack->at[m][i][j] = value.real + (dtype == CLV_C128 ? value.imag : 0) * I;
        next += dtypes[dtype].size;
    }
    return stack;
}

static void expect_same(const Stack *got, const Stack *want, const char *what) {
    double error = 0;
    FOR_ELEMENTS(want, m, i, j)
    error += cabs(got->at[m][i][j] - want->at[m][i][j]);
    ck_assert_msg(got->rows == want->rows && got->columns == want->columns && error < 1e-9,
                  "%s is off by %g", what, error);
}

/* Each check multiplies a result back in plain loops. */
static void check_solves(clv_dtype dtype, int order) {
    Stack *a = random_stack(dtype, order, order), *b = random_stack(dtype, order, 2);
    clv_array *x = clv_solve(uploaded(a, dtype), uploaded(b, dtype));
    expect_same(multiplied(a, fetched(x), false), b, "solve");
    FOR_ELEMENTS(a, m, i, j)
    a->at[m][i][j] = i == j ? m - 2 : i > j ? a->at[m][i][j] / 4 : 0;
    x = clv_solve_triangular(uploaded(a, dtype), uploaded(b, dtype), CLV_TRIANGULAR_LOWER);
    expect_same(multiplied(a, fetched(x), false), b, "solve_triangular");
    Stack *dets = fetched(
        clv_reshape(clv_det(clv_flip(uploaded(a, dtype), CLV_DIMS(1))), CLV_DIMS(-1, 1, 1)));
    for (int m = 0; m < MATRICES; m++)
        ck_assert(cabs(dets->at[m][0][0] / pow(m - 2, order) - pow(-1, order >> 1)) < 1e-9);
}

static void check_factors(clv_dtype dtype, int order) {
    Stack *a = random_stack(dtype, order + 1, order), *lower = random_stack(dtype, order, order);
    FOR_ELEMENTS(lower, m, i, j)
    lower->at[m][i][j] = i == j ? 4 : i > j ? lower->at[m][i][j] : 0;
    clv_array *square = uploaded(multiplied(lower, lower, true), dtype), *q, *r;
    expect_same(fetched(clv_cholesky(square, false)), lower, "cholesky");
    EXPECT_OK(clv_qr(uploaded(a, dtype), CLV_QR_COMPLETE, &q, &r));
    Stack *turns = fetched(q), *upper = fetched(r), *identity = stack_new(order + 1, order + 1);
    expect_same(multiplied(turns, upper, false), a, "Q @ R");
    FOR_ELEMENTS(identity, m, i, j) {
        identity->at[m][i][j] = i == j;
        ck_assert(i <= j || upper->at[m][i][j] == 0);
    }
    expect_same(multiplied(turns, turns, true), identity, "Q @ Q^H");
}

START_TEST(matrices_in_registers) {
    use_small_groups();
    test_plan_as_large();
    check_solves(CLV_F64, 4);
    check_solves(CLV_C128, 3);
    GIVES("inv([[0, 2], [4, 0]])", "float64 [[0.0, 0.25], [0.5, 0.0]]");
    FAILS_ON_DEVICE(STACK "inv(a)", CLV_ERR_SINGULAR, "[1, 1]");
}
END_TEST

START_TEST(matrices_in_panels) {
    use_small_groups();
    test_plan_as_large();
    check_solves(CLV_F64, 18);
    check_factors(CLV_C128, 17);
#define LATE "a = copy(ones((2, 1, 1)) * eye(17)); a[1, 16, 16] = 0; "
    FAILS_ON_DEVICE(LATE "solve(a, ones((17, 2)))", CLV_ERR_SINGULAR, "matrix [1]");
    FAILS_ON_DEVICE(LATE "cholesky(a + 0j)", CLV_ERR_SINGULAR, "matrix [1]");
}
END_TEST

static clv_array *loss_of(clv_array *x, const void *text) {
    clv_array *a = clv_add(clv_reshape(clv_slice(x, 0, 0, 18, 1), CLV_DIMS(2, 3, 3)),
                           clv_reshape(ARRAY(CLV_F64, 3, 0, 0, 0, 3, 0, 0, 0, 3), CLV_DIMS(3, 3)));
    clv_array *b = clv_reshape(clv_slice(x, 0, 18, 24, 1), CLV_DIMS(3, 2));
    return clv_sum(clv_square(clv_add(clv_formula(ctx, text, CLV_ARGS(a, b)), clv_num(ctx, 1))));
}

START_TEST(gradients_match_differences) {
    static const char *const texts[] = {
        "solve(a[:, ::-1], b)",
        "inv(a)",
        "det(a) / 20",
        "slogdet(-a)[0] * slogdet(-a)[1]",
        "cholesky(a)",
        ("solve_triangular(a, b[:, 0], lower=True) + solve_triangular(a[0], b, "
         "unit_diagonal=True).T"),
        "qr(a[..., :2])[0] + qr(a[..., :2], 'r')[:, :1]",
    };
    use_small_groups();
    uint64_t state = 1;
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        expect_derivatives(loss_of, texts[k], random_vector(&state, 24, -1, 1), k, texts[k]);
}
END_TEST

DEVICE_TESTS(errors_name_the_first_bad_matrix, a_refused_statement_writes_nothing,
             what_needs_an_svd_is_refused, calls_in_c, matrices_in_registers, matrices_in_panels,
             gradients_match_differences)
