#include "support/elements.h"

#include "base/object.h"

#include <check.h>
#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_FRACTION_BITS = 10 };

static double half_value(uint64_t bits) {
    int exponent = (int)((bits & HALF_INFINITY) >> HALF_FRACTION_BITS);
    int fraction = (int)(bits % (1 << HALF_FRACTION_BITS));
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        size = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -size : size;
}

static uint64_t half_bits(double value) {
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    if (!(fabs(value) < 65520))
        return sign | HALF_INFINITY | (isnan(value) ? 1 : 0);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    uint64_t steps = (uint64_t)nearbyint(ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent + 14) << HALF_FRACTION_BITS) + steps);
}

typedef union Part {
    uint64_t bits;
    float single;
    double full;
} Part;

static double load_real(int size, const void *at) {
    Part part = {0};
    memcpy(&part, at, (size_t)size);
    return size == 2 ? half_value(part.bits) : size == 4 ? part.single : part.full;
}

static void store_real(int size, void *at, double value) {
    Part part = {.full = value};
    if (size == 4)
        part.single = (float)value;
    if (size == 2)
        part.bits = half_bits(value);
    memcpy(at, &part, (size_t)size);
}

Scalar host_load(clv_dtype dtype, const void *at) {
    int size = dtypes[dtypes[dtype].real].size;
    if (dtypes[dtype].kind == KIND_COMPLEX)
        return (Scalar){.real = load_real(size, at), load_real(size, (const char *)at + size)};
    if (dtypes[dtype].kind == KIND_FLOAT)
        return (Scalar){.real = load_real(size, at)};
    uint64_t bits = 0, sign = dtypes[dtype].kind == KIND_SIGNED ? UINT64_C(1) << (8 * size - 1) : 0;
    memcpy(&bits, at, (size_t)size);
    return (Scalar){.integer = (int64_t)((bits ^ sign) - sign)};
}

void host_store(clv_dtype dtype, void *at, Scalar value) {
    int size = dtypes[dtypes[dtype].real].size;
    if (dtypes[dtype].kind < KIND_FLOAT)
        memcpy(at, &value.integer, (size_t)size);
    else
        store_real(size, at, value.real);
    if (dtypes[dtype].kind == KIND_COMPLEX)
        store_real(size, (char *)at + size, value.imag);
}

Scalar element_of(clv_dtype dtype, int64_t real, int64_t imag) {
    if (dtypes[dtype].kind < KIND_FLOAT)
        return (Scalar){.integer = dtype == CLV_BOOL ? real & 1 : real};
    return (Scalar){.real = (double)real, dtypes[dtype].kind == KIND_COMPLEX ? (double)imag : 0};
}

Scalar element_add(clv_dtype dtype, Scalar a, Scalar b) {
    if (dtype == CLV_BOOL)
        return (Scalar){.integer = a.integer || b.integer};
    if (dtype_is_integer(dtype))
        return (Scalar){.integer = (int64_t)((uint64_t)a.integer + (uint64_t)b.integer)};
    return (Scalar){.real = a.real + b.real, a.imag + b.imag};
}

Scalar element_multiply(clv_dtype dtype, Scalar a, Scalar b) {
    if (dtypes[dtype].kind < KIND_FLOAT)
        return (Scalar){.integer = (int64_t)((uint64_t)a.integer * (uint64_t)b.integer)};
    if (dtypes[dtype].kind == KIND_FLOAT)
        return (Scalar){.real = a.real * b.real};
    return (Scalar){.real = a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

static int nan_rank(Scalar value) {
    return (isnan(value.real) ? 2 : 0) + (isnan(value.imag) ? 1 : 0);
}

int element_compare(clv_dtype dtype, Scalar a, Scalar b) {
    if (dtype == CLV_U64)
        return THREE_WAY((uint64_t)a.integer, (uint64_t)b.integer);
    if (dtypes[dtype].kind < KIND_FLOAT)
        return THREE_WAY(a.integer, b.integer);
    if (nan_rank(a) != nan_rank(b))
        return nan_rank(a) - nan_rank(b);
    return THREE_WAY(a.real, b.real) ? THREE_WAY(a.real, b.real) : THREE_WAY(a.imag, b.imag);
}

unsigned char *elements_new(clv_dtype dtype, int64_t count) {
    unsigned char *elements = pool_array((size_t)count, (size_t)dtypes[dtype].size);
    if (!elements)
        ck_abort_msg("out of memory");
    return elements;
}

int64_t elements_differ(clv_dtype dtype, const void *a, const void *b, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int64_t offset = i * dtypes[dtype].size;
        if (element_compare(dtype, host_load(dtype, (const char *)a + offset),
                            host_load(dtype, (const char *)b + offset)))
            return i;
    }
    return -1;
}
