/* einsum and its relatives, on answers that NumPy gives. */
#include "support/formulas.h"

#define A "a = array([[0, 1, 2], [3, 4, 5]]); "
#define B "b = array([[0, 1], [2, 3], [4, 5]]); "

START_TEST(subscripts_have_numpys_meaning) {
    GIVES(A B "einsum(' i j , j k -> k i ', a, b)", "int64 [[10, 28], [13, 40]]");
    GIVES(A B "einsum('ij,jZ', a, b, optimize='greedy')", "int64 [[10, 28], [13, 40]]");
    GIVES(A B "einsum(a, [..., 1], b, [1, 0], [0, ...])", "int64 [[10, 28], [13, 40]]");
    GIVES(B "einsum('i...,...->...i', b, [[1], [2]])[1]", "int64 [[0, 4, 8], [2, 6, 10]]");
    GIVES(A B "einsum('ij,kl', a[:1], b[:1]).shape", "int64 [1, 3, 1, 2]");
    GIVES(A "einsum('ij,kj->', a, [[2]])", "int64 30");
    GIVES("einsum('ii', arange(9).reshape(3, 3))", "int64 12");
    GIVES("m = zeros((2, 2), float16); einsum('ii->i', m)[...] = 1; m",
          "float16 [[1.0, 0.0], [0.0, 1.0]]");
}
END_TEST

START_TEST(types_are_numpys) {
    GIVES("einsum('i->', array([100, 100], int8))", "int8 -56");
    GIVES("einsum('i->', array([100, 100], int8), dtype=int16)", "int16 200");
    GIVES("einsum('i,', ones(1, float32), 2.0)", "float64 [2.0]");
    GIVES("einsum('i,i', [True, False], [False, True])", "bool False");
    GIVES("einsum('i,i', zeros(0, bool), zeros(0, bool))", "bool False");
    GIVES("einsum('i,i', array([256, 1, 256], float16), array([256, 1, -256], float16))",
          "float16 1.0");
}
END_TEST

START_TEST(bad_subscripts_are_explained) {
    REFUSES(A "einsum('ij,jk', a, a)", CLV_ERR_SHAPE, "'j' has length 2 in operand 1, and 3");
    REFUSES(A "einsum('ii', a[:1])", CLV_ERR_SHAPE, "'i' has length 3");
    REFUSES(A B "einsum('...,...', a, b)", CLV_ERR_SHAPE, "don't broadcast");
    REFUSES(A "einsum('i', a)", CLV_ERR_SHAPE, "(2, 3), but 1 subscript");
    REFUSES(A "einsum('i...->i', a)", CLV_ERR_SHAPE, "needs a '...'");
    REFUSES(A "einsum('ij,jk', a)", CLV_ERR_ARGUMENT, "for 2 operands, not 1");
    REFUSES(A "einsum('ij->k', a)", CLV_ERR_ARGUMENT, "no operand has");
    REFUSES(A "einsum('ij->ii', a)", CLV_ERR_ARGUMENT, "twice");
    REFUSES(A "einsum('ij->i->j', a)", CLV_ERR_ARGUMENT, "one output");
    REFUSES(A "einsum('i..', a)", CLV_ERR_ARGUMENT, "at \"..\"");
    REFUSES(A "einsum('...i...', a)", CLV_ERR_ARGUMENT, "at most one");
    REFUSES(A "einsum(a, [0, 52])", CLV_ERR_ARGUMENT, "0 to 51");
    REFUSES("einsum('i')", CLV_ERR_ARGUMENT, "at least one array");
    REFUSES("u = ones((1,) * 9); einsum('abcdefghi,jklmnopqr', u, u)", CLV_ERR_LIMIT, "16 axes");
    REFUSES("einsum('i', columns(x=[1]))", CLV_ERR_TYPE, "record");
    EXPECT_ERROR(clv_einsum(NULL, CLV_ARRAYS(ARRAY(CLV_F32, 1))), CLV_ERR_ARGUMENT, "subscripts");
}
END_TEST

START_TEST(many_operands) {
    GIVES("m = array([[1, 1], [1, 0]])\n"
          "einsum('ab,jk,cd,ef,bc,gh,de,ij,fg,hi', m, m, m, m, m, m, m, m, m, m)",
          "int64 [[89, 55], [55, 34]]");
}
END_TEST

