/* The IEEE 754 formats of the floating types. */
#ifndef CLVIEW_BASE_FLOAT_FORMAT_H
#define CLVIEW_BASE_FLOAT_FORMAT_H

#include "base/dtype.h"

#include <math.h>

typedef struct FloatFormat {
    int fraction_bits;
    int overflow_exponent; /* of the least power of two that is too great */
} FloatFormat;

/* For a complex type, that of its parts; for a bool or an integer, that of float64. */
static inline FloatFormat float_format(clv_dtype dtype) {
    clv_dtype real = dtypes[dtype].real;
    return real == CLV_F16   ? (FloatFormat){10, 16}
           : real == CLV_F32 ? (FloatFormat){23, 128}
                             : (FloatFormat){52, 1024};
}

static inline double float_greatest(FloatFormat format) {
    return ldexp(2 - ldexp(1, -format.fraction_bits), format.overflow_exponent - 1);
}

#endif
