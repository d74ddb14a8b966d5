/* clv_print. The expected text of each numeric array is what NumPy 2.4 prints for it. */
#include "support/support.h"

#include <math.h>

static const char *printed(clv_array *a) {
    static char text[2000];
    FILE *stream = fmemopen(text, sizeof text, "w");
    EXPECT_OK(clv_print(a, stream));
    fclose(stream);
    return text;
}

#define EXPECT_PRINTS(a, text) ck_assert_str_eq(printed(a), text "\n")

START_TEST(aligns_integers_and_bools) {
    EXPECT_PRINTS(ARRAY(CLV_I8, -128, 5), "[-128    5]");
    EXPECT_PRINTS(clv_uint(ctx, UINT64_MAX), "18446744073709551615");
    EXPECT_PRINTS(ARRAY(CLV_BOOL, 1, 0), "[ True False]");
    EXPECT_PRINTS(COUNTING(CLV_I32, 2, 2, 3),
                  "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]");
    EXPECT_PRINTS(COUNTING(CLV_F32, 3, 0), "[]");
}
END_TEST

START_TEST(gives_floats_the_digits_they_need) {
    EXPECT_PRINTS(ARRAY(CLV_F32, 0.1, -2, 30.25), "[ 0.1  -2.   30.25]");
    EXPECT_PRINTS(ARRAY(CLV_F64, 1. / 3, NAN, -INFINITY), "[0.33333333        nan       -inf]");
    EXPECT_PRINTS(ARRAY(CLV_F64, 1e-5, 1.25, -1e100), "[ 1.00e-005  1.25e+000 -1.00e+100]");
    EXPECT_PRINTS(ARRAY(CLV_F16, 0.5, -0.0, 1.125), "[ 0.5   -0.     1.125]");
    EXPECT_PRINTS(ARRAY(CLV_C64, 1, 2.5, -3, -4), "[ 1.+2.5j -3.-4.j ]");
}
END_TEST

START_TEST(prints_lone_numbers_in_full) {
    EXPECT_PRINTS(clv_num(ctx, 0), "0.0");
    EXPECT_PRINTS(clv_num(ctx, 0.1 + 0.2), "0.30000000000000004");
    EXPECT_PRINTS(clv_num(ctx, 1e16), "1e+16");
    EXPECT_PRINTS(clv_at(ARRAY(CLV_F32, 0.1), 0, 0), "0.1");
    EXPECT_PRINTS(clv_complex(ctx, 1, -2.5), "(1-2.5j)");
    EXPECT_PRINTS(clv_bool(ctx, true), "True");
}
END_TEST

START_TEST(wraps_long_rows) {
    EXPECT_PRINTS(
        COUNTING(CLV_I32, 26),
        "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]");
}
END_TEST

START_TEST(abridges_and_fetches_only_what_it_shows) {
    clv_array *a = clv_transpose(COUNTING(CLV_I32, 40, 30));
    int64_t fetched = clv_counter(ctx, "bytes_to_host");
    EXPECT_PRINTS(a, "[[   0   30   60 ... 1110 1140 1170]\n"
                     " [   1   31   61 ... 1111 1141 1171]\n"
                     " [   2   32   62 ... 1112 1142 1172]\n"
                     " ...\n"
                     " [  27   57   87 ... 1137 1167 1197]\n"
                     " [  28   58   88 ... 1138 1168 1198]\n"
                     " [  29   59   89 ... 1139 1169 1199]]");
    ck_assert_int_eq(clv_counter(ctx, "bytes_to_host") - fetched, 36 * 4);
    clv_array *vast = clv_broadcast_to(ARRAY(CLV_I32, 7), CLV_DIMS((int64_t)1 << 40));
    EXPECT_PRINTS(clv_negative(vast), "[-7 -7 -7 ... -7 -7 -7]");
}
END_TEST

START_TEST(names_fields_and_parts) {
    clv_array *a = clv_ones(ctx, CLV_F64, CLV_DIMS(2, 3)), *b = clv_num(ctx, 0);
    EXPECT_PRINTS(clv_components(CLV_ARGS(a, b)), "a: [[1. 1. 1.]\n    [1. 1. 1.]]\nb: 0.0");
    clv_array *x = ARRAY(CLV_F32, 0.5, 1), *id = ARRAY(CLV_U8, 3, 4),
              *pos = clv_columns(CLV_ARGS(x));
    clv_array *records = clv_columns(CLV_ARGS(pos, id));
    EXPECT_PRINTS(records, "pos.x: [0.5 1. ]\nid: [3 4]");
    EXPECT_PRINTS(clv_at(clv_to_structs(records), 0, 1), "pos.x: 1.0\nid: 4");
}
END_TEST

START_TEST(reports_failures) {
    clv_array *a = ARRAY(CLV_I32, 1), *b = clv_negative(a), *record = clv_columns(CLV_ARGS(a, b));
    EXPECT_OK(clv_assign(a, clv_int(ctx, 2)));
    FILE *stream = tmpfile();
    EXPECT_ERROR(clv_print(record, stream), CLV_ERR_STALE, "clv_copy");
    ck_assert_int_eq(ftell(stream), 0);
    fclose(stream);
    EXPECT_ERROR(clv_print(a, NULL), CLV_ERR_ARGUMENT, "stream");
    stream = fopen("/dev/null", "r");
    EXPECT_ERROR(clv_print(a, stream), CLV_ERR_FILE, "can't print");
    fclose(stream);
}
END_TEST

DEVICE_TESTS(aligns_integers_and_bools, gives_floats_the_digits_they_need,
             prints_lone_numbers_in_full, wraps_long_rows, abridges_and_fetches_only_what_it_shows,
             names_fields_and_parts, reports_failures)
