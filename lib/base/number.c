#include "base/number.h"

#include <complex.h>
#include <math.h>

Number number_integer(Wide value) {
    return (Number){.dtype = CLV_I64, .integer = value};
}

Number number_real(double value) {
    return (Number){.dtype = CLV_F64, .real = value};
}

Number number_complex(double complex value) {
    return (Number){.dtype = CLV_C128, .real = creal(value), .imag = cimag(value)};
}

double complex number_as_complex(Number number) {
    /* Arithmetic with I would turn an infinite part into NaN. */
    union {
        double parts[2];
        double complex whole;
    } value = {{number.real, number.imag}};
    return value.whole;
}

Number number_from_scalar(clv_dtype dtype, Scalar value) {
    if (dtypes[dtype].kind >= KIND_FLOAT)
        return (Number){.dtype = dtype, .real = value.real, .imag = value.imag};
    Wide integer = dtype == CLV_U64 ? (Wide)(uint64_t)value.integer : (Wide)value.integer;
    return (Number){.dtype = dtype, .integer = integer};
}

Wide integer_least(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_SIGNED ? -integer_greatest(dtype) - 1 : 0;
}

Wide integer_greatest(clv_dtype dtype) {
    if (dtype == CLV_BOOL)
        return 1;
    return ((Wide)1 << (8 * dtypes[dtype].size - (dtypes[dtype].kind == KIND_SIGNED))) - 1;
}

double half_spacing(double value) {
    return fabs(value) < 0x1p-14 ? 0x1p-24 : ldexp(1, ilogb(value) - 10);
}

static double round_to_half(double value) {
    if (isnan(value))
        return value;
    if (fabs(value) >= 65520)
        return copysign(INFINITY, value);
    double spacing = half_spacing(value);
    return rint(value / spacing) * spacing;
}

static double round_to(double value, clv_dtype real) {
    if (real == CLV_F16)
        return round_to_half(value);
    return real == CLV_F32 ? (double)(float)value : value;
}

static Wide saturate(double value, clv_dtype dtype) {
    if (isnan(value))
        return 0;
    if (value <= (double)integer_least(dtype))
        return integer_least(dtype);
    return value >= (double)integer_greatest(dtype) ? integer_greatest(dtype) : (Wide)value;
}

static int64_t wrap(Wide value, clv_dtype dtype) {
    Wide least = integer_least(dtype);
    return (int64_t)(((value - least) & (integer_greatest(dtype) - least)) + least);
}

Scalar number_to_scalar(Number number, clv_dtype dtype) {
    bool whole = dtypes[number.dtype].kind < KIND_FLOAT;
    clv_dtype real = dtypes[dtype].real;
    Scalar scalar = {.real = 0, .imag = 0};
    if (dtype == CLV_BOOL) {
        scalar.integer = whole ? number.integer != 0 : number.real != 0 || number.imag != 0;
    } else if (dtype_is_integer(dtype)) {
        scalar.integer = wrap(whole ? number.integer : saturate(number.real, dtype), dtype);
    } else if (whole) {
        /* Going through double would round twice. */
        scalar.real = real == CLV_F64 ? (double)number.integer
                                      : round_to((double)(float)number.integer, real);
    } else {
        scalar.real = round_to(number.real, real);
        scalar.imag = dtype == real ? 0 : round_to(number.imag, real);
    }
    return scalar;
}
