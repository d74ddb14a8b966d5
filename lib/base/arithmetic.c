#include "base/arithmetic.h"

#include <complex.h>
#include <math.h>

static const double LOG_2 = 0.693147180559945309417;
static const double LOG_10 = 2.302585092994045684018;

static bool is_whole(Number a) {
    return dtypes[a.dtype].kind < KIND_FLOAT;
}

static bool is_complex(Number a) {
    return dtypes[a.dtype].kind == KIND_COMPLEX;
}

static bool has_nan(Number a) {
    return isnan(a.real) || isnan(a.imag);
}

static Number from_parts(double real, double imag) {
    return (Number){.dtype = CLV_C128, .real = real, .imag = imag};
}

/* Not __builtin_mul_overflow: for 128 bits, Clang calls a function that GCC's runtime lacks. */
Wide wide_product(Wide a, Wide b) {
    Wide most = a == 0 ? 0 : WIDE_OVERFLOW / (a < 0 ? -a : a);
    return a != 0 && (b > most || b < -most) ? WIDE_OVERFLOW : a * b;
}

Number number_same(Number a, Number b) {
    (void)b;
    return a;
}

Number number_add(Number a, Number b) {
    return (Number){a.integer + b.integer, a.real + b.real, a.imag + b.imag, a.dtype};
}

Number number_subtract(Number a, Number b) {
    return (Number){a.integer - b.integer, a.real - b.real, a.imag - b.imag, a.dtype};
}

Number number_multiply(Number a, Number b) {
    if (is_whole(a))
        return number_integer(wide_product(a.integer, b.integer));
    if (!is_complex(a))
        return number_real(a.real * b.real);
    return from_parts(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);
}

Number number_divide(Number a, Number b) {
    if (is_complex(a))
        return number_complex(number_as_complex(a) / number_as_complex(b));
    return number_real(a.real / b.real);
}

Number number_fmod(Number a, Number b) {
    if (is_whole(a))
        return number_integer(b.integer ? a.integer % b.integer : 0);
    return number_real(fmod(a.real, b.real));
}

/* Whether rounding the quotient down differs from truncating it, given what truncating leaves. */
static bool signs_differ(Number rest, Number divisor) {
    if (is_whole(rest))
        return rest.integer != 0 && (rest.integer < 0) != (divisor.integer < 0);
    return rest.real != 0 && (rest.real < 0) != (divisor.real < 0);
}

Number number_remainder(Number a, Number b) {
    Number rest = number_fmod(a, b);
    if (!is_whole(a) && rest.real == 0)
        return number_real(copysign(0, b.real));
    return signs_differ(rest, b) ? number_add(rest, b) : rest;
}

Number number_floor_divide(Number a, Number b) {
    Number rest = number_fmod(a, b);
    if (is_whole(a))
        return number_integer(b.integer ? a.integer / b.integer - signs_differ(rest, b) : 0);
    if (b.real == 0)
        return number_real(a.real / b.real);
    double quotient = (a.real - rest.real) / b.real - signs_differ(rest, b);
    if (quotient == 0)
        return number_real(copysign(0, a.real / b.real));
    return number_real(floor(quotient) + (quotient - floor(quotient) > 0.5));
}

Number number_reciprocal(Number a, Number b) {
    (void)b;
    if (is_whole(a))
        return number_integer(a.integer == 1 || a.integer == -1 ? a.integer : 0);
    return number_divide((Number){.dtype = a.dtype, .real = 1}, a);
}

static Number power_by_squaring(Number base, Wide exponent, Number result) {
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            result = number_multiply(result, base);
        base = number_multiply(base, base);
    }
    return result;
}

static Number complex_power(Number a, Number b) {
    if (b.imag == 0 && b.real == rint(b.real) && fabs(b.real) < 100) {
        Number power = power_by_squaring(a, (Wide)fabs(b.real), from_parts(1, 0));
        return b.real < 0 ? number_reciprocal(power, power) : power;
    }
    if (a.real == 0 && a.imag == 0)
        return b.real > 0 ? from_parts(0, 0) : from_parts(NAN, NAN);
    return number_complex(cpow(number_as_complex(a), number_as_complex(b)));
}

Number number_power(Number a, Number b) {
    if (is_complex(a))
        return complex_power(a, b);
    if (!is_whole(a))
        return number_real(pow(a.real, b.real));
    if (b.integer < 0)
        return power_by_squaring(number_reciprocal(a, a), -b.integer, number_integer(1));
    return power_by_squaring(a, b.integer, number_integer(1));
}

Number number_negative(Number a, Number b) {
    (void)b;
    return (Number){-a.integer, -a.real, -a.imag, a.dtype};
}

Number number_abs(Number a, Number b) {
    if (is_whole(a))
        return a.integer < 0 ? number_negative(a, b) : a;
    return number_real(hypot(a.real, a.imag));
}

Number number_sign(Number a, Number b) {
    if (is_whole(a))
        return number_integer((a.integer > 0) - (a.integer < 0));
    double size = number_abs(a, b).real;
    if (size == 0)
        return from_parts(0, 0);
    if (!isinf(a.real) != !isinf(a.imag))
        return isinf(a.real) ? from_parts(copysign(1, a.real), 0)
                             : from_parts(0, copysign(1, a.imag));
    return from_parts(a.real / size, a.imag / size);
}

