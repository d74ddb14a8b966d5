/* Each kind of view, as a source and as a destination. The expected values are NumPy's. */
#include "support/support.h"

#define INDICES(...) ARRAY(CLV_I64, __VA_ARGS__)
#define INDEX(a, ...)                                                            \
    clv_index(a, sizeof((clv_subscript[]){__VA_ARGS__}) / sizeof(clv_subscript), \
              (clv_subscript[]){__VA_ARGS__})

START_TEST(slices) {
    clv_array *a = COUNTING(CLV_I32, 7);
    EXPECT(clv_slice(a, 0, 1, -1, 2), CLV_I32, "(3,)", 1, 3, 5);
    EXPECT(clv_slice(a, 0, CLV_NONE, CLV_NONE, -3), CLV_I32, "(3,)", 6, 3, 0);
    EXPECT(clv_slice(a, 0, 100, -100, -2), CLV_I32, "(4,)", 6, 4, 2, 0);
    EXPECT(clv_slice(a, 0, -100, 2, CLV_NONE), CLV_I32, "(2,)", 0, 1);
    EXPECT_EMPTY(clv_slice(a, 0, 5, 2, 1), CLV_I32, "(0,)");
    EXPECT(clv_slice(a, 0, 3, INT64_MAX, INT64_MAX), CLV_I32, "(1,)", 3);
    EXPECT(clv_at(a, 0, -2), CLV_I32, "()", 5);
    EXPECT_ERROR(clv_slice(a, 0, 0, 1, 0), CLV_ERR_ARGUMENT, "step");
    EXPECT_ERROR(clv_at(a, 0, 7), CLV_ERR_INDEX, "index 7 is out of bounds for axis 0 of length 7");
}
END_TEST

START_TEST(rearranges_axes) {
    clv_array *a = COUNTING(CLV_I32, 2, 1, 3, 2);
    EXPECT(clv_transpose(a), CLV_I32, "(2, 3, 1, 2)", 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11);
    EXPECT(clv_permute(a, CLV_DIMS(-1, 0, 2, 1)), CLV_I32, "(2, 2, 3, 1)", 0, 2, 4, 6, 8, 10, 1, 3,
           5, 7, 9, 11);
    EXPECT(clv_swapaxes(a, 0, -2), CLV_I32, "(3, 1, 2, 2)", 0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11);
    EXPECT(clv_moveaxis(a, 0, 2), CLV_I32, "(1, 3, 2, 2)", 0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11);
    EXPECT(clv_moveaxis(a, -1, 0), CLV_I32, "(2, 2, 1, 3)", 0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11);
    EXPECT(clv_expand_dims(clv_squeeze(a, CLV_ALL_AXES), -1), CLV_I32, "(2, 3, 2, 1)", 0, 1, 2, 3,
           4, 5, 6, 7, 8, 9, 10, 11);
    EXPECT(clv_flip(a, CLV_DIMS(0, 2)), CLV_I32, "(2, 1, 3, 2)", 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0,
           1);
    EXPECT(clv_roll(a, 2, -4), CLV_I32, "(2, 1, 3, 2)", 2, 3, 4, 5, 0, 1, 8, 9, 10, 11, 6, 7);
    EXPECT(clv_diagonal(a, 1, 0, 2), CLV_I32, "(1, 2, 2)", 2, 10, 3, 11);
    EXPECT(clv_reshape(clv_transpose(a), CLV_DIMS(-1, 4)), CLV_I32, "(3, 4)", 0, 6, 2, 8, 4, 10, 1,
           7, 3, 9, 5, 11);
    EXPECT_ERROR(clv_squeeze(a, CLV_DIMS(0)), CLV_ERR_SHAPE, "not 1");
    EXPECT_ERROR(clv_permute(a, CLV_DIMS(0, 1, 2, 2)), CLV_ERR_SHAPE, "twice");
    EXPECT_ERROR(clv_reshape(a, CLV_DIMS(5, -1)), CLV_ERR_SHAPE,
                 "(2, 1, 3, 2) can't be reshaped to (5, -1)");
    EXPECT_ERROR(clv_reshape(clv_slice(a, 0, 0, 0, 1), CLV_DIMS(0, -1)), CLV_ERR_SHAPE, "reshaped");
}
END_TEST

START_TEST(repeats_elements) {
    clv_array *a = COUNTING(CLV_I32, 4);
    EXPECT(clv_broadcast_to(a, CLV_DIMS(2, 4)), CLV_I32, "(2, 4)", 0, 1, 2, 3, 0, 1, 2, 3);
    EXPECT(clv_sliding_window(clv_negative(a), 0, 3), CLV_I32, "(2, 3)", 0, -1, -2, -1, -2, -3);
    EXPECT_EMPTY(clv_sliding_window(a, 0, 0), CLV_I32, "(5, 0)");
    EXPECT_ERROR(clv_broadcast_to(a, CLV_DIMS(4, 1)), CLV_ERR_SHAPE,
                 "(4,) does not broadcast to (4, 1)");
    EXPECT_ERROR(clv_sliding_window(a, 0, 5), CLV_ERR_SHAPE, "window of 5");
}
END_TEST

