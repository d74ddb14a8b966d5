/* Segments that are too long for Oclgrind. */
#include "support/support.h"

enum { TERMS = 1 << 22, SHORT_SEGMENTS = 1000, SHORT = 3 };

/* A plain float32 sum of the long one would be off by 4 percent. */
START_TEST(one_long_sum_among_short_ones_stays_accurate) {
    static float terms[TERMS];
    int32_t starts[SHORT_SEGMENTS + 1];
    double expected[SHORT_SEGMENTS + 1];
    for (int k = 0; k < TERMS; k++)
        terms[k] = 0.1F;
    for (int k = 0; k <= SHORT_SEGMENTS; k++) {
        starts[k] = SHORT * k;
        expected[k] = (double)terms[0] * (k < SHORT_SEGMENTS ? SHORT : TERMS - starts[k]);
    }
    clv_array *sums =
        clv_add_reduceat(clv_from_host(ctx, CLV_F32, CLV_DIMS(TERMS), terms), 0,
                         clv_from_host(ctx, CLV_I32, CLV_DIMS(SHORT_SEGMENTS + 1), starts));
    EXPECT_VALUES(sums, 2e-6, CLV_F32, "(1001,)", SHORT_SEGMENTS + 1, expected);
}
END_TEST

DEVICE_TESTS(one_long_sum_among_short_ones_stays_accurate)
