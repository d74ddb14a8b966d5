/** @file
 * Elementwise functions.
 *
 * Each returns a lazy expression, or NULL on failure. Operands broadcast, and values and result
 * types are NumPy 2's. Host scalars are weak: they take the type of the array that they meet, and a
 * host integer outside that type is an error. Integer overflow wraps. Functions of real analysis
 * convert integers to the narrowest float that holds them, and are accurate to OpenCL's bounds.
 */
#ifndef CLVIEW_ELEMENTWISE_H
#define CLVIEW_ELEMENTWISE_H

#include <clview/types.h>

/** @name Arithmetic
 * @{ */
/** `a + b`; for bools, or. */
CLV_API clv_array *clv_add(clv_array *a, clv_array *b);
/** `a - b`. Not for bools. */
CLV_API clv_array *clv_sub(clv_array *a, clv_array *b);
/** `a * b`; for bools, and. */
CLV_API clv_array *clv_mul(clv_array *a, clv_array *b);
/** `a / b`. Integers give float64. */
CLV_API clv_array *clv_div(clv_array *a, clv_array *b);
/** `a // b`, rounded down. An integer divided by 0 gives 0. */
CLV_API clv_array *clv_floor_divide(clv_array *a, clv_array *b);
/** `a % b`, with the sign of `b`. An integer modulo 0 gives 0. */
CLV_API clv_array *clv_remainder(clv_array *a, clv_array *b);
/** The remainder with the sign of `a`, as in C. An integer modulo 0 gives 0. */
CLV_API clv_array *clv_fmod(clv_array *a, clv_array *b);
/** `a ** b`. A negative power of an integer truncates towards 0. */
CLV_API clv_array *clv_pow(clv_array *a, clv_array *b);
/** `-a`. Not for bools. */
CLV_API clv_array *clv_negative(clv_array *a);
/** `+a`: the present value of `a`. Not for bools. */
CLV_API clv_array *clv_positive(clv_array *a);
/** The absolute value, which is real for a complex number. */
CLV_API clv_array *clv_abs(clv_array *a);
/** -1, 0, 1 or NaN; `a / abs(a)` for a complex number. Not for bools. */
CLV_API clv_array *clv_sign(clv_array *a);
/** `a * a`. */
CLV_API clv_array *clv_square(clv_array *a);
/** `1 / a`, in the type of `a`, so integers truncate. */
CLV_API clv_array *clv_reciprocal(clv_array *a);
/** The square root. */
CLV_API clv_array *clv_sqrt(clv_array *a);
/** `1 / sqrt(a)`, for real numbers. */
CLV_API clv_array *clv_rsqrt(clv_array *a);
/** The cube root of a real number. */
CLV_API clv_array *clv_cbrt(clv_array *a);
/** `sqrt(a * a + b * b)`, without overflow on the way. */
CLV_API clv_array *clv_hypot(clv_array *a, clv_array *b);
/** The complex conjugate. */
CLV_API clv_array *clv_conj(clv_array *a);
/** The angle of a number in the complex plane, from -pi to pi. */
CLV_API clv_array *clv_angle(clv_array *a);
/** @} */

/** @name Choosing
 * @{ */
/** `a` where `condition` is not zero, else `b`. */
CLV_API clv_array *clv_where(clv_array *condition, clv_array *a, clv_array *b);
/** The lesser, or NaN if either is NaN. */
CLV_API clv_array *clv_minimum(clv_array *a, clv_array *b);
/** The greater, or NaN if either is NaN. */
CLV_API clv_array *clv_maximum(clv_array *a, clv_array *b);
/** `minimum(maximum(a, low), high)`. For one bound, use clv_minimum() or clv_maximum(). */
CLV_API clv_array *clv_clip(clv_array *a, clv_array *low, clv_array *high);
/** The first of `choices` whose bool condition holds, or else `fallback`. Not for records. */
CLV_API clv_array *clv_select(size_t count, clv_array *const *conditions, clv_array *const *choices,
                              clv_array *fallback);
/** `a` with 0 for NaN, and the nearest finite number of its type for an infinity. */
CLV_API clv_array *clv_nan_to_num(clv_array *a);
/** clv_nan_to_num() with a choice of replacements, which take the type and shape of `a`. */
CLV_API clv_array *clv_nan_to_num_with(clv_array *a, clv_array *nan, clv_array *posinf,
                                       clv_array *neginf);
/** @} */

/** @name Rounding and signs
 * @{ */
/** Rounds down. Integers keep their type. */
CLV_API clv_array *clv_floor(clv_array *a);
/** Rounds up. Integers keep their type. */
CLV_API clv_array *clv_ceil(clv_array *a);
/** Rounds towards 0. Integers keep their type. */
CLV_API clv_array *clv_trunc(clv_array *a);
/** Rounds to the nearest whole number, and halves to the even one. */
CLV_API clv_array *clv_round(clv_array *a);
/** Rounds to a number of `decimals`; a negative one rounds to tens, hundreds and so on. */
CLV_API clv_array *clv_around(clv_array *a, int64_t decimals);
/** The magnitude of `a` with the sign of `b`. */
CLV_API clv_array *clv_copysign(clv_array *a, clv_array *b);
/** The float next to `a` in the direction of `b`. */
CLV_API clv_array *clv_nextafter(clv_array *a, clv_array *b);
/** @} */

/** @name Exponentials and logarithms
 * @{ */
