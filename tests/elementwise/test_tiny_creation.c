/* Creating, reading, writing and converting arrays. The expected values are NumPy's. */
#include "support/support.h"

#include <math.h>

START_TEST(fills_every_type) {
    for (clv_dtype dtype = CLV_BOOL; dtype <= CLV_F64; dtype++) {
        EXPECT(clv_zeros(ctx, dtype, CLV_DIMS(2)), dtype, "(2,)", 0, 0);
        EXPECT(clv_ones(ctx, dtype, CLV_DIMS(2)), dtype, "(2,)", 1, 1);
    }
    EXPECT(clv_ones(ctx, CLV_C64, 0, NULL), CLV_C64, "()", 1, 0);
    EXPECT_EMPTY(clv_zeros(ctx, CLV_F32, CLV_DIMS(3, 0)), CLV_F32, "(3, 0)");
    EXPECT(clv_full(ctx, CLV_C128, CLV_DIMS(2), clv_complex(ctx, 1, -2)), CLV_C128, "(2,)", 1, -2,
           1, -2);
    EXPECT(clv_full(ctx, CLV_I16, CLV_DIMS(2, 2), ARRAY(CLV_F32, 1.5, -2.5)), CLV_I16, "(2, 2)", 1,
           -2, 1, -2);
    EXPECT(clv_full_like(COUNTING(CLV_U8, 3), clv_int(ctx, 7)), CLV_U8, "(3,)", 7, 7, 7);
    EXPECT(clv_ones_like(clv_num(ctx, 3)), CLV_F64, "()", 1);
    EXPECT_ERROR(clv_full(ctx, CLV_U8, CLV_DIMS(2), clv_int(ctx, 256)), CLV_ERR_TYPE, "256");
    ck_assert(clv_is_stored(clv_empty_like(clv_negative(COUNTING(CLV_I8, 2)))));
}
END_TEST

START_TEST(ranges) {
    EXPECT(clv_arange(ctx, CLV_F64, 1, 1.3, 0.1), CLV_F64, "(4,)", 1, 1.1, 1.2000000000000002,
           1.3000000000000003);
    EXPECT(clv_arange(ctx, CLV_F32, -0.7, 1, 0.3), CLV_F32, "(6,)", -0.699999988079071,
           -0.4000000059604645, -0.10000002384185791, 0.19999998807907104, 0.4999999403953552,
           0.7999998927116394);
    EXPECT(clv_arange(ctx, CLV_F16, 0.1, 1, 0.3), CLV_F16, "(3,)", 0.0999755859375, 0.39990234375,
           0.69970703125);
    EXPECT(clv_arange(ctx, CLV_C64, 0, 2, 1), CLV_C64, "(2,)", 0, 0, 1, 0);
    EXPECT(clv_arange(ctx, CLV_I32, -3, 3, 1.5), CLV_I32, "(4,)", -3, -1, 1, 3);
    EXPECT(clv_arange(ctx, CLV_F64, 1, 2, INFINITY), CLV_F64, "(1,)", 1);
    EXPECT_EMPTY(clv_arange(ctx, CLV_F64, 2, 1, 1), CLV_F64, "(0,)");
    EXPECT(clv_arange_int(ctx, CLV_I64, 7, -3, -3), CLV_I64, "(4,)", 7, 4, 1, -2);
    EXPECT(clv_arange_int(ctx, CLV_U8, 5, 0, -2), CLV_U8, "(3,)", 5, 3, 1);
    EXPECT_ERROR(clv_arange(ctx, CLV_F64, 0, 1, 0), CLV_ERR_ARGUMENT, "steps of 0");
    EXPECT_ERROR(clv_arange_int(ctx, CLV_I64, 0, 1, 0), CLV_ERR_ARGUMENT, "step");
    int64_t huge[2];
    EXPECT_OK(clv_read(clv_arange_int(ctx, CLV_I64, INT64_MAX - 3, INT64_MAX, 2), CLV_I64, huge,
                       sizeof huge));
    ck_assert(huge[0] == INT64_MAX - 3 && huge[1] == INT64_MAX - 1);
}
END_TEST

START_TEST(spaces_evenly) {
    EXPECT(clv_linspace(ctx, CLV_F64, 0.1, 0.9, 4, true), CLV_F64, "(4,)", 0.1, 0.3666666666666667,
           0.6333333333333333, 0.9);
    EXPECT(clv_linspace(ctx, CLV_F32, 0, 1, 3, false), CLV_F32, "(3,)", 0, 0.3333333432674408,
           0.6666666865348816);
    EXPECT(clv_linspace(ctx, CLV_I32, -2, 1, 5, true), CLV_I32, "(5,)", -2, -2, -1, 0, 1);
    EXPECT(clv_linspace(ctx, CLV_F64, 2, 3, 1, true), CLV_F64, "(1,)", 2);
    EXPECT(clv_linspace(ctx, CLV_F64, 2, 2, 3, true), CLV_F64, "(3,)", 2, 2, 2);
    EXPECT_EMPTY(clv_linspace(ctx, CLV_F64, 2, 3, 0, true), CLV_F64, "(0,)");
}
END_TEST

START_TEST(eyes) {
    EXPECT(clv_eye(ctx, CLV_F32, 2, 3, 1), CLV_F32, "(2, 3)", 0, 1, 0, 0, 0, 1);
    EXPECT(clv_eye(ctx, CLV_BOOL, 3, 2, -1), CLV_BOOL, "(3, 2)", 0, 0, 1, 0, 0, 1);
    EXPECT(clv_eye(ctx, CLV_F32, 2, 2, INT64_MIN), CLV_F32, "(2, 2)", 0, 0, 0, 0);
}
END_TEST

