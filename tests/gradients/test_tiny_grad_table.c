/* Every derivative in the table of operations, against finite differences. */
#include "base/ops.h"
#include "support/differences.h"

/* Where each operand is drawn from. An operation with a derivative must be listed. */
typedef struct Domain {
    double low, high;
} Domain;

#define ANY_SIGN \
    { -2, 2 }
#define POSITIVE \
    { 0.3, 3 }
#define WITHIN_ONE \
    { -0.9, 0.9 }

static const Domain DOMAINS[OP_COUNT] = {
    [OP_WHERE] = ANY_SIGN,     [OP_ADD] = ANY_SIGN,      [OP_SUBTRACT] = ANY_SIGN,
    [OP_MULTIPLY] = ANY_SIGN,  [OP_DIVIDE] = POSITIVE,   [OP_FLOOR_DIVIDE] = ANY_SIGN,
    [OP_REMAINDER] = ANY_SIGN, [OP_FMOD] = ANY_SIGN,     [OP_POWER] = POSITIVE,
    [OP_NEGATIVE] = ANY_SIGN,  [OP_POSITIVE] = ANY_SIGN, [OP_ABS] = ANY_SIGN,
    [OP_SIGN] = ANY_SIGN,      [OP_SQUARE] = ANY_SIGN,   [OP_RECIPROCAL] = POSITIVE,
    [OP_SQRT] = POSITIVE,      [OP_RSQRT] = POSITIVE,    [OP_CBRT] = {-3, -0.3},
    [OP_HYPOT] = ANY_SIGN,     [OP_MINIMUM] = ANY_SIGN,  [OP_MAXIMUM] = ANY_SIGN,
    [OP_CLIP] = ANY_SIGN,      [OP_FLOOR] = ANY_SIGN,    [OP_CEIL] = ANY_SIGN,
    [OP_TRUNC] = ANY_SIGN,     [OP_ROUND] = ANY_SIGN,    [OP_COPYSIGN] = ANY_SIGN,
    [OP_NEXTAFTER] = ANY_SIGN, [OP_EXP] = ANY_SIGN,      [OP_EXP2] = ANY_SIGN,
    [OP_EXPM1] = ANY_SIGN,     [OP_LOG] = POSITIVE,      [OP_LOG2] = POSITIVE,
    [OP_LOG10] = POSITIVE,     [OP_LOG1P] = WITHIN_ONE,  [OP_LOGADDEXP] = ANY_SIGN,
    [OP_ERF] = ANY_SIGN,       [OP_SIN] = ANY_SIGN,      [OP_COS] = ANY_SIGN,
    [OP_TAN] = WITHIN_ONE,     [OP_ASIN] = WITHIN_ONE,   [OP_ACOS] = WITHIN_ONE,
    [OP_ATAN] = ANY_SIGN,      [OP_ATAN2] = ANY_SIGN,    [OP_SINH] = ANY_SIGN,
    [OP_COSH] = ANY_SIGN,      [OP_TANH] = ANY_SIGN,     [OP_ASINH] = ANY_SIGN,
    [OP_ACOSH] = {1.2, 3},     [OP_ATANH] = WITHIN_ONE,  [OP_REAL] = ANY_SIGN,
    [OP_IMAG] = ANY_SIGN,      [OP_CONJ] = ANY_SIGN,     [OP_SIGMOID] = ANY_SIGN,
    [OP_SOFTPLUS] = ANY_SIGN,  [OP_ERFC] = ANY_SIGN,     [OP_GAMMALN] = POSITIVE,
    [OP_DEG2RAD] = ANY_SIGN,   [OP_RAD2DEG] = ANY_SIGN,
};

static bool is_checked(Op op) {
    return DOMAINS[op].low < DOMAINS[op].high;
}

START_TEST(every_operation_on_floats_has_derivatives_and_a_check) {
    for (Op op = OP_WHERE; op < OP_COUNT; op++) {
        if (!ops[op].code[KIND_FLOAT] || ops[op].result == RESULT_BOOL)
            continue;
        for (int k = 0; k < ops[op].arity; k++)
            ck_assert_msg(ops[op].derivatives[k].value, "%s lacks a derivative", ops[op].name);
        ck_assert_msg(is_checked(op), "%s needs a domain in this test", ops[op].name);
    }
}
END_TEST

/* The product with x makes a step function's gradient, and any function's second, tell too. */
static clv_array *loss_through(clv_array *x, const void *argument) {
    static const char *const operands[] = {"", "x[0]", "x[0], x[1]", "x[0], x[1], x[2]"};
    Op op = *(const Op *)argument;
    char text[96];
    snprintf(text, sizeof text, "sum(x[0] * %s(%s))", ops[op].name,
             op == OP_WHERE ? "floor(x[0]), x[1], x[2]" : operands[ops[op].arity]);
    x = clv_reshape(x, CLV_DIMS(ops[op].arity, -1));
    return clv_formula(ctx, text, CLV_ARGS(x));
}

START_TEST(derivatives_match_differences) {
    uint64_t state = 5;
    for (Op op = OP_WHERE; op < OP_COUNT; op++)
        if (is_checked(op))
            expect_derivatives(loss_through, &op,
                               random_vector(&state, (int64_t)8 * ops[op].arity, DOMAINS[op].low,
                                             DOMAINS[op].high),
                               op, ops[op].name);
}
END_TEST

DEVICE_TESTS(every_operation_on_floats_has_derivatives_and_a_check, derivatives_match_differences)