START_TEST(tensor_products) {
    clv_array *a = COUNTING(CLV_I32, 2, 3), *b = COUNTING(CLV_I32, 3, 2);
    const int64_t first[] = {0}, last[] = {-1}, twice[] = {0, -2};
    EXPECT(clv_tensordot(a, b, 1, NULL, NULL), CLV_I32, "(2, 2)", 10, 13, 28, 40);
    EXPECT(clv_tensordot(a, b, 1, first, last), CLV_I32, "(3, 3)", 3, 9, 15, 4, 14, 24, 5, 19, 33);
    EXPECT(clv_inner(a, a), CLV_I32, "(2, 2)", 5, 14, 14, 50);
    EXPECT(clv_vecdot(a, ARRAY(CLV_I32, 1, 2), 0), CLV_I32, "(3,)", 6, 9, 12);
    EXPECT(clv_vdot(a, clv_transpose(a)), CLV_I32, "()", 50);
    EXPECT(clv_kron(ARRAY(CLV_I32, 1, 10), b), CLV_I32, "(3, 4)", 0, 1, 0, 10, 2, 3, 20, 30, 4, 5,
           40, 50);
    EXPECT_ERROR(clv_tensordot(a, b, 2, NULL, NULL), CLV_ERR_SHAPE, "differ in length");
    EXPECT_ERROR(clv_tensordot(a, b, 3, NULL, NULL), CLV_ERR_SHAPE, "3 axes");
    EXPECT_ERROR(clv_tensordot(a, b, 2, twice, twice), CLV_ERR_SHAPE, "twice");
    EXPECT_ERROR(clv_tensordot(a, b, 1, first, NULL), CLV_ERR_ARGUMENT, "NULL");
    EXPECT_ERROR(clv_vecdot(a, ARRAY(CLV_I32, 1), -1), CLV_ERR_SHAPE, "differ in length");
}
END_TEST

START_TEST(only_some_conjugate) {
    clv_array *z = ARRAY(CLV_C64, 1, 2), *w = ARRAY(CLV_C64, 3, 4);
    EXPECT(clv_inner(z, w), CLV_C64, "()", -5, 10);
    EXPECT(clv_vdot(z, w), CLV_C64, "()", 11, -2);
    EXPECT(clv_vecdot(z, w, 0), CLV_C64, "()", 11, -2);
    EXPECT(clv_convolve(z, w, CLV_CONVOLVE_FULL), CLV_C64, "(1,)", -5, 10);
    EXPECT(clv_correlate(z, w, CLV_CONVOLVE_FULL), CLV_C64, "(1,)", 11, 2);
}
END_TEST

START_TEST(cross_products) {
    GIVES("cross([1, 2, 3], [4, 5, 6])", "int64 [-3, 6, -3]");
    GIVES("cross([1, 2], [4, 5, 6])", "int64 [12, -6, -3]");
    GIVES("cross([1, 2], [4, 5])", "int64 -3");
    GIVES("cross(components(x=1, y=2, z=3), [4, 5, 6]).y", "int64 6");
    REFUSES("cross([1, 2, 3, 4], [4, 5, 6])", CLV_ERR_SHAPE, "2 or 3");
    REFUSES("inner(components(x=1, y=2), components(y=1, x=2))", CLV_ERR_NAME, "y");
}
END_TEST

START_TEST(convolutions) {
    GIVES("convolve([1, 2, 3], [1, 10])", "int64 [1, 12, 23, 30]");
    GIVES("convolve([1, 10], [1, 2, 3], 'same')", "int64 [1, 12, 23]");
    GIVES("correlate([1, 2, 3], [1, 10])", "int64 [21, 32]");
    GIVES("correlate([1, 10], [1, 2, 3], 'same')", "int64 [32, 21, 10]");
    GIVES("convolve([1, 2, 3], [inf, 1])", "float64 [inf, inf, inf, 3.0]");
    REFUSES("convolve([1], zeros(0))", CLV_ERR_SHAPE, "not empty");
    REFUSES("correlate([1], [1], 'wide')", CLV_ERR_ARGUMENT, "'same'");
    clv_array *one = ARRAY(CLV_F32, 1);
    EXPECT_ERROR(clv_convolve(one, one, (clv_convolve_mode)3), CLV_ERR_ARGUMENT, "mode");
}
END_TEST

DEVICE_TESTS(subscripts_have_numpys_meaning, types_are_numpys, bad_subscripts_are_explained,
             many_operands, tensor_products, only_some_conjugate, cross_products, convolutions)
