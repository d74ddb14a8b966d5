/* The operations that libm lacks, on host numbers, for the table in ops.c.
 *
 * Operands are of one kind, and a unary operation ignores `b`. Integer results are exact, or else
 * WIDE_OVERFLOW, so that the caller can tell a result that fits its type from one that would wrap.
 */
#ifndef CLVIEW_BASE_ARITHMETIC_H
#define CLVIEW_BASE_ARITHMETIC_H

#include "base/number.h"

enum { WIDE_BITS = 100 };
#define WIDE_OVERFLOW ((Wide)1 << WIDE_BITS)

/* a * b, or WIDE_OVERFLOW if its size is greater than that. */
Wide wide_product(Wide a, Wide b);

Number number_same(Number a, Number b);
Number number_add(Number a, Number b);
Number number_subtract(Number a, Number b);
Number number_multiply(Number a, Number b);
Number number_divide(Number a, Number b);
Number number_fmod(Number a, Number b);
Number number_remainder(Number a, Number b);
Number number_floor_divide(Number a, Number b);
Number number_reciprocal(Number a, Number b);
Number number_power(Number a, Number b);
Number number_negative(Number a, Number b);
Number number_abs(Number a, Number b);
Number number_sign(Number a, Number b);
Number number_square(Number a, Number b);
Number number_rsqrt(Number a, Number b);
Number number_minimum(Number a, Number b);
Number number_maximum(Number a, Number b);
Number number_round(Number a, Number b);
Number number_nextafter(Number a, Number b);
Number number_logaddexp(Number a, Number b);
Number number_imag(Number a, Number b);
Number number_from_parts(Number a, Number b);
Number number_conjugate(Number a, Number b);
Number number_equal(Number a, Number b);
Number number_not_equal(Number a, Number b);
Number number_less(Number a, Number b);
Number number_less_equal(Number a, Number b);
Number number_greater(Number a, Number b);
Number number_greater_equal(Number a, Number b);
Number number_isnan(Number a, Number b);
Number number_isinf(Number a, Number b);
Number number_isfinite(Number a, Number b);
Number number_signbit(Number a, Number b);
Number number_and(Number a, Number b);
Number number_or(Number a, Number b);
Number number_xor(Number a, Number b);
Number number_invert(Number a, Number b);
Number number_left_shift(Number a, Number b);
Number number_right_shift(Number a, Number b);

double _Complex complex_exp2(double _Complex a);
double _Complex complex_expm1(double _Complex a);
double _Complex complex_log2(double _Complex a);
double _Complex complex_log10(double _Complex a);
double _Complex complex_log1p(double _Complex a);

double real_sigmoid(double a);
double real_softplus(double a);
double real_deg2rad(double a);
double real_rad2deg(double a);

#endif
