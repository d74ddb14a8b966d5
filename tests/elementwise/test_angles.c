/* Sines, cosines and tangents of angles of every size, against the host's long double. */
#include "support/support.h"

#include <float.h>
#include <math.h>

enum { COUNT = 8192 };

static void expect_close(clv_array *results, const double *angles,
                         long double (*reference)(long double), int digits, int ulps) {
    static double got[COUNT];
    EXPECT_OK(clv_read(results, CLV_F64, got, sizeof got));
    for (int k = 0; k < COUNT; k++) {
        long double want = reference(angles[k]);
        bool close = isnan(want) ? isnan(got[k])
                                 : fabsl(got[k] - want) <= ldexpl(ulps, ilogbl(want) + 1 - digits);
        if (!close)
            ck_abort_msg("%a gives %a, and not %La", angles[k], got[k], want);
    }
}

/* Small angles lie beside huge ones, so that they share vectors. */
static void check_angles(clv_dtype dtype, int digits, int exponents, double largest,
                         double nearest_an_axis) {
    static double angles[COUNT];
    uint64_t state = 1;
    for (int k = 0; k < COUNT; k++) {
        int64_t first = (int64_t)1 << (digits - 1);
        int exponent = k % 3 ? k % exponents : k % 50;
        double size = ldexp((double)(first + test_random(&state, first)), exponent + 1 - digits);
        angles[k] = k % 5 ? size : -size;
    }
    angles[1] = INFINITY;
    angles[2] = NAN;
    angles[4] = largest;
    angles[5] = nearest_an_axis;
    clv_array *x = test_array(dtype, COUNT, angles);
    expect_close(clv_sin(x), angles, sinl, digits, 3);
    expect_close(clv_cos(x), angles, cosl, digits, 3);
    expect_close(clv_tan(x), angles, tanl, digits, 5);
}

START_TEST(in_single_precision) {
    check_angles(CLV_F32, FLT_MANT_DIG, FLT_MAX_EXP, FLT_MAX, 16367173 * 0x1p72);
}
END_TEST

START_TEST(in_double_precision) {
    NEEDS_FP64();
    check_angles(CLV_F64, DBL_MANT_DIG, DBL_MAX_EXP, DBL_MAX, 6381956970095103 * 0x1p797);
}
END_TEST

DEVICE_TESTS(in_single_precision, in_double_precision)