START_TEST(complex_parts_are_views) {
    clv_array *z = ARRAY(CLV_C64, 1, 2, 3, 4);
    EXPECT_OK(clv_assign(clv_imag(clv_flip(z, CLV_ALL_AXES)), clv_real(z)));
    EXPECT(z, CLV_C64, "(2,)", 1, 3, 3, 1);
    EXPECT(clv_imag(clv_negative(z)), CLV_F32, "(2,)", -3, -1);
    EXPECT(clv_imag(COUNTING(CLV_I8, 2)), CLV_I8, "(2,)", 0, 0);
}
END_TEST

START_TEST(reinterprets) {
    clv_array *a = COUNTING(CLV_U16, 2, 4);
    EXPECT(clv_reinterpret(a, CLV_U32), CLV_U32, "(2, 2)", 65536, 196610, 327684, 458758);
    EXPECT(clv_reinterpret(clv_slice(a, 1, 1, 3, 1), CLV_U32), CLV_U32, "(2, 1)", 131073, 393221);
    EXPECT(clv_reinterpret(clv_at(a, 1, 1), CLV_U8), CLV_U8, "(4,)", 1, 0, 5, 0);
    EXPECT(clv_reinterpret(clv_negative(clv_at(a, 0, 0)), CLV_I16), CLV_I16, "(4,)", 0, -1, -2, -3);
    EXPECT(clv_reinterpret(clv_negative(clv_at(a, 0, 0)), CLV_I32), CLV_I32, "(2,)", -65536,
           -131074);
    EXPECT_ERROR(clv_reinterpret(clv_transpose(a), CLV_U32), CLV_ERR_SHAPE, "contiguous");
    EXPECT_ERROR(clv_reinterpret(a, CLV_C128), CLV_ERR_SHAPE, "whole number");
    clv_array *bits = clv_zeros(ctx, CLV_U32, CLV_DIMS(1));
    EXPECT_OK(clv_assign(clv_reinterpret(bits, CLV_F32), clv_num(ctx, 1)));
    EXPECT(bits, CLV_U32, "(1,)", 0x3F800000);
}
END_TEST

START_TEST(takes) {
    clv_array *a = COUNTING(CLV_I32, 2, 3);
    EXPECT(clv_take(a, 1, clv_reshape(ARRAY(CLV_I8, 2, -3, 1, 1), CLV_DIMS(2, 2))), CLV_I32,
           "(2, 2, 2)", 2, 0, 1, 1, 5, 3, 4, 4);
    EXPECT(clv_take(a, 0, clv_int(ctx, -1)), CLV_I32, "(3,)", 3, 4, 5);
    EXPECT(clv_take_mode(a, 1, INDICES(-4, 7), CLV_INDEX_WRAP), CLV_I32, "(2, 2)", 2, 1, 5, 4);
    EXPECT(clv_take_mode(a, 1, INDICES(-1, 7), CLV_INDEX_CLIP), CLV_I32, "(2, 2)", 0, 2, 3, 5);
    EXPECT(clv_take_along_axis(a, 1, clv_reshape(INDICES(2, 0), CLV_DIMS(2, 1))), CLV_I32, "(2, 1)",
           2, 3);
    EXPECT_ERROR(clv_take(a, 1, INDICES(0, 3)), CLV_ERR_INDEX, "3");
    EXPECT_ERROR(clv_take(a, 1, ARRAY(CLV_F32, 0)), CLV_ERR_TYPE, "float32");
    EXPECT_ERROR(clv_take_mode(clv_slice(a, 0, 0, 0, 1), 0, INDICES(0), CLV_INDEX_WRAP),
                 CLV_ERR_INDEX, "length 0");
    EXPECT_ERROR(clv_take_along_axis(a, 1, INDICES(0)), CLV_ERR_SHAPE, "(1,)");
}
END_TEST

START_TEST(masks) {
    clv_array *a = COUNTING(CLV_I32, 2, 3);
    clv_array *odd = clv_astype(clv_remainder(a, clv_int(ctx, 2)), CLV_BOOL);
    EXPECT(clv_nonzero(odd), CLV_I64, "(2, 3)", 0, 1, 1, 1, 0, 2);
    EXPECT_EMPTY(clv_nonzero(clv_less(a, clv_int(ctx, 0))), CLV_I64, "(2, 0)");
    EXPECT(clv_mask(a, ARRAY(CLV_BOOL, 0, 1)), CLV_I32, "(1, 3)", 3, 4, 5);
    EXPECT(clv_mask(a, clv_bool(ctx, true)), CLV_I32, "(1, 2, 3)", 0, 1, 2, 3, 4, 5);
    EXPECT_EMPTY(clv_mask(a, clv_bool(ctx, false)), CLV_I32, "(0, 2, 3)");
    EXPECT_OK(clv_assign(clv_mask(a, odd), ARRAY(CLV_I32, 10, 30, 50)));
    EXPECT(a, CLV_I32, "(2, 3)", 0, 10, 2, 30, 4, 50);
    EXPECT_ERROR(clv_mask(a, ARRAY(CLV_BOOL, 0, 1, 1)), CLV_ERR_SHAPE,
                 "(3,) does not fit shape (2, 3)");
    EXPECT_ERROR(clv_mask(a, INDICES(0, 1)), CLV_ERR_TYPE, "bool");
}
END_TEST

