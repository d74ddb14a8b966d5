/* Elements of any numeric type in host memory, for the plain C side of a comparison. */
#ifndef CLVIEW_TESTS_ELEMENTS_H
#define CLVIEW_TESTS_ELEMENTS_H

#include "base/dtype.h"
#include "base/scalar.h"

/* Neither needs alignment. Storing wraps or rounds the value to the type. */
Scalar host_load(clv_dtype dtype, const void *at);
void host_store(clv_dtype dtype, void *at, Scalar value);

/* The imaginary part counts only for complex types. */
Scalar element_of(clv_dtype dtype, int64_t real, int64_t imag);

/* In 64 bits or double precision; for bools, `or` and `and`. */
Scalar element_add(clv_dtype dtype, Scalar a, Scalar b);
Scalar element_multiply(clv_dtype dtype, Scalar a, Scalar b);

/* Negative, zero or positive, in NumPy's order for sorting. */
int element_compare(clv_dtype dtype, Scalar a, Scalar b);

/* Zeroed room for `count` elements, until the pool is drained. */
unsigned char *elements_new(clv_dtype dtype, int64_t count);

static inline int64_t *integers_new(int64_t count) {
    return (int64_t *)(void *)elements_new(CLV_I64, count);
}

/* The first position at which two dense arrays differ in value, or -1. */
int64_t elements_differ(clv_dtype dtype, const void *a, const void *b, int64_t count);

#endif