START_TEST(host_scalars_stay_on_the_host) {
    int64_t launches = clv_counter(ctx, "launches");
    int64_t fetched = clv_counter(ctx, "bytes_to_host");
    clv_array *sum = clv_add(clv_int(ctx, 2), clv_num(ctx, 0.5));
    ck_assert(clv_is_host_scalar(sum) && !clv_is_stored(sum));
    EXPECT(sum, CLV_F64, "()", 2.5);
    EXPECT(clv_bool(ctx, true), CLV_BOOL, "()", 1);
    uint64_t greatest = 0;
    EXPECT_OK(clv_read(clv_uint(ctx, UINT64_MAX), CLV_U64, &greatest, sizeof greatest));
    ck_assert(greatest == UINT64_MAX);
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    ck_assert_int_eq(clv_counter(ctx, "bytes_to_host"), fetched);
}
END_TEST

START_TEST(reads_convert) {
    clv_array *a = ARRAY(CLV_F32, 1.5, -300, NAN);
    int8_t narrow[3];
    EXPECT_OK(clv_read(clv_flip(a, CLV_ALL_AXES), CLV_I8, narrow, sizeof narrow));
    ck_assert(narrow[0] == 0 && narrow[1] == -128 && narrow[2] == 1);
    double item = 0;
    EXPECT_OK(clv_item(clv_at(a, 0, 1), &item));
    ck_assert(item == -300);
    EXPECT_ERROR(clv_read(a, CLV_I16, narrow, sizeof narrow), CLV_ERR_ARGUMENT, "3 bytes");
    EXPECT_ERROR(clv_read(a, CLV_RECORD, narrow, sizeof narrow), CLV_ERR_TYPE, "float32");
    EXPECT_ERROR(clv_item(a, &item), CLV_ERR_SHAPE, "(3,)");
    EXPECT_ERROR(clv_item(ARRAY(CLV_C64, 1, 2), &item), CLV_ERR_TYPE, "imaginary");
}
END_TEST

START_TEST(halves_have_the_standard_bits) {
    const uint16_t bits[] = {0x0001, 0x03FF, 0x0400, 0x3C00, 0xC100, 0x7BFF, 0xFC00};
    clv_array *halves = clv_from_host(ctx, CLV_F16, CLV_DIMS(7), bits);
    EXPECT(halves, CLV_F16, "(7,)", 0x1p-24, 0x3FFp-24, 0x1p-14, 1, -2.5, 65504, -INFINITY);
    EXPECT(clv_reinterpret(ARRAY(CLV_F16, 0x1p-24, 0x1p-14, -2.5, 65504, -INFINITY), CLV_U16),
           CLV_U16, "(5,)", 0x0001, 0x0400, 0xC100, 0x7BFF, 0xFC00);
}
END_TEST

START_TEST(writes_convert) {
    clv_array *a = COUNTING(CLV_I32, 2, 3);
    const int32_t row[] = {7, 8, 9};
    const double column[] = {-1.9, 1e30};
    EXPECT_OK(clv_write(clv_at(a, 0, 1), CLV_I32, row, sizeof row));
    EXPECT_OK(clv_write(clv_at(a, 1, 0), CLV_F64, column, sizeof column));
    EXPECT_OK(clv_write(clv_at(clv_at(a, 0, 0), 0, 2), CLV_F64, &(double){5.5}, sizeof(double)));
    EXPECT(a, CLV_I32, "(2, 3)", -1, 1, 5, INT32_MAX, 8, 9);
    EXPECT_ERROR(clv_write(clv_negative(clv_at(a, 0, 0)), CLV_I32, row, sizeof row),
                 CLV_ERR_READ_ONLY, "expression");
    EXPECT_ERROR(clv_write(clv_at(clv_ravel(a), 0, 0), CLV_C128, column, sizeof column),
                 CLV_ERR_TYPE, "imaginary");
    clv_array *doubled = clv_add(a, a);
    EXPECT_OK(clv_write(clv_at(a, 0, 1), CLV_I32, row, sizeof row));
    EXPECT_ERROR(clv_copy(doubled), CLV_ERR_STALE, "clv_copy");
}
END_TEST

START_TEST(copies_are_independent) {
    clv_array *a = COUNTING(CLV_F32, 2, 2);
    clv_array *copy = clv_copy(clv_transpose(a));
    EXPECT_OK(clv_assign(a, clv_int(ctx, 9)));
    EXPECT(copy, CLV_F32, "(2, 2)", 0, 2, 1, 3);
    ck_assert(!clv_is_stored(clv_astype(a, CLV_F32)));
    EXPECT(clv_astype(copy, CLV_BOOL), CLV_BOOL, "(2, 2)", 0, 1, 1, 1);
}
END_TEST

START_TEST(answers_queries) {
    clv_array *a = COUNTING(CLV_I16, 2, 3);
    ck_assert(clv_rank(a) == 2 && clv_shape(a)[0] == 2 && clv_dim(a, -1) == 3 && clv_size(a) == 6);
    ck_assert(clv_item_size(a) == 2 && clv_context_of(a) == ctx && clv_field_count(a) == 0);
    ck_assert_str_eq(clv_dtype_name(clv_dtype_of(a)), "int16");
    ck_assert(clv_dtype_size(CLV_C128) == 16 && clv_dtype_size(CLV_RECORD) == 0);
}
END_TEST

DEVICE_TESTS(fills_every_type, ranges, spaces_evenly, eyes, host_scalars_stay_on_the_host,
             reads_convert, halves_have_the_standard_bits, writes_convert, copies_are_independent,
             answers_queries)
