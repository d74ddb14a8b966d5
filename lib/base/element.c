#include "base/element.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "narrow integers are their low bytes");

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_ONE_UNIT = 0x400 };

typedef union Element {
    uint64_t bits;
    uint16_t half;
    float singles[2];
    double doubles[2];
} Element;

static double half_value(int bits) {
    int exponent = (bits & HALF_INFINITY) / HALF_ONE_UNIT;
    int fraction = bits % HALF_ONE_UNIT;
    double size = exponent ? ldexp(HALF_ONE_UNIT + fraction, exponent - 25) : ldexp(fraction, -24);
    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        size = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -size : size;
}

/* `value` is one that float16 holds. */
static uint16_t half_bits(double value) {
    int bits = isnan(value) ? HALF_NAN : HALF_INFINITY;
    if (isfinite(value)) {
        int exponent = ilogb(fmax(fabs(value), 0x1p-14));
        bits = (exponent + 14) * HALF_ONE_UNIT + (int)ldexp(fabs(value), 10 - exponent);
    }
    return (uint16_t)(signbit(value) ? bits | HALF_SIGN : bits);
}

Number element_load(clv_dtype dtype, const void *element) {
    Element held = {.doubles = {0, 0}};
    memcpy(&held, element, (size_t)dtypes[dtype].size);
    Scalar value;
    if (dtype == CLV_F16)
        value = (Scalar){.real = half_value(held.half), .imag = 0};
    else if (dtypes[dtype].real == CLV_F32)
        value = (Scalar){.real = held.singles[0], .imag = held.singles[1]};
    else if (dtypes[dtype].real == CLV_F64)
        value = (Scalar){.real = held.doubles[0], .imag = held.doubles[1]};
    else
        value = number_to_scalar(number_integer(held.bits), dtype);
    return number_from_scalar(dtype, value);
}

void element_store(clv_dtype dtype, void *element, Number number) {
    Scalar value = number_to_scalar(number, dtype);
    Element held;
    if (dtype == CLV_F16)
        held = (Element){.half = half_bits(value.real)};
    else if (dtypes[dtype].real == CLV_F32)
        held = (Element){.singles = {(float)value.real, (float)value.imag}};
    else if (dtypes[dtype].real == CLV_F64)
        held = (Element){.doubles = {value.real, value.imag}};
    else
        held = (Element){.bits = (uint64_t)value.integer};
    memcpy(element, &held, (size_t)dtypes[dtype].size);
}

void elements_convert(size_t count, clv_dtype from, const void *source, clv_dtype to,
                      void *target) {
    for (size_t k = 0; k < count; k++)
        element_store(to, (char *)target + k * (size_t)dtypes[to].size,
                      element_load(from, (const char *)source + k * (size_t)dtypes[from].size));
}
