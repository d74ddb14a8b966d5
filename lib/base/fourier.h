/* A complex Fourier transform of a dense array, as lib/command hands it to lib/device. */
#ifndef CLVIEW_BASE_FOURIER_H
#define CLVIEW_BASE_FOURIER_H

#include "base/shape.h"

/* The most local memory that VkFFT is offered, and how much of it VkFFT may leave to the driver. */
enum { FOURIER_RESERVED_BYTES = 16, FOURIER_LOCAL_BYTES = 65536 + FOURIER_RESERVED_BYTES };

/* The work along one axis: the middle one of (outer, length, inner). Each has a plan of its own,
 * and these bytes are the plan's key, so there is no padding. */
typedef struct FourierPass {
    int64_t outer, length, inner;
    int32_t dtype;
    int16_t inverse; /* then it also divides by the length */
    int16_t wide;    /* it has 64-bit indices */
} FourierPass;

/* The first pass reads the source, and the others work in place on the result. */
typedef struct Fourier {
    int64_t source_offset, result_offset; /* in bytes */
    int64_t pass_count;
    FourierPass passes[MAX_AXES];
} Fourier;

/* The length that VkFFT works on. One with a prime factor over 13 becomes a convolution, by
 * Bluestein's algorithm, whose length is a power of two. */
static inline int64_t fourier_padded_length(int64_t length) {
    enum { LARGEST_RADIX = 13 };
    int64_t rest = length, padded = 1;
    for (int radix = 2; radix <= LARGEST_RADIX; radix++)
        while (rest % radix == 0)
            rest /= radix;
    if (rest == 1)
        return length;
    while (padded < 2 * length - 1)
        padded *= 2;
    return padded;
}

#endif
