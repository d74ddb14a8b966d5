/* Random numbers, against the generator's published vectors and the distributions' moments. */
#include "support/support.h"
#include "support/threefry.h"

#include "api/call.h"

#include <math.h>

enum { SAMPLES = 40000 };

static double samples[SAMPLES];

static void fetch(clv_array *a) {
    EXPECT_OK(clv_read(a, CLV_F64, samples, sizeof samples));
}

static double moment(int power) {
    double sum = 0;
    for (int k = 0; k < SAMPLES; k++)
        sum += pow(samples[k], power);
    return sum / SAMPLES;
}

START_TEST(matches_published_vectors) {
    /* The rows for threefry2x32 with 20 rounds in Random123's kat_vectors, with word 0 low. */
    const uint64_t counters[] = {0, UINT64_MAX, 0x85a308d3243f6a88};
    const uint64_t keys[] = {0, UINT64_MAX, 0x0370734413198a2e};
    const uint64_t answers[] = {0x99ba4efe6b200159, 0xbb002be71cb996fc, 0x483df7a0c4923a9c};
    clv_array *operands[] = {clv_from_host(ctx, CLV_U64, CLV_DIMS(3), counters),
                             clv_from_host(ctx, CLV_U64, CLV_DIMS(3), keys)};
    uint64_t bits[3];
    EXPECT_OK(clv_read(handles_apply_op(OP_THREEFRY, operands), CLV_U64, bits, sizeof bits));
    ck_assert_mem_eq(bits, answers, sizeof bits);
}
END_TEST

START_TEST(bits_follow_position_and_seed) {
    const uint64_t seed = 0xFEDCBA9876543210;
    uint64_t bits[7 * 143];
    float uniform[7 * 143];
    EXPECT_OK(clv_read(clv_random_bits(ctx, CLV_DIMS(7, 143), seed), CLV_U64, bits, sizeof bits));
    EXPECT_OK(clv_read(clv_random_uniform(ctx, CLV_F32, CLV_DIMS(7 * 143), seed), CLV_F32, uniform,
                       sizeof uniform));
    for (uint64_t k = 0; k < 7 * 143; k++) {
        ck_assert(bits[k] == reference_bits(k, seed));
        ck_assert(uniform[k] == (float)(bits[k] >> 40) * 0x1p-24F);
    }
}
END_TEST

START_TEST(uniform_stays_below_one) {
    for (clv_dtype dtype = CLV_F16; dtype <= CLV_F64 && test_has_type(dtype); dtype++) {
        fetch(clv_random_uniform(ctx, dtype, CLV_DIMS(SAMPLES), 1));
        for (int k = 0; k < SAMPLES; k++)
            ck_assert(samples[k] >= 0 && samples[k] < 1);
        ck_assert_double_eq_tol(moment(1), 1.0 / 2, 0.006);
        ck_assert_double_eq_tol(moment(2), 1.0 / 3, 0.006);
    }
    EXPECT_ERROR(clv_random_uniform(ctx, CLV_I32, 0, NULL, 1), CLV_ERR_TYPE, "int32");
}
END_TEST

START_TEST(normal_has_gaussian_moments) {
    for (clv_dtype dtype = CLV_F32; dtype <= CLV_F64 && test_has_type(dtype); dtype++) {
        fetch(clv_random_normal(ctx, dtype, CLV_DIMS(SAMPLES), 2));
        ck_assert_double_eq_tol(moment(1), 0, 0.02);
        ck_assert_double_eq_tol(moment(2), 1, 0.03);
        ck_assert_double_eq_tol(moment(4), 3, 0.2);
    }
}
END_TEST

START_TEST(integers_scale_the_bits) {
    __extension__ typedef unsigned __int128 Product;
    const int64_t bounds[][2] = {{-3, 4}, {INT64_MIN, INT64_MAX / 2}};
    for (int b = 0; b < 2; b++) {
        int64_t drawn[500];
        EXPECT_OK(clv_read(
            clv_random_integers(ctx, CLV_I64, CLV_DIMS(500), bounds[b][0], bounds[b][1], 3),
            CLV_I64, drawn, sizeof drawn));
        uint64_t span = (uint64_t)bounds[b][1] - (uint64_t)bounds[b][0];
        for (uint64_t k = 0; k < 500; k++) {
            Product finer = (Product)reference_bits(k | (uint64_t)1 << 63, 3) * span >> 64;
            uint64_t step = (uint64_t)(((Product)reference_bits(k, 3) * span + finer) >> 64);
            ck_assert((uint64_t)drawn[k] == (uint64_t)bounds[b][0] + step);
        }
    }
    EXPECT_ERROR(clv_random_integers(ctx, CLV_U8, 0, NULL, 0, 257, 1), CLV_ERR_TYPE, "256");
    EXPECT_ERROR(clv_random_integers(ctx, CLV_I8, 0, NULL, 2, 2, 1), CLV_ERR_ARGUMENT,
                 "no integers");
}
END_TEST

START_TEST(permutation_sorts_the_bits) {
    int64_t order[1000];
    EXPECT_OK(clv_read(clv_random_permutation(ctx, 1000, 4), CLV_I64, order, sizeof order));
    for (int k = 0; k < 1000; k++) {
        ck_assert(order[k] >= 0 && order[k] < 1000);
        ck_assert(k == 0 || reference_bits((uint64_t)order[k - 1], 4) <
                                reference_bits((uint64_t)order[k], 4));
    }
}
END_TEST

DEVICE_TESTS(matches_published_vectors, bits_follow_position_and_seed, uniform_stays_below_one,
             normal_has_gaussian_moments, integers_scale_the_bits, permutation_sorts_the_bits)
