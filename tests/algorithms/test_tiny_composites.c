/* Joins, padding, repeats and small products, against NumPy's values and types. */
#include "support/support.h"

START_TEST(joins) {
    clv_array *a = COUNTING(CLV_I8, 2, 2);
    EXPECT(clv_concatenate(CLV_ARRAYS(a, COUNTING(CLV_U8, 2, 0), COUNTING(CLV_I8, 2, 1)), -1),
           CLV_I16, "(2, 3)", 0, 1, 0, 2, 3, 1);
    EXPECT(clv_stack(CLV_ARRAYS(a, clv_negative(clv_transpose(a))), 1), CLV_I8, "(2, 2, 2)", 0, 1,
           0, -2, 2, 3, -1, -3);
    EXPECT(clv_stack(CLV_ARRAYS(clv_sum(a), clv_num(ctx, 0.5)), 0), CLV_F64, "(2,)", 6, 0.5);
    EXPECT_ERROR(clv_concatenate(CLV_ARRAYS(a, COUNTING(CLV_I8, 2, 3)), 0), CLV_ERR_SHAPE,
                 "(2, 2) and (2, 3)");
    EXPECT_ERROR(clv_concatenate(CLV_ARRAYS(a, COUNTING(CLV_I8, 2)), 1), CLV_ERR_SHAPE,
                 "(2, 2) and (2,)");
    EXPECT_ERROR(clv_stack(CLV_ARRAYS(a, COUNTING(CLV_I8, 2, 3)), 0), CLV_ERR_SHAPE,
                 "(2, 2) and (2, 3)");
    EXPECT_ERROR(clv_stack(0, NULL, 0), CLV_ERR_ARGUMENT, "empty");
}
END_TEST

START_TEST(pads_with_a_constant) {
    clv_array *a = clv_reshape(ARRAY(CLV_I32, 1, 2, 3, 4), CLV_DIMS(2, 2));
    EXPECT(clv_pad(a, CLV_DIMS(1), CLV_PAD_CONSTANT), CLV_I32, "(4, 4)", 0, 0, 0, 0, 0, 1, 2, 0, 0,
           3, 4, 0, 0, 0, 0, 0);
    EXPECT(clv_pad_with(a, CLV_DIMS(0, 1, 2, 0), clv_num(ctx, 9)), CLV_I32, "(3, 4)", 9, 9, 1, 2, 9,
           9, 3, 4, 9, 9, 9, 9);
    EXPECT(clv_pad_with(COUNTING(CLV_I32, 0), CLV_DIMS(1, 2), clv_int(ctx, 7)), CLV_I32, "(3,)", 7,
           7, 7);
    EXPECT(clv_pad(a, CLV_DIMS(0), CLV_PAD_CONSTANT), CLV_I32, "(2, 2)", 1, 2, 3, 4);
    EXPECT_ERROR(clv_pad(a, CLV_DIMS(1, 2, 3), CLV_PAD_CONSTANT), CLV_ERR_SHAPE, "widths");
    EXPECT_ERROR(clv_pad(a, CLV_DIMS(-1), CLV_PAD_CONSTANT), CLV_ERR_ARGUMENT, "negative");
}
END_TEST

START_TEST(pads_with_its_own_elements) {
    clv_array *a = ARRAY(CLV_I32, 1, 2, 3);
    EXPECT(clv_pad(a, CLV_DIMS(1, 4), CLV_PAD_EDGE), CLV_I32, "(8,)", 1, 1, 2, 3, 3, 3, 3, 3);
    EXPECT(clv_pad(a, CLV_DIMS(4, 7), CLV_PAD_WRAP), CLV_I32, "(14,)", 3, 1, 2, 3, 1, 2, 3, 1, 2, 3,
           1, 2, 3, 1);
    EXPECT(clv_pad(a, CLV_DIMS(4, 7), CLV_PAD_REFLECT), CLV_I32, "(14,)", 1, 2, 3, 2, 1, 2, 3, 2, 1,
           2, 3, 2, 1, 2);
    EXPECT(clv_pad(a, CLV_DIMS(4, 7), CLV_PAD_SYMMETRIC), CLV_I32, "(14,)", 3, 3, 2, 1, 1, 2, 3, 3,
           2, 1, 1, 2, 3, 3);
    EXPECT(clv_pad(clv_expand_dims(a, 0), CLV_DIMS(1), CLV_PAD_REFLECT), CLV_I32, "(3, 5)", 2, 1, 2,
           3, 2, 2, 1, 2, 3, 2, 2, 1, 2, 3, 2);
    EXPECT_ERROR(clv_pad(COUNTING(CLV_I32, 0), CLV_DIMS(1), CLV_PAD_WRAP), CLV_ERR_SHAPE, "empty");
    EXPECT_ERROR(clv_assign(clv_pad(a, CLV_DIMS(1), CLV_PAD_EDGE), clv_int(ctx, 0)),
                 CLV_ERR_READ_ONLY, "expression");
}
END_TEST

