/* The elementwise functions. Each only names its row in the table of operations. */
#include "api/call.h"

static clv_array *unary(Op op, clv_array *a) {
    return handles_apply_op(op, &a);
}

static clv_array *binary(Op op, clv_array *a, clv_array *b) {
    return handles_apply_op(op, (clv_array *[]){a, b});
}

static clv_array *ternary(Op op, clv_array *a, clv_array *b, clv_array *c) {
    return handles_apply_op(op, (clv_array *[]){a, b, c});
}

clv_array *clv_add(clv_array *a, clv_array *b) {
    return binary(OP_ADD, a, b);
}

clv_array *clv_sub(clv_array *a, clv_array *b) {
    return binary(OP_SUBTRACT, a, b);
}

clv_array *clv_mul(clv_array *a, clv_array *b) {
    return binary(OP_MULTIPLY, a, b);
}

clv_array *clv_div(clv_array *a, clv_array *b) {
    return binary(OP_DIVIDE, a, b);
}

clv_array *clv_floor_divide(clv_array *a, clv_array *b) {
    return binary(OP_FLOOR_DIVIDE, a, b);
}

clv_array *clv_remainder(clv_array *a, clv_array *b) {
    return binary(OP_REMAINDER, a, b);
}

clv_array *clv_fmod(clv_array *a, clv_array *b) {
    return binary(OP_FMOD, a, b);
}

clv_array *clv_pow(clv_array *a, clv_array *b) {
    return binary(OP_POWER, a, b);
}

clv_array *clv_negative(clv_array *a) {
    return unary(OP_NEGATIVE, a);
}

clv_array *clv_positive(clv_array *a) {
    return unary(OP_POSITIVE, a);
}

clv_array *clv_abs(clv_array *a) {
    return unary(OP_ABS, a);
}

clv_array *clv_sign(clv_array *a) {
    return unary(OP_SIGN, a);
}

clv_array *clv_square(clv_array *a) {
    return unary(OP_SQUARE, a);
}

clv_array *clv_reciprocal(clv_array *a) {
    return unary(OP_RECIPROCAL, a);
}

clv_array *clv_sqrt(clv_array *a) {
    return unary(OP_SQRT, a);
}

clv_array *clv_rsqrt(clv_array *a) {
    return unary(OP_RSQRT, a);
}

clv_array *clv_cbrt(clv_array *a) {
    return unary(OP_CBRT, a);
}

clv_array *clv_hypot(clv_array *a, clv_array *b) {
    return binary(OP_HYPOT, a, b);
}

clv_array *clv_conj(clv_array *a) {
    return unary(OP_CONJ, a);
}

clv_array *clv_where(clv_array *condition, clv_array *a, clv_array *b) {
    return ternary(OP_WHERE, condition, a, b);
}

clv_array *clv_minimum(clv_array *a, clv_array *b) {
    return binary(OP_MINIMUM, a, b);
}

clv_array *clv_maximum(clv_array *a, clv_array *b) {
    return binary(OP_MAXIMUM, a, b);
}

clv_array *clv_clip(clv_array *a, clv_array *low, clv_array *high) {
    return ternary(OP_CLIP, a, low, high);
}

clv_array *clv_floor(clv_array *a) {
    return unary(OP_FLOOR, a);
}

clv_array *clv_ceil(clv_array *a) {
    return unary(OP_CEIL, a);
}

clv_array *clv_trunc(clv_array *a) {
    return unary(OP_TRUNC, a);
}

clv_array *clv_round(clv_array *a) {
    return unary(OP_ROUND, a);
}

clv_array *clv_copysign(clv_array *a, clv_array *b) {
    return binary(OP_COPYSIGN, a, b);
}

clv_array *clv_nextafter(clv_array *a, clv_array *b) {
    return binary(OP_NEXTAFTER, a, b);
}

clv_array *clv_exp(clv_array *a) {
    return unary(OP_EXP, a);
}

clv_array *clv_exp2(clv_array *a) {
    return unary(OP_EXP2, a);
}

clv_array *clv_expm1(clv_array *a) {
    return unary(OP_EXPM1, a);
}

clv_array *clv_log(clv_array *a) {
    return unary(OP_LOG, a);
}

clv_array *clv_log2(clv_array *a) {
    return unary(OP_LOG2, a);
}

clv_array *clv_log10(clv_array *a) {
    return unary(OP_LOG10, a);
}

clv_array *clv_log1p(clv_array *a) {
    return unary(OP_LOG1P, a);
}

clv_array *clv_logaddexp(clv_array *a, clv_array *b) {
    return binary(OP_LOGADDEXP, a, b);
}

