/* Random numbers from a seed and a stream. */
#include "support/support.h"
#include "support/threefry.h"

#include <inttypes.h>

static void expect_bits(clv_array *stream, uint64_t number) {
    uint64_t bits[6];
    EXPECT_OK(clv_read(clv_random_bits_stream(ctx, CLV_DIMS(2, 3), 7, stream), CLV_U64, bits,
                       sizeof bits));
    for (uint64_t k = 0; k < 6; k++)
        ck_assert_uint_eq(bits[k], reference_bits(k, reference_bits(number, 7)));
}

START_TEST(any_integer_scalar_is_a_stream) {
    expect_bits(clv_int(ctx, 0), 0);
    expect_bits(clv_int(ctx, -2), UINT64_MAX - 1);
    expect_bits(clv_at(ARRAY(CLV_I8, 1, -2), 0, 1), UINT64_MAX - 1);
    expect_bits(clv_sum(ARRAY(CLV_I64, 1, 0x1p40)), ((uint64_t)1 << 40) + 1);
    EXPECT_ERROR(clv_random_bits_stream(ctx, 0, NULL, 7, clv_num(ctx, 1)), CLV_ERR_TYPE, "integer");
    EXPECT_ERROR(clv_random_bits_stream(ctx, 0, NULL, 7, ARRAY(CLV_I32, 1)), CLV_ERR_SHAPE, "(1,)");
}
END_TEST

START_TEST(a_stream_is_another_seed) {
    NEEDS_FP64();
    static const char *const draws[] = {"random(5, float16",     "standard_normal(5",
                                        "uniform(2, 3, (2, 2)",  "normal(1, 2, 3, float32",
                                        "integers(-3, 2**40, 4", "permutation(9",
                                        "permutation(arange(5)", "random_bits(None"};
    clv_array *t = clv_at(ARRAY(CLV_I32, 3), 0, 0);
    for (size_t k = 0; k < sizeof draws / sizeof *draws; k++) {
        char streamed[80], seeded[80];
        snprintf(streamed, sizeof streamed, "%s, seed=7, stream=t + 1)", draws[k]);
        snprintf(seeded, sizeof seeded, "%s, seed=%" PRIu64 ")", draws[k], reference_bits(4, 7));
        clv_array *a = clv_formula(ctx, streamed, CLV_ARGS(t));
        clv_array *b = clv_formula(ctx, seeded, NULL, 0, NULL);
        ck_assert(clv_dtype_of(a) == clv_dtype_of(b) && clv_size(a) == clv_size(b));
        EXPECT(clv_all(clv_equal(a, b)), CLV_BOOL, "()", 1);
    }
}
END_TEST

START_TEST(each_trip_draws_anew_in_one_kernel) {
    enum { COUNT = 11, TRIPS = 3 };
    double want[COUNT] = {0};
    for (uint64_t trip = 0; trip < TRIPS; trip++)
        for (uint64_t k = 0; k < COUNT; k++)
            want[k] += 2 * 0x1p-53 * (double)(reference_bits(k, reference_bits(trip, 7)) >> 11);
    clv_array *x = clv_zeros(ctx, CLV_F64, CLV_DIMS(COUNT)), *y = clv_copy(x);
    clv_array *t = clv_zeros(ctx, CLV_I64, 0, NULL);
    for (int trip = 0; trip < TRIPS; trip++) {
        int64_t launches = clv_counter(ctx, "launches");
        EXPECT_OK(clv_run(ctx, "x += uniform(0, 2, x.shape, seed=7, stream=t)", CLV_ARGS(x, t)));
        ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
        EXPECT_OK(clv_run(ctx, "t += 1", CLV_ARGS(t)));
    }
    EXPECT_VALUES(x, 0, CLV_F64, "(11,)", COUNT, want);
    EXPECT_OK(clv_run(ctx, "for t in range(3):\n    y += uniform(0, 2, y.shape, seed=7, stream=t)",
                      CLV_ARGS(y)));
    EXPECT_VALUES(y, 0, CLV_F64, "(11,)", COUNT, want);
}
END_TEST

DEVICE_TESTS(any_integer_scalar_is_a_stream, a_stream_is_another_seed,
             each_trip_draws_anew_in_one_kernel)
