/* Scatter-add for each type, at the ratios of terms to bins that choose between its methods. */
#include "base/capabilities.h"
#include "support/formulas.h"

#include <math.h>

enum { MOST_BINS = 200 };

/* Term k is 0 or 1, times 1 + 2j for complex types, and goes to bin 7k % bins. Bins start at 1. */
static void check_sums(clv_array *y, int terms) {
    clv_dtype dtype = clv_dtype_of(y);
    int bins = (int)clv_size(y);
    int parts = dtype == CLV_C64 || dtype == CLV_C128 ? 2 : 1;
    double indices[2 * MOST_BINS];
    double addends[4 * MOST_BINS];
    double sums[2 * MOST_BINS] = {0};
    for (int bin = 0; bin < bins; bin++)
        sums[parts * bin] = 1;
    EXPECT_OK(
        clv_write(y, parts == 2 ? CLV_C128 : CLV_F64, sums, (size_t)(parts * bins) * sizeof *sums));
    for (int k = 0; k < terms; k++) {
        indices[k] = 7 * k % bins;
        for (int part = 0; part < parts; part++) {
            addends[parts * k + part] = k / 3 % 2 * (part + 1);
            sums[parts * (7 * k % bins) + part] += addends[parts * k + part];
        }
    }
    EXPECT_OK(clv_accumulate(clv_take(y, 0, test_array(CLV_I32, (size_t)terms, indices)),
                             test_array(dtype, (size_t)(parts * terms), addends)));
    char shape[32];
    snprintf(shape, sizeof shape, "(%d,)", bins);
    EXPECT_VALUES(y, 0, dtype, shape, (size_t)(parts * bins), sums);
}

static const int64_t sizes[][2] = {{3, 300}, {30, 70}, {MOST_BINS, 20}};

START_TEST(arrays_of_each_type) {
    for (int dtype = CLV_I8; dtype <= CLV_C128; dtype++)
        for (int k = 0; k < 3; k++)
            check_sums(clv_empty(ctx, (clv_dtype)dtype, 1, sizes[k]), (int)sizes[k][1]);
}
END_TEST

START_TEST(packed_fields) {
    const clv_dtype types[] = {CLV_I16, CLV_F32, CLV_C128};
    for (int t = 0; t < 3; t++) {
        clv_member member = {.name = "y", .dtype = types[t], .offset = 1};
        clv_struct type = {clv_dtype_size(types[t]) + 1, 1, &member};
        for (int k = 0; k < 3; k++)
            check_sums(clv_field(clv_structs_zeros(ctx, &type, 1, sizes[k]), "y"),
                       (int)sizes[k][1]);
    }
}
END_TEST

/* Two elements each get `big`, then 64 ones, then -big. Added in turn, every one would be lost. */
static void check_small_terms(clv_dtype dtype, int64_t length) {
    clv_array *y = clv_empty(ctx, dtype, CLV_DIMS(length));
    bool is_complex = dtype == CLV_C64 || dtype == CLV_C128;
    double size = dtype == CLV_F16                       ? 0x1p12
                  : dtype == CLV_F32 || dtype == CLV_C64 ? 0x1p25
                                                         : 0x1p54;
    clv_array *big = clv_num(ctx, size);
    clv_array *unit = is_complex ? ARRAY(dtype, 1, -2) : ARRAY(dtype, 1);
    clv_array *found =
        clv_formula(ctx,
                    "i = arange(132) % 2 * (len(y) - 1); y[[0, -1]] = 0\n"
                    "w = copy(broadcast_to(unit, 132)); w[:2] *= big; w[-2:] *= -big\n"
                    "accumulate(y[i], w); y[[0, -1]]",
                    CLV_ARGS(y, big, unit));
    if (is_complex)
        EXPECT(found, dtype, "(2,)", 64, -128, 64, -128);
    else
        EXPECT(found, dtype, "(2,)", 64, 64);
}

/* The lengths choose local bins, a bin for each element, and a bin for each term. */
START_TEST(small_terms_survive_beside_large_ones) {
    const int64_t lengths[] = {2, 40, 20000};
    for (int k = 0; k < 3; k++) {
        test_capabilities();
        for (int dtype = CLV_F16; dtype <= CLV_C128; dtype++)
            check_small_terms((clv_dtype)dtype, lengths[k]);
        Capabilities *lesser = test_capabilities();
        lesser->atomics64 = false;
        check_small_terms(CLV_F64, lengths[k]);
        lesser->fp64 = false;
        check_small_terms(CLV_F16, lengths[k]);
        check_small_terms(CLV_F32, lengths[k]);
        check_small_terms(CLV_C64, lengths[k]);
    }
}
END_TEST

