/* Faults that array libraries are prone to. Each case stands for its whole kind. */
#include "support/formulas.h"

START_TEST(nested_views) {
    GIVES("-arange(6).reshape(2, 3).T.reshape(6)", "int64 [0, -3, -1, -4, -2, -5]");
    GIVES("array([10, 20, 30, 40, 50])[[4, 0, 3, 1]][1:3]", "int64 [10, 40]");
    GIVES("I = array([[2, 0, 1], [9, 9, 9]]); array([10, 20, 30])[I[0, :]]", "int64 [30, 10, 20]");
    GIVES("arange(26).reshape(2, 13)[:, ::2][:, ::3]", "int64 [[0, 6, 12], [13, 19, 25]]");
    GIVES("arange(13)[1:].reshape(2, 2, 3)[:, 1:, :2]", "int64 [[[4, 5]], [[10, 11]]]");
    GIVES("array([[1, 2], [3, 4]]) + array([[10, 30], [20, 40]]).T", "int64 [[11, 22], [33, 44]]");
    GIVES("arange(10)[7:1:-2][::-1]", "int64 [3, 5, 7]");
    GIVES(
        "A = zeros((3, 4), dtype=int32); A.T.reshape(2, 6)[:, [5, 0]][::-1] = [[1, 2], [3, 4]]; A",
        "int32 [[4, 0, 2, 0], [0, 0, 0, 0], [0, 3, 0, 1]]");
    GIVES("arange(24).reshape(2, 3, 4)[[1, 0], :, [3, 1]]", "int64 [[15, 19, 23], [1, 5, 9]]");
    GIVES("x = arange(5); v = x[[3, 1]]; v += 10; x", "int64 [0, 11, 2, 13, 4]");
    GIVES("x = array([1, -2, 3, -4]); x[x < 0] = [20, 40]; x", "int64 [1, 20, 3, 40]");
    REFUSES("array([10, 20, 30])[array([0, 3])]", CLV_ERR_INDEX, "3");
    REFUSES("array([1, 2, 3])[array([True, False])]", CLV_ERR_SHAPE, "(2,)");
}
END_TEST

START_TEST(overlap_and_repeats) {
    GIVES("A = arange(9).reshape(3, 3); A += A.T; A", "int64 [[0, 4, 8], [4, 8, 12], [8, 12, 16]]");
    GIVES("x = arange(6); x[1:] += x[:-1]; x", "int64 [0, 1, 3, 5, 7, 9]");
    GIVES("A = array([[2., 4], [6, 3]]); A /= diagonal(A)[:, None]; A",
          "float64 [[1.0, 2.0], [2.0, 1.0]]");
    GIVES("y = zeros(3); accumulate(y[[0, 0, 2]], array([1., 2, 3])); y",
          "float64 [3.0, 0.0, 3.0]");
    REFUSES("y = zeros(3); y[[0, 0, 2]] += 1; y", CLV_ERR_REPEATED, "accumulate");
    GIVES("x = arange(3); t = x + 1; x[...] = 0; t", "int64 [1, 2, 3]");
}
END_TEST

START_TEST(fields) {
    GIVES("S = columns(u=array([1., 2]), v=array([3., 4])); S.u, S.v = S.u + S.v, S.u - S.v; S.v",
          "float64 [-2.0, -2.0]");
    GIVES("r = structs(columns(re=array([1., 2, 3]), im=array([10, 20, 30], dtype=int8))); r[r.re "
          "> 1].im",
          "int8 [20, 30]");
    GIVES("r = structs(columns(pos=array([[1., 2, 3], [4, 5, 6]]), q=columns(m=array([2., 10])))); "
          "r.pos[:, 1] * r.q.m",
          "float64 [4.0, 50.0]");
    GIVES("c = components(e=zeros(0), w=array([1., 2]), b=9.0); (2 * c).b", "float64 18.0");
}
END_TEST

START_TEST(edges_and_numbers) {
    GIVES("x = array([1., 2]); sum(-x[arange(0)])", "float64 0.0");
    GIVES("sum(zeros((0, 3)), axis=0)", "float64 [0.0, 0.0, 0.0]");
    REFUSES("max(zeros(0))", CLV_ERR_SHAPE, "empty");
    GIVES("x = array([3., 5, 7]); x * x[1]", "float64 [15.0, 25.0, 35.0]");
    GIVES("argmax(array([1, nan, 5, nan]))", "int64 1");
    GIVES("maximum(array([1, nan]), array([nan, 2]))", "float64 [nan, nan]");
    GIVES("argmax(array([[99, 0, 0, 0], [0, 1, 2, 0], [0, 7, 3, 0]])[1:, 1:3])", "int64 2");
    GIVES("array([-7, 7, -7, 7]) // array([2, 2, -2, -2])", "int64 [-4, 3, 3, -4]");
    GIVES("array([-7, 7, -7, 7]) % array([2, 2, -2, -2])", "int64 [1, 1, -1, -1]");
    GIVES("array([5]) // array([0])", "int64 [0]");
    GIVES("array([3]) ** 39", "int64 [4052555153018976267]");
    GIVES("array([1, 2], dtype=float32) * 2.5", "float32 [2.5, 5.0]");
    GIVES("array([1, -2, 0.5], dtype=float16).astype(float32)", "float32 [1.0, -2.0, 0.5]");
    GIVES("cumsum(array([[3, 0, 2], [1, 5, 0]]), axis=1)", "int64 [[3, 3, 5], [1, 6, 6]]");
}
END_TEST

START_TEST(matrix_products) {
    GIVES("A = arange(12.).reshape(3, 4); C = ones((3, 4)); C[1:, ::2] += A[:2, 1:3] @ A[::-2, "
          "::3].T; C",
          "float64 [[1.0, 1.0, 1.0, 1.0], [31.0, 1.0, 7.0, 1.0], [107.0, 1.0, 19.0, 1.0]]");
    GIVES("A = array([[1., 2], [3, 4]]); A[...] = A @ A; A", "float64 [[7.0, 10.0], [15.0, 22.0]]");
    GIVES("zeros((2, 0)) @ zeros((0, 2))", "float64 [[0.0, 0.0], [0.0, 0.0]]");
    GIVES("array([[1, 2, 3]]) @ array([[1, 2, 3]]).T", "int64 [[14]]");
}
END_TEST

START_TEST(gradients) {
    GIVES("x = ones(4); grad(sum(x[[3, 1, 3, 3]] * array([1., 2, 3, 4])), x)",
          "float64 [0.0, 2.0, 0.0, 8.0]");
    GIVES("p = components(w=array([1., 2]), b=3.0, unused=4.0); grad(sum((p.w * p.b) ** 2), p)",
          "float64 [18.0, 36.0, 30.0, 0.0]");
    GIVES("x = array([1., 2, 3, 4]); grad(sum(x[array([True, False, True, True])] ** 2), x)",
          "float64 [2.0, 0.0, 6.0, 8.0]");
    GIVES("x = array([4., -1]); grad(sum(where(x > 0, sqrt(x), 3 * x)), x)", "float64 [0.25, 3.0]");
    GIVES("x = array([2., 0, 5]); grad(prod(x), x)", "float64 [0.0, 10.0, 0.0]");
    GIVES("x = array([3., 1, 3]); grad(max(x), x)", "float64 [0.5, 0.0, 0.5]");
}
END_TEST

DEVICE_TESTS(nested_views, overlap_and_repeats, fields, edges_and_numbers, matrix_products,
             gradients)