/** `e ** a`. */
CLV_API clv_array *clv_exp(clv_array *a);
/** `2 ** a`. */
CLV_API clv_array *clv_exp2(clv_array *a);
/** `exp(a) - 1`, accurate near 0. */
CLV_API clv_array *clv_expm1(clv_array *a);
/** The natural logarithm. */
CLV_API clv_array *clv_log(clv_array *a);
/** The logarithm to base 2. */
CLV_API clv_array *clv_log2(clv_array *a);
/** The logarithm to base 10. */
CLV_API clv_array *clv_log10(clv_array *a);
/** `log(1 + a)`, accurate near 0. */
CLV_API clv_array *clv_log1p(clv_array *a);
/** `log(exp(a) + exp(b))`, without overflow on the way. */
CLV_API clv_array *clv_logaddexp(clv_array *a, clv_array *b);
/** The logistic function of a real number, `1 / (1 + exp(-a))`. */
CLV_API clv_array *clv_sigmoid(clv_array *a);
/** `log(1 + exp(a))` of a real number, without overflow on the way. */
CLV_API clv_array *clv_softplus(clv_array *a);
/** The error function of a real number. */
CLV_API clv_array *clv_erf(clv_array *a);
/** `1 - erf(a)`, accurate for a large `a`. */
CLV_API clv_array *clv_erfc(clv_array *a);
/** `log(abs(gamma(a)))` of a real number. It can be differentiated twice. */
CLV_API clv_array *clv_gammaln(clv_array *a);
/** @} */

/** @name Trigonometric and hyperbolic functions
 * @{ */
/** The sine of an angle in radians. */
CLV_API clv_array *clv_sin(clv_array *a);
/** The cosine of an angle in radians. */
CLV_API clv_array *clv_cos(clv_array *a);
/** The tangent of an angle in radians. */
CLV_API clv_array *clv_tan(clv_array *a);
/** The inverse sine. */
CLV_API clv_array *clv_asin(clv_array *a);
/** The inverse cosine. */
CLV_API clv_array *clv_acos(clv_array *a);
/** The inverse tangent. */
CLV_API clv_array *clv_atan(clv_array *a);
/** The angle of the point (x, y), from -pi to pi. */
CLV_API clv_array *clv_atan2(clv_array *y, clv_array *x);
/** `sin(pi * a) / (pi * a)`, and 1 at 0. Integers give float64. */
CLV_API clv_array *clv_sinc(clv_array *a);
/** An angle in degrees, in radians. */
CLV_API clv_array *clv_deg2rad(clv_array *a);
/** An angle in radians, in degrees. */
CLV_API clv_array *clv_rad2deg(clv_array *a);
/** The hyperbolic sine. */
CLV_API clv_array *clv_sinh(clv_array *a);
/** The hyperbolic cosine. */
CLV_API clv_array *clv_cosh(clv_array *a);
/** The hyperbolic tangent. */
CLV_API clv_array *clv_tanh(clv_array *a);
/** The inverse hyperbolic sine. */
CLV_API clv_array *clv_asinh(clv_array *a);
/** The inverse hyperbolic cosine. */
CLV_API clv_array *clv_acosh(clv_array *a);
/** The inverse hyperbolic tangent. */
CLV_API clv_array *clv_atanh(clv_array *a);
/** @} */

/** @name Comparisons and tests
 * These give bools. Integers of any two types compare exactly. Complex numbers are ordered by their
 * real parts, then by their imaginary parts.
 * @{ */
/** `a == b`. */
CLV_API clv_array *clv_equal(clv_array *a, clv_array *b);
/** `a != b`. */
CLV_API clv_array *clv_not_equal(clv_array *a, clv_array *b);
/** `a < b`. */
CLV_API clv_array *clv_less(clv_array *a, clv_array *b);
/** `a <= b`. */
CLV_API clv_array *clv_less_equal(clv_array *a, clv_array *b);
/** `a > b`. */
CLV_API clv_array *clv_greater(clv_array *a, clv_array *b);
/** `a >= b`. */
CLV_API clv_array *clv_greater_equal(clv_array *a, clv_array *b);
/** Whether `a`, or either part of it, is NaN. */
CLV_API clv_array *clv_isnan(clv_array *a);
/** Whether `a`, or either part of it, is infinite. */
CLV_API clv_array *clv_isinf(clv_array *a);
/** Whether `a` is neither infinite nor NaN. */
CLV_API clv_array *clv_isfinite(clv_array *a);
/** Whether the sign bit is set, as it is for -0.0. */
CLV_API clv_array *clv_signbit(clv_array *a);
/** Whether both are not zero. */
CLV_API clv_array *clv_logical_and(clv_array *a, clv_array *b);
/** Whether either is not zero. */
CLV_API clv_array *clv_logical_or(clv_array *a, clv_array *b);
/** Whether exactly one is not zero. */
CLV_API clv_array *clv_logical_xor(clv_array *a, clv_array *b);
/** Whether `a` is zero. */
CLV_API clv_array *clv_logical_not(clv_array *a);
/** @} */

/** @name Bits
 * These take integers and bools.
 * @{ */
/** `a & b`. */
CLV_API clv_array *clv_bitwise_and(clv_array *a, clv_array *b);
/** `a | b`. */
CLV_API clv_array *clv_bitwise_or(clv_array *a, clv_array *b);
/** `a ^ b`. */
CLV_API clv_array *clv_bitwise_xor(clv_array *a, clv_array *b);
/** `~a`; for bools, not. */
CLV_API clv_array *clv_bitwise_invert(clv_array *a);
/** `a << b`. A negative count, or one past the width, shifts every bit out. */
CLV_API clv_array *clv_bitwise_left_shift(clv_array *a, clv_array *b);
/** `a >> b`, keeping the sign. Counts are as for clv_bitwise_left_shift(). */
CLV_API clv_array *clv_bitwise_right_shift(clv_array *a, clv_array *b);
/** @} */

#endif