/* Rows 3 and 19999 each get `big`, then 8 ones, then -big, in turn along either axis. */
START_TEST(rows_meet_as_wholes) {
    const char *const statements[] = {
        "y = ones((20000, 3), float32); accumulate(y[i], w[:, None] * c); y[[3, 4, -1]]",
        "y = ones((3, 20000), float32); accumulate(y[::-1, i], w * c[:, None]); y.T[[3, 4, -1], "
        "::-1]",
        "y = ones((20000, 3), float32); accumulate(y[i.reshape(4, 5)].T, (w * c[:, None])"
        ".reshape(3, 4, 5).transpose(0, 2, 1)); y[[3, 4, -1]]",
    };
    clv_array *i = clv_formula(ctx, "copy(3 + arange(20) % 2 * 19996)", NULL, 0, NULL),
              *c = ARRAY(CLV_F32, 1, 2, -4);
    clv_array *w = clv_formula(ctx, "w = ones(20, float32); w[:2] = 2 ** 25; w[-2:] = -2 ** 25; w",
                               NULL, 0, NULL);
    for (int k = 0; k < 3; k++)
        EXPECT(clv_formula(ctx, statements[k], CLV_ARGS(i, w, c)), CLV_F32, "(3, 3)", 9, 17, -31, 1,
               1, 1, 9, 17, -31);
}
END_TEST

START_TEST(compensation_keeps_special_values) {
    GIVES("y = array([0, 0, 0, 0, -0.0]); w = array([inf, 1, inf, -inf, 1e308, 1e308, nan, 1])\n"
          "accumulate(y[[0, 0, 1, 1, 2, 2, 3, 3]], w); y",
          "float64 [inf, nan, inf, nan, -0.0]");
}
END_TEST

START_TEST(half_precision_is_rounded_once) {
    GIVES("y = full(1, -60000, float16); accumulate(broadcast_to(y, 2), float16(40000)); y",
          "float16 [20000.0]");
}
END_TEST

START_TEST(bins_that_overfill_a_buffer_go_in_pieces) {
    test_capabilities()->buffer_bytes = 512;
    GIVES(
        "y = copy(arange(100, dtype=float32)); accumulate(y[arange(40) % 2 * 99], y[99]); y[::99]",
        "float32 [1980.0, 2079.0]");
}
END_TEST

/* Under the GPU schedule, no floats and no 64-bit integers then use atomics. */
static void plan_without_atomics(void) {
    Capabilities *device = test_capabilities();
    device->large_work = 1;
    device->deterministic = true;
    device->atomics64 = false;
    device->group_size = 16;
}

START_TEST(sorted_terms_take_the_place_of_atomics) {
    const clv_dtype types[] = {CLV_I8, CLV_I64, CLV_F16, CLV_C64};
    plan_without_atomics();
    for (size_t t = 0; t < sizeof types / sizeof *types; t++)
        for (int k = 0; k < 3; k += 2)
            check_sums(clv_empty(ctx, types[t], 1, sizes[k]), (int)sizes[k][1]);
    GIVES("y = ones(20000, int8); add.at(y, [3, 19999, 3], int8([5, 6, 7])); y[[3, 4, -1]]",
          "int8 [13, 1, 7]");
    GIVES("y = ones((20000, 2)); add.at(y, [3, 19999, 3], [[5.], [6], [7]]); y[[3, 4, -1], 1]",
          "float64 [13.0, 1.0, 7.0]");
    GIVES("y = array([-0.0, 1, 2]); add.at(y, [2, 1, 2], y[::-1]); y", "float64 [-0.0, 2.0, 4.0]");
}
END_TEST

START_TEST(extremes_without_atomics) {
    plan_without_atomics();
    GIVES("y = int8([5, 5, 5, 5]); minimum.at(y, [3, 1, 3, 1], int8([4, 9, -2, 7])); y",
          "int8 [5, 5, 5, -2]");
    GIVES("y = full(20000, -9, float16); maximum.at(y, [3, 19999, 3], float16([-5, nan, -7]))\n"
          "y[[3, 4, -1]]",
          "float16 [-5.0, -9.0, nan]");
    GIVES("y = array([1, 2, 3]); maximum.at(y, [0, 0, 2], 2); y", "int64 [2, 2, 3]");
    GIVES("y = array([True, True]); minimum.at(y, [1, 1], array([False, True])); y",
          "bool [True, False]");
    GIVES("y = array([1 + 1j, 2]); maximum.at(y, [0, 0], array([1 + 3j, 1 + 2j])); y.imag",
          "float64 [3.0, 0.0]");
}
END_TEST

DEVICE_TESTS(sorted_terms_take_the_place_of_atomics, extremes_without_atomics, arrays_of_each_type,
             packed_fields, small_terms_survive_beside_large_ones, rows_meet_as_wholes,
             compensation_keeps_special_values, half_precision_is_rounded_once,
             bins_that_overfill_a_buffer_go_in_pieces)
