#include "base/ops.h"

#include "base/arithmetic.h"
#include "base/gamma.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#define ON_BOOL(code) [KIND_BOOL] = (code)
#define ON_SIGNED(code) [KIND_SIGNED] = (code)
#define ON_UNSIGNED(code) [KIND_UNSIGNED] = (code)
#define ON_FLOAT(code) [KIND_FLOAT] = (code)
#define ON_COMPLEX(code) [KIND_COMPLEX] = (code)
#define ON_INTEGER(code) ON_SIGNED(code), ON_UNSIGNED(code)
#define ON_WHOLE(code) ON_BOOL(code), ON_INTEGER(code)
#define ON_REAL(code) ON_WHOLE(code), ON_FLOAT(code)
#define ON_ALL(code) ON_REAL(code), ON_COMPLEX(code)

/* clang-format off */
const OpInfo ops[OP_COUNT] = {
    [OP_CAST] = {.arity = 1},
    [OP_BITCAST] = {.arity = 1},
    [OP_USER] = {.costly = true},
    [OP_THREEFRY] = {
        .arity = 2, .costly = true,
        .code = {ON_UNSIGNED("threefry_T(a, b)")}},
    [OP_AS_IF] = {
        .arity = 2,
        .code = {ON_FLOAT("a"), ON_COMPLEX("a")},
        .on_numbers = number_same, .derivatives = {{"0"}, {"g"}}},
    [OP_KEPT] = {
        .arity = 2,
        .code = {ON_FLOAT("a"), ON_COMPLEX("a")},
        .on_numbers = number_same, .derivatives = {{"g"}, {"g"}}},
    [OP_MATTERS] = {
        .arity = 1, .result = RESULT_BOOL,
        .code = {ON_FLOAT("a != (T)0"), ON_COMPLEX("re_T(a) != (R)0 || im_T(a) != (R)0")}},
    [OP_ROOT_OF_SUMS] = {
        .arity = 3,
        .code = {ON_FLOAT("real_root_of_sums_T(a, b, c)")}},
    [OP_NORM] = {
        .arity = 3,
        .code = {ON_FLOAT("a * b")}},
    [OP_MULTIPLY_ADD] = {
        .arity = 3,
        .code = {ON_FLOAT("fma(a, b, c)")}},
    [OP_FROM_PARTS] = {
        .arity = 2,
        .code = {ON_COMPLEX("complex_of_T(re_T(a), re_T(b))")},
        .on_numbers = number_from_parts,
        .derivatives = {{"g", NULL, "real(g)"}, {"g", NULL, "imag(g)"}}},
    [OP_DIGAMMA] = {
        .name = "_digamma", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("digamma_T(a)")},
        .on_real = real_digamma, .derivatives = {{"g * _trigamma(a)"}}},
    [OP_TRIGAMMA] = {
        .name = "_trigamma", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("trigamma_T(a)")},
        .on_real = real_trigamma},
    [OP_STOP_GRADIENT] = {
        .name = "stop_gradient", .arity = 1,
        .code = {ON_ALL("a")},
        .on_numbers = number_same},
    [OP_WHERE] = {
        .name = "where", .arity = 3,
        .code = {ON_REAL("to_I(a) != (I)0 ? b : c"),
                 ON_COMPLEX("complex_choice_T(to_I(a) != (I)0, b, c)")},
        .derivatives = {{"0"}, {"g", "a"}, {"g", "logical_not(a)"}}},

    [OP_ADD] = {
        .name = "add", .arity = 2,
        .code = {ON_BOOL("a | b"), ON_INTEGER("WRAP(BITS(a) + BITS(b))"), ON_FLOAT("a + b"),
                 ON_COMPLEX("a + b")},
        .on_numbers = number_add, .derivatives = {{"g"}, {"g"}}},
    [OP_SUBTRACT] = {
        .name = "subtract", .arity = 2,
        .code = {ON_INTEGER("WRAP(BITS(a) - BITS(b))"), ON_FLOAT("a - b"), ON_COMPLEX("a - b")},
        .on_numbers = number_subtract, .derivatives = {{"g"}, {"-g"}}},
    [OP_MULTIPLY] = {
        .name = "multiply", .arity = 2,
        .code = {ON_BOOL("a & b"), ON_INTEGER("WRAP(BITS(a) * BITS(b))"), ON_FLOAT("a * b"),
                 ON_COMPLEX("complex_multiply_T(a, b)")},
        .on_numbers = number_multiply,
        .derivatives = {{"g * b", NULL, "g * conj(b)"}, {"g * a", NULL, "g * conj(a)"}}},
    [OP_DIVIDE] = {
        .name = "divide", .alias = "true_divide", .arity = 2, .operands = OPERANDS_QUOTIENT,
        .code = {ON_FLOAT("a / b"), ON_COMPLEX("complex_divide_T(a, b)")},
        .on_numbers = number_divide, .derivatives = {{"g / b"}, {"-g * y / b"}}},
    [OP_FLOOR_DIVIDE] = {
        .name = "floor_divide", .arity = 2, .costly = true, .operands = OPERANDS_NUMBERS,
        .code = {ON_SIGNED("signed_floor_divide_T(a, b)"), ON_UNSIGNED("unsigned_divide_T(a, b)"),
                 ON_FLOAT("real_floor_divide_T(a, b)")},
        .on_numbers = number_floor_divide, .derivatives = {{"0"}, {"0"}}},
    [OP_REMAINDER] = {
        .name = "remainder", .alias = "mod", .arity = 2, .costly = true,
        .operands = OPERANDS_NUMBERS,
        .code = {ON_SIGNED("signed_remainder_T(a, b)"), ON_UNSIGNED("unsigned_remainder_T(a, b)"),
                 ON_FLOAT("real_remainder_T(a, b)")},
        .on_numbers = number_remainder, .derivatives = {{"g"}, {"-g * floor_divide(a, b)"}}},
    [OP_FMOD] = {
        .name = "fmod", .arity = 2, .costly = true, .operands = OPERANDS_NUMBERS,
        .code = {ON_SIGNED("signed_fmod_T(a, b)"), ON_UNSIGNED("unsigned_remainder_T(a, b)"),
                 ON_FLOAT("real_fmod_T(a, b)")},
        .on_numbers = number_fmod, .derivatives = {{"g"}, {"-g * round((a - y) / b)"}}},
    [OP_POWER] = {
        .name = "power", .alias = "pow", .arity = 2, .costly = true, .operands = OPERANDS_NUMBERS,
        .code = {ON_SIGNED("signed_power_T(a, b)"), ON_UNSIGNED("integer_power_T(a, b)"),
                 ON_FLOAT("BY_SCHEDULE(own_pow_T, BY_TYPE(pow, real_power_T))(a, b)"),
                 ON_COMPLEX("complex_power_T(a, b)")},
        .on_numbers = number_power,
        .derivatives = {{"g * b * power(a, b - 1)", "logical_or(b, a)"},
                        {"g * y * log(where(a, a, 1))"}}},
    [OP_NEGATIVE] = {
        .name = "negative", .arity = 1,
        .code = {ON_INTEGER("WRAP(-BITS(a))"), ON_FLOAT("-a"), ON_COMPLEX("-a")},
        .on_numbers = number_negative, .derivatives = {{"-g"}}},
    [OP_POSITIVE] = {
        .name = "positive", .arity = 1,
        .code = {ON_INTEGER("a"), ON_FLOAT("a"), ON_COMPLEX("a")},
        .on_numbers = number_same, .derivatives = {{"g"}}},
    [OP_ABS] = {
        .name = "absolute", .alias = "abs", .arity = 1, .result = RESULT_REAL,
        .code = {ON_BOOL("a"), ON_SIGNED("integer_choice_T(a < (T)0, WRAP(-BITS(a)), a)"),
                 ON_UNSIGNED("a"),
                 ON_FLOAT("fabs(a)"), ON_COMPLEX("complex_size_T(a)")},
        .on_numbers = number_abs, .derivatives = {{"g * sign(a)", NULL, "g * sign(a)"}}},
    [OP_SIGN] = {
        .name = "sign", .arity = 1,
        .code = {ON_SIGNED("clamp(a, (T)-1, (T)1)"),
                 ON_UNSIGNED("min(a, (T)1)"),
                 ON_FLOAT("a > (T)0 ? (T)1 : a < (T)0 ? (T)-1 : a == (T)0 ? (T)0 : a"),
                 ON_COMPLEX("complex_sign_T(a)")},
        .on_numbers = number_sign,
        .derivatives = {{"0", "a", "(g - y * real(g * conj(y))) / abs(a)"}}},
    [OP_SQUARE] = {
        .name = "square", .arity = 1, .operands = OPERANDS_NUMBERS,
        .code = {ON_INTEGER("WRAP(BITS(a) * BITS(a))"), ON_FLOAT("a * a"),
                 ON_COMPLEX("complex_multiply_T(a, a)")},
        .on_numbers = number_square, .derivatives = {{"g * 2 * a"}}},
    [OP_RECIPROCAL] = {
        .name = "reciprocal", .arity = 1, .operands = OPERANDS_NUMBERS,
        .code = {ON_SIGNED("a == (T)1 || a == (T)-1 ? a : (T)0"),
                 ON_UNSIGNED("integer_choice_T(a == (T)1, a, (T)0)"), ON_FLOAT("(T)1 / a"),
                 ON_COMPLEX("complex_reciprocal_T(a)")},
        .on_numbers = number_reciprocal, .derivatives = {{"-g * y * y"}}},
    [OP_SQRT] = {
        .name = "sqrt", .arity = 1, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("sqrt(a)"), ON_COMPLEX("complex_sqrt_T(a)")},
        .on_real = sqrt, .on_complex = csqrt, .derivatives = {{"g * 0.5 / y"}}},
    [OP_RSQRT] = {
        .name = "rsqrt", .arity = 1, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("rsqrt(a)")},
        .on_numbers = number_rsqrt, .derivatives = {{"g * -0.5 * y / a"}}},
    [OP_CBRT] = {
        .name = "cbrt", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_cbrt_T, cbrt)(a)")},
        .on_real = cbrt, .derivatives = {{"g / (3 * y * y)"}}},
    [OP_HYPOT] = {
        .name = "hypot", .arity = 2, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_hypot_T, hypot)(a, b)")},
        .on_reals = hypot, .derivatives = {{"g * (a / y)", "y"}, {"g * (b / y)", "y"}}},
    [OP_MINIMUM] = {
        .name = "minimum", .arity = 2,
        .code = {ON_WHOLE("a < b ? a : b"), ON_FLOAT("a < b || a != a ? a : b"),
                 ON_COMPLEX("complex_extreme_T(a, b, (R)1)")},
        .on_numbers = number_minimum,
        .derivatives = {{"where(equal(a, b), g * 0.5, g)", "logical_not(greater(a, b))"},
                        {"where(equal(a, b), g * 0.5, g)", "logical_not(greater(b, a))"}}},
    [OP_MAXIMUM] = {
        .name = "maximum", .arity = 2,
        .code = {ON_WHOLE("a > b ? a : b"), ON_FLOAT("a > b || a != a ? a : b"),
                 ON_COMPLEX("complex_extreme_T(a, b, (R)-1)")},
        .on_numbers = number_maximum,
        .derivatives = {{"where(equal(a, b), g * 0.5, g)", "logical_not(less(a, b))"},
                        {"where(equal(a, b), g * 0.5, g)", "logical_not(less(b, a))"}}},
    /* Built from the two above, so no node holds it. */
    [OP_CLIP] = {.name = "clip", .arity = 3},

    [OP_FLOOR] = {
        .name = "floor", .arity = 1,
        .code = {ON_WHOLE("a"), ON_FLOAT("real_floor_T(a)")},
        .on_real = floor, .on_numbers = number_same, .derivatives = {{"0"}}},
    [OP_CEIL] = {
        .name = "ceil", .arity = 1,
        .code = {ON_WHOLE("a"), ON_FLOAT("real_ceil_T(a)")},
        .on_real = ceil, .on_numbers = number_same, .derivatives = {{"0"}}},
    [OP_TRUNC] = {
        .name = "trunc", .arity = 1,
        .code = {ON_WHOLE("a"), ON_FLOAT("real_trunc_T(a)")},
        .on_real = trunc, .on_numbers = number_same, .derivatives = {{"0"}}},
    [OP_ROUND] = {
        .name = "round", .alias = "around", .arity = 1, .operands = OPERANDS_ROUNDED,
        .code = {ON_INTEGER("a"), ON_FLOAT("real_rint_T(a)"), ON_COMPLEX("complex_rint_T(a)")},
        .on_numbers = number_round, .derivatives = {{"0"}}},
    [OP_COPYSIGN] = {
        .name = "copysign", .arity = 2, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("copysign(a, b)")},
        .on_reals = copysign, .derivatives = {{"g * sign(a) * sign(y)"}, {"0"}}},
    [OP_NEXTAFTER] = {
        .name = "nextafter", .arity = 2, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("real_nextafter_T(a, b)")},
        .half_code = "half_nextafter_T(a, b)",
        .on_numbers = number_nextafter, .derivatives = {{"g"}, {"0"}}},

    [OP_EXP] = {
        .name = "exp", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_exp_T, exp)(a)"), ON_COMPLEX("complex_exp_T(a)")},
        .on_real = exp, .on_complex = cexp, .derivatives = {{"g * y"}}},
    [OP_EXP2] = {
        .name = "exp2", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_exp2_T, exp2)(a)"), ON_COMPLEX("complex_exp2_T(a)")},
        .on_real = exp2, .on_complex = complex_exp2, .derivatives = {{"g * y * log(2)"}}},
    [OP_EXPM1] = {
        .name = "expm1", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_expm1_T, expm1)(a)"), ON_COMPLEX("complex_expm1_T(a)")},
        .on_real = expm1, .on_complex = complex_expm1, .derivatives = {{"g * exp(a)"}}},
    [OP_LOG] = {
        .name = "log", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_log_T, log)(a)"), ON_COMPLEX("complex_log_T(a)")},
        .on_real = log, .on_complex = clog, .derivatives = {{"g / a"}}},
    [OP_LOG2] = {
        .name = "log2", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_log2_T, log2)(a)"), ON_COMPLEX("complex_log2_T(a)")},
        .on_real = log2, .on_complex = complex_log2, .derivatives = {{"g / (a * log(2))"}}},
    [OP_LOG10] = {
        .name = "log10", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_log10_T, log10)(a)"), ON_COMPLEX("complex_log10_T(a)")},
        .on_real = log10, .on_complex = complex_log10, .derivatives = {{"g / (a * log(10))"}}},
    [OP_LOG1P] = {
        .name = "log1p", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_log1p_T, log1p)(a)"), ON_COMPLEX("complex_log1p_T(a)")},
        .on_real = log1p, .on_complex = complex_log1p, .derivatives = {{"g / (1 + a)"}}},
    [OP_LOGADDEXP] = {
        .name = "logaddexp", .arity = 2, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("real_logaddexp_T(a, b)")},
        .on_numbers = number_logaddexp,
        .derivatives = {{"g * sigmoid(where(logical_and(isinf(a), equal(a, b)), 0, a - b))"},
                        {"g * sigmoid(where(logical_and(isinf(a), equal(a, b)), 0, b - a))"}}},
    [OP_SIGMOID] = {
        .name = "sigmoid", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("(T)1 / ((T)1 + BY_SCHEDULE(own_exp_T, exp)(-a))")},
        .on_real = real_sigmoid, .derivatives = {{"g * (y * sigmoid(-a))"}}},
    [OP_SOFTPLUS] = {
        .name = "softplus", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("real_logaddexp_T(a, (T)0)")},
        .on_real = real_softplus, .derivatives = {{"g * sigmoid(a)"}}},
    [OP_ERF] = {
        .name = "erf", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_erf_T, erf)(a)")},
        .on_real = erf, .derivatives = {{"g * 1.1283791670955126 * exp(-a * a)"}}},
    [OP_ERFC] = {
        .name = "erfc", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("erfc(a)")},
        .on_real = erfc, .derivatives = {{"g * -1.1283791670955126 * exp(-a * a)"}}},
    [OP_GAMMALN] = {
        .name = "gammaln", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("lgamma(a)")},
        .on_real = real_gammaln, .derivatives = {{"g * _digamma(a)"}}},

    [OP_DEG2RAD] = {
        .name = "deg2rad", .alias = "radians", .arity = 1, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("a * 0.017453292519943295")},
        .on_real = real_deg2rad, .derivatives = {{"deg2rad(g)"}}},
    /* NumPy divides 180 by a float's pi, which misses the nearest float. */
    [OP_RAD2DEG] = {
        .name = "rad2deg", .alias = "degrees", .arity = 1, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("a * BY_TYPE(57.295776, 57.29577951308232)")},
        .on_real = real_rad2deg, .derivatives = {{"rad2deg(g)"}}},
    [OP_SIN] = {
        .name = "sin", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("own_sin_T(a)"),
                 ON_COMPLEX("complex_sin_T(a)")},
        .on_real = sin, .on_complex = csin, .derivatives = {{"g * cos(a)"}}},
    [OP_COS] = {
        .name = "cos", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("own_cos_T(a)"),
                 ON_COMPLEX("complex_cos_T(a)")},
        .on_real = cos, .on_complex = ccos, .derivatives = {{"-g * sin(a)"}}},
    [OP_TAN] = {
        .name = "tan", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_tan_T, BY_TYPE(guarded_tan_T, tan))(a)"),
                 ON_COMPLEX("complex_tan_T(a)")},
        .on_real = tan, .on_complex = ctan, .derivatives = {{"g * (1 + y * y)"}}},
    [OP_ASIN] = {
        .name = "arcsin", .alias = "asin", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_asin_T, asin)(a)"), ON_COMPLEX("complex_asin_T(a)")},
        .on_real = asin, .on_complex = casin,
        .derivatives = {{"g * rsqrt((1 - a) * (1 + a))", NULL,
                         "g / conj(sqrt(1 - a) * sqrt(1 + a))"}}},
    [OP_ACOS] = {
        .name = "arccos", .alias = "acos", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_acos_T, acos)(a)"), ON_COMPLEX("complex_acos_T(a)")},
        .on_real = acos, .on_complex = cacos,
        .derivatives = {{"-g * rsqrt((1 - a) * (1 + a))", NULL,
                         "-g / conj(sqrt(1 - a) * sqrt(1 + a))"}}},
    [OP_ATAN] = {
        .name = "arctan", .alias = "atan", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_atan_T, atan)(a)"), ON_COMPLEX("complex_atan_T(a)")},
        .on_real = atan, .on_complex = catan, .derivatives = {{"g / (1 + a * a)"}}},
    [OP_ATAN2] = {
        .name = "arctan2", .alias = "atan2", .arity = 2, .costly = true,
        .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_atan2_T, atan2)(a, b)")},
        .on_reals = atan2,
        .derivatives = {{"g * (b / hypot(a, b)) / hypot(a, b)", "logical_or(a, b)"},
                        {"-g * (a / hypot(a, b)) / hypot(a, b)", "logical_or(a, b)"}}},
    [OP_SINH] = {
        .name = "sinh", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_sinh_T, sinh)(a)"), ON_COMPLEX("complex_sinh_T(a)")},
        .on_real = sinh, .on_complex = csinh, .derivatives = {{"g * cosh(a)"}}},
    [OP_COSH] = {
        .name = "cosh", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_cosh_T, cosh)(a)"), ON_COMPLEX("complex_cosh_T(a)")},
        .on_real = cosh, .on_complex = ccosh, .derivatives = {{"g * sinh(a)"}}},
    [OP_TANH] = {
        .name = "tanh", .arity = 1, .costly = true, .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_tanh_T, tanh)(a)"), ON_COMPLEX("complex_tanh_T(a)")},
        .on_real = tanh, .on_complex = ctanh, .derivatives = {{"g * (1 - y * y)"}}},
    [OP_ASINH] = {
        .name = "arcsinh", .alias = "asinh", .arity = 1, .costly = true,
        .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_asinh_T, asinh)(a)"), ON_COMPLEX("complex_asinh_T(a)")},
        .on_real = asinh, .on_complex = casinh,
        .derivatives = {{"g / hypot(a, 1)", NULL, "g / conj(cosh(y))"}}},
    [OP_ACOSH] = {
        .name = "arccosh", .alias = "acosh", .arity = 1, .costly = true,
        .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_acosh_T, acosh)(a)"), ON_COMPLEX("complex_acosh_T(a)")},
        .on_real = acosh, .on_complex = cacosh,
        .derivatives = {{"g * rsqrt(a - 1) * rsqrt(a + 1)", NULL,
                         "g / conj(sqrt(a - 1) * sqrt(a + 1))"}}},
    [OP_ATANH] = {
        .name = "arctanh", .alias = "atanh", .arity = 1, .costly = true,
        .operands = OPERANDS_FLOATS,
        .code = {ON_FLOAT("BY_SCHEDULE(own_atanh_T, atanh)(a)"), ON_COMPLEX("complex_atanh_T(a)")},
        .on_real = atanh, .on_complex = catanh, .derivatives = {{"g / ((1 - a) * (1 + a))"}}},

    [OP_REAL] = {
        .name = "real", .arity = 1, .result = RESULT_REAL,
        .code = {ON_REAL("a"), ON_COMPLEX("re_T(a)")},
        .on_numbers = number_same, .derivatives = {{"g"}}},
    [OP_IMAG] = {
        .name = "imag", .arity = 1, .result = RESULT_REAL,
        .code = {ON_REAL("(T)0"), ON_COMPLEX("im_T(a)")},
        .on_numbers = number_imag, .derivatives = {{"0", NULL, "g * 1j"}}},
    [OP_CONJ] = {
        .name = "conjugate", .alias = "conj", .arity = 1, .operands = OPERANDS_NUMBERS,
        .code = {ON_INTEGER("a"), ON_FLOAT("a"), ON_COMPLEX("complex_of_T(re_T(a), -im_T(a))")},
        .on_numbers = number_conjugate, .derivatives = {{"g", NULL, "conj(g)"}}},

    [OP_EQUAL] = {
        .name = "equal", .arity = 2, .operands = OPERANDS_COMPARED, .result = RESULT_BOOL,
        .code = {ON_REAL("a == b"), ON_COMPLEX("complex_equal_T(a, b)")},
        .on_numbers = number_equal},
    [OP_NOT_EQUAL] = {
        .name = "not_equal", .arity = 2, .operands = OPERANDS_COMPARED, .result = RESULT_BOOL,
        .code = {ON_REAL("a != b"), ON_COMPLEX("!complex_equal_T(a, b)")},
        .on_numbers = number_not_equal},
    [OP_LESS] = {
        .name = "less", .arity = 2, .operands = OPERANDS_COMPARED, .result = RESULT_BOOL,
        .code = {ON_REAL("a < b"), ON_COMPLEX("complex_less_T(a, b)")},
        .on_numbers = number_less},
    [OP_LESS_EQUAL] = {
        .name = "less_equal", .arity = 2, .operands = OPERANDS_COMPARED, .result = RESULT_BOOL,
        .code = {ON_REAL("a <= b"), ON_COMPLEX("complex_less_equal_T(a, b)")},
        .on_numbers = number_less_equal},
    [OP_GREATER] = {
        .name = "greater", .arity = 2, .operands = OPERANDS_COMPARED, .result = RESULT_BOOL,
        .code = {ON_REAL("a > b"), ON_COMPLEX("complex_less_T(b, a)")},
        .on_numbers = number_greater},
    [OP_GREATER_EQUAL] = {
        .name = "greater_equal", .arity = 2, .operands = OPERANDS_COMPARED, .result = RESULT_BOOL,
        .code = {ON_REAL("a >= b"), ON_COMPLEX("complex_less_equal_T(b, a)")},
        .on_numbers = number_greater_equal},
    [OP_ISNAN] = {
        .name = "isnan", .arity = 1, .result = RESULT_BOOL,
        .code = {ON_WHOLE("(T)0"), ON_FLOAT("a != a"), ON_COMPLEX("complex_has_nan_T(a)")},
        .on_numbers = number_isnan},
    [OP_ISINF] = {
        .name = "isinf", .arity = 1, .result = RESULT_BOOL,
        .code = {ON_WHOLE("(T)0"), ON_FLOAT("fabs(a) == (T)INFINITY"),
                 ON_COMPLEX("complex_has_infinity_T(a)")},
        .on_numbers = number_isinf},
    [OP_ISFINITE] = {
        .name = "isfinite", .arity = 1, .result = RESULT_BOOL,
        .code = {ON_WHOLE("(T)1"), ON_FLOAT("fabs(a) < (T)INFINITY"),
                 ON_COMPLEX("fabs(re_T(a)) < (R)INFINITY && fabs(im_T(a)) < (R)INFINITY")},
        .on_numbers = number_isfinite},
    [OP_SIGNBIT] = {
        .name = "signbit", .arity = 1, .result = RESULT_BOOL,
        .code = {ON_BOOL("(T)0"), ON_SIGNED("a < (T)0"), ON_UNSIGNED("(T)0"),
                 ON_FLOAT("as_I(a) < (I)0")},
        .on_numbers = number_signbit},
    [OP_LOGICAL_AND] = {
        .name = "logical_and", .arity = 2, .operands = OPERANDS_BOOLS,
        .code = {ON_BOOL("a & b")},
        .on_numbers = number_and},
    [OP_LOGICAL_OR] = {
        .name = "logical_or", .arity = 2, .operands = OPERANDS_BOOLS,
        .code = {ON_BOOL("a | b")},
        .on_numbers = number_or},
    [OP_LOGICAL_XOR] = {
        .name = "logical_xor", .arity = 2, .operands = OPERANDS_BOOLS,
        .code = {ON_BOOL("a ^ b")},
        .on_numbers = number_xor},
    [OP_LOGICAL_NOT] = {
        .name = "logical_not", .arity = 1, .operands = OPERANDS_BOOLS,
        .code = {ON_BOOL("a ^ (T)1")},
        .on_numbers = number_invert},

    [OP_BITWISE_AND] = {
        .name = "bitwise_and", .arity = 2,
        .code = {ON_WHOLE("a & b")},
        .on_numbers = number_and},
    [OP_BITWISE_OR] = {
        .name = "bitwise_or", .arity = 2,
        .code = {ON_WHOLE("a | b")},
        .on_numbers = number_or},
    [OP_BITWISE_XOR] = {
        .name = "bitwise_xor", .arity = 2,
        .code = {ON_WHOLE("a ^ b")},
        .on_numbers = number_xor},
    [OP_INVERT] = {
        .name = "invert", .alias = "bitwise_invert", .arity = 1,
        .code = {ON_BOOL("a ^ (T)1"), ON_INTEGER("~a")},
        .on_numbers = number_invert},
    [OP_LEFT_SHIFT] = {
        .name = "left_shift", .alias = "bitwise_left_shift", .arity = 2,
        .operands = OPERANDS_NUMBERS,
        .code = {ON_INTEGER("as_U(b) < (U)WIDTH ? WRAP(BITS(a) << BITS(b)) : (T)0")},
        .on_numbers = number_left_shift},
    [OP_RIGHT_SHIFT] = {
        .name = "right_shift", .alias = "bitwise_right_shift", .arity = 2,
        .operands = OPERANDS_NUMBERS,
        .code = {ON_SIGNED("integer_shift_right_T(a, as_U(b) < (U)WIDTH ? b : (T)(WIDTH - 1))"),
                 ON_UNSIGNED("b < (T)WIDTH ? integer_shift_right_T(a, b & (T)(WIDTH - 1)) : (T)0")},
        .on_numbers = number_right_shift},
};
/* clang-format on */

static bool spells(const char *word, const char *name, size_t length) {
    return word && word[0] == name[0] && strncmp(word, name, length) == 0 && !word[length];
}

Op op_find(const char *name, size_t length) {
    for (int op = 0; length && op < OP_COUNT; op++)
        if (spells(ops[op].name, name, length) || spells(ops[op].alias, name, length))
            return (Op)op;
    return OP_COUNT;
}

Number op_evaluate(Op op, Number a, Number b) {
    const OpInfo *info = &ops[op];
    TypeKind kind = dtypes[a.dtype].kind;
    if (kind == KIND_FLOAT && info->on_real)
        return number_real(info->on_real(a.real));
    if (kind == KIND_FLOAT && info->on_reals)
        return number_real(info->on_reals(a.real, b.real));
    if (kind == KIND_COMPLEX && info->on_complex)
        return number_complex(info->on_complex(number_as_complex(a)));
    return info->on_numbers(a, b);
}
