/* The random generator as its authors' library computes it. */
#ifndef CLVIEW_TESTS_THREEFRY_H
#define CLVIEW_TESTS_THREEFRY_H

#include <Random123/threefry.h>

static inline uint64_t reference_bits(uint64_t counter, uint64_t key) {
    threefry2x32_ctr_t words =
        threefry2x32_R(20, (threefry2x32_ctr_t){{(uint32_t)counter, (uint32_t)(counter >> 32)}},
                       (threefry2x32_key_t){{(uint32_t)key, (uint32_t)(key >> 32)}});
    return (uint64_t)words.v[1] << 32 | words.v[0];
}

#endif