clv_array *clv_sigmoid(clv_array *a) {
    return unary(OP_SIGMOID, a);
}

clv_array *clv_softplus(clv_array *a) {
    return unary(OP_SOFTPLUS, a);
}

clv_array *clv_erf(clv_array *a) {
    return unary(OP_ERF, a);
}

clv_array *clv_erfc(clv_array *a) {
    return unary(OP_ERFC, a);
}

clv_array *clv_gammaln(clv_array *a) {
    return unary(OP_GAMMALN, a);
}

clv_array *clv_deg2rad(clv_array *a) {
    return unary(OP_DEG2RAD, a);
}

clv_array *clv_rad2deg(clv_array *a) {
    return unary(OP_RAD2DEG, a);
}

clv_array *clv_sin(clv_array *a) {
    return unary(OP_SIN, a);
}

clv_array *clv_cos(clv_array *a) {
    return unary(OP_COS, a);
}

clv_array *clv_tan(clv_array *a) {
    return unary(OP_TAN, a);
}

clv_array *clv_asin(clv_array *a) {
    return unary(OP_ASIN, a);
}

clv_array *clv_acos(clv_array *a) {
    return unary(OP_ACOS, a);
}

clv_array *clv_atan(clv_array *a) {
    return unary(OP_ATAN, a);
}

clv_array *clv_atan2(clv_array *y, clv_array *x) {
    return binary(OP_ATAN2, y, x);
}

clv_array *clv_sinh(clv_array *a) {
    return unary(OP_SINH, a);
}

clv_array *clv_cosh(clv_array *a) {
    return unary(OP_COSH, a);
}

clv_array *clv_tanh(clv_array *a) {
    return unary(OP_TANH, a);
}

clv_array *clv_asinh(clv_array *a) {
    return unary(OP_ASINH, a);
}

clv_array *clv_acosh(clv_array *a) {
    return unary(OP_ACOSH, a);
}

clv_array *clv_atanh(clv_array *a) {
    return unary(OP_ATANH, a);
}

clv_array *clv_equal(clv_array *a, clv_array *b) {
    return binary(OP_EQUAL, a, b);
}

clv_array *clv_not_equal(clv_array *a, clv_array *b) {
    return binary(OP_NOT_EQUAL, a, b);
}

clv_array *clv_less(clv_array *a, clv_array *b) {
    return binary(OP_LESS, a, b);
}

clv_array *clv_less_equal(clv_array *a, clv_array *b) {
    return binary(OP_LESS_EQUAL, a, b);
}

clv_array *clv_greater(clv_array *a, clv_array *b) {
    return binary(OP_GREATER, a, b);
}

clv_array *clv_greater_equal(clv_array *a, clv_array *b) {
    return binary(OP_GREATER_EQUAL, a, b);
}

clv_array *clv_isnan(clv_array *a) {
    return unary(OP_ISNAN, a);
}

clv_array *clv_isinf(clv_array *a) {
    return unary(OP_ISINF, a);
}

clv_array *clv_isfinite(clv_array *a) {
    return unary(OP_ISFINITE, a);
}

clv_array *clv_signbit(clv_array *a) {
    return unary(OP_SIGNBIT, a);
}

clv_array *clv_logical_and(clv_array *a, clv_array *b) {
    return binary(OP_LOGICAL_AND, a, b);
}

clv_array *clv_logical_or(clv_array *a, clv_array *b) {
    return binary(OP_LOGICAL_OR, a, b);
}

clv_array *clv_logical_xor(clv_array *a, clv_array *b) {
    return binary(OP_LOGICAL_XOR, a, b);
}

clv_array *clv_logical_not(clv_array *a) {
    return unary(OP_LOGICAL_NOT, a);
}

clv_array *clv_bitwise_and(clv_array *a, clv_array *b) {
    return binary(OP_BITWISE_AND, a, b);
}

clv_array *clv_bitwise_or(clv_array *a, clv_array *b) {
    return binary(OP_BITWISE_OR, a, b);
}

clv_array *clv_bitwise_xor(clv_array *a, clv_array *b) {
    return binary(OP_BITWISE_XOR, a, b);
}

clv_array *clv_bitwise_invert(clv_array *a) {
    return unary(OP_INVERT, a);
}

clv_array *clv_bitwise_left_shift(clv_array *a, clv_array *b) {
    return binary(OP_LEFT_SHIFT, a, b);
}

clv_array *clv_bitwise_right_shift(clv_array *a, clv_array *b) {
    return binary(OP_RIGHT_SHIFT, a, b);
}