START_TEST(subscripts) {
    clv_array *a = COUNTING(CLV_I32, 2, 3, 4);
    clv_subscript all = CLV_SUB_ALL;
    clv_subscript rest = CLV_SUB_ELLIPSIS;
    clv_subscript none = CLV_SUB_NEW_AXIS;
    clv_subscript one = CLV_SUB_AT(1);
    clv_subscript pair = CLV_SUB_ARRAY(INDICES(1, 0));
    clv_subscript ends = CLV_SUB_ARRAY(ARRAY(CLV_BOOL, 1, 0, 1));
    clv_subscript grid = CLV_SUB_ARRAY(clv_less(COUNTING(CLV_I32, 3, 4), clv_int(ctx, 2)));
    EXPECT(INDEX(a, one, none, rest, CLV_SUB_SLICE(CLV_NONE, 0, -2)), CLV_I32, "(1, 3, 2)", 15, 13,
           19, 17, 23, 21);
    EXPECT(INDEX(a, all, pair, pair), CLV_I32, "(2, 2)", 5, 0, 17, 12);
    EXPECT(INDEX(a, pair, all, pair), CLV_I32, "(2, 3)", 13, 17, 21, 0, 4, 8);
    EXPECT(INDEX(a, one, all, pair), CLV_I32, "(2, 3)", 13, 17, 21, 12, 16, 20);
    EXPECT(INDEX(a, none, one, pair), CLV_I32, "(1, 2, 4)", 16, 17, 18, 19, 12, 13, 14, 15);
    EXPECT(INDEX(a, none, all, one, rest, pair), CLV_I32, "(2, 1, 2)", 5, 17, 4, 16);
    EXPECT(INDEX(a, all, ends, pair), CLV_I32, "(2, 2)", 1, 8, 13, 20);
    EXPECT(INDEX(a, rest, grid), CLV_I32, "(2, 2)", 0, 1, 12, 13);
    EXPECT(INDEX(a, CLV_SUB_ARRAY(clv_int(ctx, -1)), one), CLV_I32, "(4,)", 16, 17, 18, 19);
    EXPECT_ERROR(INDEX(a, one, one, grid), CLV_ERR_SHAPE, "too many indices");
    EXPECT_ERROR(INDEX(a, rest, rest), CLV_ERR_ARGUMENT, "one ellipsis");
    EXPECT_ERROR(INDEX(a, pair, CLV_SUB_ARRAY(INDICES(0, 1, 2))), CLV_ERR_SHAPE, "(2,) and (3,)");
}
END_TEST

START_TEST(indices_are_captured) {
    clv_array *indices = INDICES(2, 0);
    clv_array *view = clv_take(ARRAY(CLV_I32, 10, 20, 30), 0, indices);
    EXPECT_OK(clv_assign(indices, clv_int(ctx, 1)));
    EXPECT(view, CLV_I32, "(2,)", 30, 10);
}
END_TEST

START_TEST(gathered_diagonal_is_one_launch) {
    clv_array *a = clv_zeros(ctx, CLV_F32, CLV_DIMS(64, 64));
    clv_array *to = clv_take(clv_diagonal(a, 0, 0, 1), 0, INDICES(0, 2, 3, 15));
    clv_array *from = clv_take(COUNTING(CLV_F32, 32), 0, INDICES(1, 5, 7, 9));
    int64_t launches = clv_counter(ctx, "launches");
    int64_t traffic = clv_counter(ctx, "bytes_to_host") + clv_counter(ctx, "bytes_to_device");
    EXPECT_OK(clv_assign(to, from));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
    ck_assert_int_eq(clv_counter(ctx, "bytes_to_host") + clv_counter(ctx, "bytes_to_device"),
                     traffic);
    float elements[64][64];
    EXPECT_OK(clv_read(a, CLV_F32, elements, sizeof elements));
    const float diagonal[64] = {[0] = 1, [2] = 5, [3] = 7, [15] = 9};
    for (int row = 0; row < 64; row++)
        for (int column = 0; column < 64; column++)
            ck_assert(elements[row][column] == (row == column ? diagonal[row] : 0));
}
END_TEST

DEVICE_TESTS(slices, rearranges_axes, repeats_elements, complex_parts_are_views, reinterprets,
             takes, masks, subscripts, indices_are_captured, gathered_diagonal_is_one_launch)