START_TEST(repeats) {
    clv_array *a = COUNTING(CLV_I32, 2, 2);
    EXPECT(clv_tile(a, CLV_DIMS(2)), CLV_I32, "(2, 4)", 0, 1, 0, 1, 2, 3, 2, 3);
    EXPECT(clv_tile(a, CLV_DIMS(2, 1, 2)), CLV_I32, "(2, 2, 4)", 0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1,
           2, 3, 2, 3);
    EXPECT_EMPTY(clv_tile(a, CLV_DIMS(0, 2)), CLV_I32, "(0, 4)");
    EXPECT(clv_repeat(a, 0, 3), CLV_I32, "(6, 2)", 0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3);
    EXPECT(clv_repeat_each(clv_ravel(a), 0, ARRAY(CLV_U8, 2, 0, 3, 1)), CLV_I32, "(6,)", 0, 0, 2, 2,
           2, 3);
    EXPECT(clv_repeat_each(a, 1, clv_int(ctx, 2)), CLV_I32, "(2, 4)", 0, 0, 1, 1, 2, 2, 3, 3);
    EXPECT_EMPTY(clv_repeat_each(a, 1, ARRAY(CLV_I32, 0, 0)), CLV_I32, "(2, 0)");
    EXPECT_ERROR(clv_repeat_each(a, 1, ARRAY(CLV_I32, 1, -1)), CLV_ERR_ARGUMENT, "negative");
    EXPECT_ERROR(clv_repeat_each(a, 1, ARRAY(CLV_I32, 1, 1, 1)), CLV_ERR_SHAPE, "(3,)");
}
END_TEST

START_TEST(multiplies_matrices) {
    clv_array *a = COUNTING(CLV_F32, 2, 3);
    clv_array *v = COUNTING(CLV_F32, 3);
    EXPECT(clv_matmul(a, clv_transpose(a)), CLV_F32, "(2, 2)", 5, 14, 14, 50);
    EXPECT(clv_matmul(a, v), CLV_F32, "(2,)", 5, 14);
    EXPECT(clv_matmul(v, COUNTING(CLV_I32, 2, 3, 2)), CLV_F64, "(2, 2)", 10, 13, 28, 31);
    EXPECT(clv_matmul(v, v), CLV_F32, "()", 5);
    EXPECT(clv_matmul(COUNTING(CLV_I8, 2, 1, 1, 9), COUNTING(CLV_I8, 3, 9, 1)), CLV_I8,
           "(2, 3, 1, 1)", -52, 16, 84, 16, 45, 74);
    EXPECT(clv_matmul(COUNTING(CLV_BOOL, 2, 2), ARRAY(CLV_BOOL, 1, 0)), CLV_BOOL, "(2,)", 0, 1);
    EXPECT(clv_matmul(COUNTING(CLV_BOOL, 1, 0), COUNTING(CLV_BOOL, 0, 2)), CLV_BOOL, "(1, 2)", 0,
           0);
    EXPECT(clv_matmul(COUNTING(CLV_F16, 2, 1), COUNTING(CLV_F16, 1, 2)), CLV_F16, "(2, 2)", 0, 0, 0,
           1);
    EXPECT_ERROR(clv_matmul(a, a), CLV_ERR_SHAPE, "(2, 3) and (2, 3)");
    EXPECT_ERROR(clv_matmul(a, clv_num(ctx, 2)), CLV_ERR_SHAPE, "0-d");
    EXPECT_ERROR(clv_matmul(COUNTING(CLV_F32, 2, 1, 1), COUNTING(CLV_F32, 3, 1, 1)), CLV_ERR_SHAPE,
                 "(2, 1, 1) and (3, 1, 1)");
}
END_TEST

START_TEST(dots) {
    clv_array *z = ARRAY(CLV_C64, 1, 2, 3, -1);
    EXPECT(clv_dot(z, z), CLV_C64, "()", 5, -2);
    EXPECT(clv_dot(COUNTING(CLV_I32, 2, 3), COUNTING(CLV_I32, 2, 3, 2)), CLV_I32, "(2, 2, 2)", 10,
           13, 28, 31, 28, 40, 100, 112);
    EXPECT(clv_dot(COUNTING(CLV_F32, 2), clv_num(ctx, 2)), CLV_F64, "(2,)", 0, 2);
    EXPECT(clv_outer(COUNTING(CLV_I32, 2, 1), COUNTING(CLV_I32, 3)), CLV_I32, "(2, 3)", 0, 0, 0, 0,
           1, 2);
}
END_TEST

DEVICE_TESTS(joins, pads_with_a_constant, pads_with_its_own_elements, repeats, multiplies_matrices,
             dots)