Number number_square(Number a, Number b) {
    (void)b;
    return number_multiply(a, a);
}

Number number_rsqrt(Number a, Number b) {
    (void)b;
    return number_real(1 / sqrt(a.real));
}

Number number_minimum(Number a, Number b) {
    return has_nan(a) || number_less_equal(a, b).integer ? a : b;
}

Number number_maximum(Number a, Number b) {
    return has_nan(a) || number_less_equal(b, a).integer ? a : b;
}

Number number_round(Number a, Number b) {
    (void)b;
    return (Number){a.integer, rint(a.real), rint(a.imag), a.dtype};
}

Number number_nextafter(Number a, Number b) {
    if (a.dtype == CLV_F32)
        return number_real((double)nextafterf((float)a.real, (float)b.real));
    double next = nextafter(a.real, b.real);
    if (a.dtype != CLV_F16 || a.real == b.real || isnan(next))
        return number_real(next);
    if (isinf(a.real))
        return number_real(copysign(65504, next));
    return number_real(copysign(a.real + copysign(half_spacing(next), b.real - a.real), next));
}

Number number_logaddexp(Number a, Number b) {
    if (a.real == b.real)
        return number_real(a.real + LOG_2);
    return number_real(fmax(a.real, b.real) + log1p(exp(-fabs(a.real - b.real))));
}

double real_sigmoid(double a) {
    return 1 / (1 + exp(-a));
}

double real_softplus(double a) {
    return number_logaddexp(number_real(a), number_real(0)).real;
}

double real_deg2rad(double a) {
    return a * (M_PI / 180);
}

double real_rad2deg(double a) {
    return a * (180 / M_PI);
}

Number number_from_parts(Number a, Number b) {
    a.imag = b.real;
    return a;
}

Number number_imag(Number a, Number b) {
    (void)b;
    return number_real(is_complex(a) ? a.imag : 0);
}

Number number_conjugate(Number a, Number b) {
    (void)b;
    return (Number){a.integer, a.real, -a.imag, a.dtype};
}

Number number_equal(Number a, Number b) {
    return number_integer(a.integer == b.integer && a.real == b.real && a.imag == b.imag);
}

Number number_not_equal(Number a, Number b) {
    return number_integer(!number_equal(a, b).integer);
}

Number number_less(Number a, Number b) {
    if (is_whole(a))
        return number_integer(a.integer < b.integer);
    return number_integer(!has_nan(a) && !has_nan(b) &&
                          (a.real < b.real || (a.real == b.real && a.imag < b.imag)));
}

Number number_less_equal(Number a, Number b) {
    return number_or(number_less(a, b), number_equal(a, b));
}

Number number_greater(Number a, Number b) {
    return number_integer(number_less_equal(b, a).integer && !number_equal(a, b).integer);
}

Number number_greater_equal(Number a, Number b) {
    return number_or(number_greater(a, b), number_equal(a, b));
}

Number number_isnan(Number a, Number b) {
    (void)b;
    return number_integer(has_nan(a));
}

Number number_isinf(Number a, Number b) {
    (void)b;
    return number_integer(isinf(a.real) || isinf(a.imag));
}

Number number_isfinite(Number a, Number b) {
    (void)b;
    return number_integer(isfinite(a.real) && isfinite(a.imag));
}

Number number_signbit(Number a, Number b) {
    (void)b;
    return number_integer(a.integer < 0 || signbit(a.real));
}

Number number_and(Number a, Number b) {
    return number_integer(a.integer & b.integer);
}

Number number_or(Number a, Number b) {
    return number_integer(a.integer | b.integer);
}

Number number_xor(Number a, Number b) {
    return number_integer(a.integer ^ b.integer);
}

Number number_invert(Number a, Number b) {
    (void)b;
    return number_integer(a.dtype == CLV_BOOL ? !a.integer : ~a.integer);
}

Number number_left_shift(Number a, Number b) {
    if (b.integer < 0)
        return number_integer(0);
    return number_integer(
        wide_product(a.integer, b.integer < WIDE_BITS ? (Wide)1 << b.integer : WIDE_OVERFLOW));
}

Number number_right_shift(Number a, Number b) {
    return number_integer(a.integer >>
                          (b.integer < 0 || b.integer > WIDE_BITS ? WIDE_BITS : b.integer));
}

double complex complex_exp2(double complex a) {
    return cexp(a * LOG_2);
}

double complex complex_expm1(double complex a) {
    double half_sine = sin(cimag(a) / 2);
    return number_as_complex(from_parts(expm1(creal(a)) * cos(cimag(a)) - 2 * half_sine * half_sine,
                                        exp(creal(a)) * sin(cimag(a))));
}

double complex complex_log2(double complex a) {
    return clog(a) / LOG_2;
}

double complex complex_log10(double complex a) {
    return clog(a) / LOG_10;
}

double complex complex_log1p(double complex a) {
    double x = creal(a);
    double y = cimag(a);
    double real = cabs(a) < 0.5 ? log1p(x * (2 + x) + y * y) / 2 : log(hypot(1 + x, y));
    return number_as_complex(from_parts(real, atan2(y, 1 + x)));
}
