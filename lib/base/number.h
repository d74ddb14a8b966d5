/* Host numbers that know their type, and conversions that match the kernels' casts. */
#ifndef CLVIEW_BASE_NUMBER_H
#define CLVIEW_BASE_NUMBER_H

#include "base/dtype.h"
#include "base/scalar.h"

/* Holds both int64 and uint64, and shows when a result has left them. */
__extension__ typedef __int128 Wide;

/* The members that the kind of `dtype` does not use are 0. */
typedef struct Number {
    Wide integer;
    double real, imag;
    clv_dtype dtype;
} Number;

Number number_integer(Wide value);
Number number_real(double value);
Number number_complex(double _Complex value);
double _Complex number_as_complex(Number number);

Number number_from_scalar(clv_dtype dtype, Scalar value);

/* astype: integers wrap, and floats truncate and saturate. A real type takes the real part. */
Scalar number_to_scalar(Number number, clv_dtype dtype);

/* The range of bool or an integer type. */
Wide integer_least(clv_dtype dtype);
Wide integer_greatest(clv_dtype dtype);

static inline bool integer_fits(Wide value, clv_dtype dtype) {
    return value >= integer_least(dtype) && value <= integer_greatest(dtype);
}

/* The distance between neighbouring float16 values that have the exponent of `value`. */
double half_spacing(double value);

#endif
