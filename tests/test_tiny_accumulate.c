/* Scatter-add for each type, at the ratios of terms to bins that choose between its methods. */
#include "support/support.h"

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

DEVICE_TESTS(arrays_of_each_type, packed_fields)
