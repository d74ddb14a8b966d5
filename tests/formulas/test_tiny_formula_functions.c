/* The functions and their keywords. NumPy gave the answers of those that it has. */
#include "support/formulas.h"

START_TEST(creation) {
    GIVES("array(3, dtype='int8')", "int8 3");
    GIVES("asarray([1, 2], float32)", "float32 [1.0, 2.0]");
    GIVES("empty((2, 0), bool)", "bool (2, 0)");
    GIVES("empty_like([[1, 2]]).shape", "int64 [1, 2]");
    GIVES("zeros((), complex)", "complex128 0.0+0.0j");
    GIVES("ones([1, 2], dtype=int)", "int64 [[1, 1]]");
    GIVES("full((2, 2), [1.5, 2])", "float64 [[1.5, 2.0], [1.5, 2.0]]");
    GIVES("full(2, 7, uint8)", "uint8 [7, 7]");
    GIVES("zeros_like([1, 2], dtype=float32)", "float32 [0.0, 0.0]");
    GIVES("ones_like(array([1, 2], int16).T)", "int16 [1, 1]");
    GIVES("full_like([1, 2], 2.5)", "int64 [2, 2]");
    GIVES("arange(5, 0, -2)", "int64 [5, 3, 1]");
    GIVES("arange(1, stop=2, step=0.5)", "float64 [1.0, 1.5]");
    GIVES("arange(2 ** 62, 2 ** 62 + 2)", "int64 [4611686018427387904, 4611686018427387905]");
    GIVES("linspace(0, 1, 4, endpoint=False, dtype=float32)", "float32 [0.0, 0.25, 0.5, 0.75]");
    GIVES("eye(2, 3, k=1, dtype=int8)", "int8 [[0, 1, 0], [0, 0, 1]]");
    GIVES("identity(2)", "float64 [[1.0, 0.0], [0.0, 1.0]]");
    GIVES("x = array([[1, 2]]); y = x.flatten(); y[0] = 9; z = x.copy(); z[0] = 9; x",
          "int64 [[1, 2]]");
    GIVES("x = array([1, 2]); y = array(x); y[0] = 9; asarray(x)[1] = 8; x", "int64 [1, 8]");
}
END_TEST

START_TEST(views) {
    GIVES("array([[1, 2, 3], [4, 5, 6]]).reshape(3, -1).transpose(1, 0).mT",
          "int64 [[1, 2], [3, 4], [5, 6]]");
    GIVES("permute_dims(array([[[1], [2]]]), (1, 2, 0)).shape", "int64 [2, 1, 1]");
    GIVES("squeeze(array([[[1], [2]]]), axis=-1)", "int64 [[1, 2]]");
    GIVES("fliplr(flipud([[1, 2], [3, 4]]))", "int64 [[4, 3], [2, 1]]");
    GIVES("roll([[1, 2], [3, 4]], 1)", "int64 [[4, 1], [2, 3]]");
    GIVES("array([-1], int8).view(uint8)", "uint8 [255]");
    REFUSES("zeros(1, int16).dtype", CLV_ERR_TYPE, "the type int16");
    GIVES("(array([[1, 2]]) * 1j).view(float64)[0, ::-1]", "float64 [2.0, 0.0, 1.0, 0.0]");
    GIVES("x = arange(2); t = (x + 1).view(int32); x[0] = 5; t", "int32 [1, 0, 2, 0]");
    GIVES("take([[1, 2], [3, 4]], [3, 0])", "int64 [4, 1]");
    GIVES("array([1, 2])[[]]", "int64 (0,)");
    GIVES("array([1, 2])[True]", "int64 [[1, 2]]");
    GIVES("array([1, 2, 3])[-10 ** 20:10 ** 20]", "int64 [1, 2, 3]");
    GIVES("array([[1, 2], [3, 4]])[(0, 1), newaxis, 1]", "int64 [[2], [4]]");
    GIVES("flatnonzero([[0, 1], [1, 0]])", "int64 [1, 2]");
    GIVES("x = array([[0, 5], [6, 0]]); x[nonzero(x)]", "int64 [5, 6]");
    GIVES("r = columns(T=[1, 2], b=columns(c=[3, 4])); r.T * r['b']['c'] + r['b.c']",
          "int64 [6, 12]");
    REFUSES("zeros(2)[0.5]", CLV_ERR_TYPE, "float64");
    REFUSES("zeros((2, 2)).swapaxes(0, None)", CLV_ERR_TYPE, "None");
    REFUSES("expand_dims(zeros(2), (0, -3))", CLV_ERR_SHAPE, "twice");
    REFUSES("take([1], [0], mode='round')", CLV_ERR_ARGUMENT, "'raise', 'wrap' or 'clip'");
}
END_TEST

START_TEST(reductions) {
    GIVES("count_nonzero(array([1j, -1, 0, nan]) + 1)", "int64 3");
    GIVES("array([100, 100], int8).sum(dtype=int8)", "int8 -56");
    GIVES("mean([1, 2], dtype=float32)", "float32 1.5");
    GIVES("var([1, 2, 4], ddof=1)", "float64 2.3333333");
    GIVES("amax([[1, 5], [7, 2]], -1, keepdims=True)", "int64 [[5], [7]]");
    GIVES("cumsum([[1, 2], [3, 4]], dtype=float32)", "float32 [1.0, 3.0, 6.0, 10.0]");
    GIVES("norm([[3, 4], [0, 0]])", "float64 5.0");
    GIVES("norm([[3, -4]], 1, axis=1)", "float64 [7.0]");
    GIVES("vector_norm([3, -4], ord=inf)", "float64 4.0");
    GIVES("trace([[1, 2], [3, 4]]) + trace([[0, 10], [0, 0]], offset=1)", "int64 15");
    GIVES("isclose([1, nan, 2], [1.05, nan, 3], rtol=0.1, equal_nan=True)",
          "bool [True, True, False]");
    GIVES("allclose([1, 2], [1, 2.1])", "bool False");
    GIVES("sort([2, 1], kind='stable')", "int64 [1, 2]");
    GIVES("concat([[[1]], [2, 3]], axis=None)", "int64 [1, 2, 3]");
    GIVES("stack(array([[1, 2], [3, 4]]), 1, dtype=int8)", "int8 [[1, 3], [2, 4]]");
    GIVES("pad([[1]], ((1,), (0,)), constant_values=7)", "int64 [[7], [1], [7]]");
    GIVES("pad([[0]], 1, constant_values=((1, 2), (3, 4)))",
          "int64 [[3, 1, 4], [3, 0, 4], [3, 2, 4]]");
    REFUSES("max(1, 2)", CLV_ERR_ARGUMENT, "maximum(a, b)");
    REFUSES("max(ones(2), 0.0)", CLV_ERR_ARGUMENT, "maximum(a, b)");
    REFUSES("min(ones(2), ones(2))", CLV_ERR_ARGUMENT, "minimum(a, b)");
    REFUSES("mean([1, 2], dtype=int8)", CLV_ERR_TYPE, "floating");
}
END_TEST

START_TEST(conversions) {
    GIVES("float32(0.1)", "float32 0.1");
    GIVES("int8([1, 2]) + 1", "int8 [2, 3]");
    GIVES("array([1], float32) * float(array([2.0])[0])", "float32 [2.0]");
    GIVES("int(-2.7) + array(2).item()", "int64 0");
    GIVES("complex(1, 2)", "complex128 1.0+2.0j");
    GIVES("zeros(1, array([1], uint16).dtype)", "uint16 [0]");
    GIVES("clip([1, 5, 9], 2, 6)", "int64 [2, 5, 6]");
    GIVES("array([1, 9]).clip(None, 6)", "int64 [1, 6]");
    GIVES("clip([1, 9], min=2)", "int64 [2, 9]");
    GIVES("x = array([1, 9], uint8); clip(x, -1, None) + clip(x, max=300)", "uint8 [2, 18]");
    GIVES("x = array([[0, 5], [7, 0]]); x[where(x > 1)]", "int64 [5, 7]");
    REFUSES("where([True], 1)", CLV_ERR_ARGUMENT, "both");
    GIVES("round([1.234, -2.567], 2) == array([1.23, -2.57])", "bool [True, True]");
    GIVES("array([1250, 2567], int16).round(decimals=-2)", "int16 [1200, 2600]");
    GIVES("around([2 ** 60 + 1], 1) % 2 + round([2.5])", "float64 [3.0]");
    GIVES("arctan2(0, 1) + abs(-2)", "float64 2.0");
    GIVES("size([[1, 2, 3]], 1) + ndim(1)", "int64 3");
    REFUSES("int(nan)", CLV_ERR_TYPE, "integer");
    REFUSES("item([1, 2])", CLV_ERR_SHAPE, "one element");
}
END_TEST

START_TEST(records) {
    GIVES("columns(components(a=[1, 2], b=3.0)).b", "float64 3.0");
    GIVES("components(columns(a=[1, 2], b=[3, 4]))", "int64 [1, 2, 3, 4]");
    GIVES("c = components(a=[1, 2], b=3); label_like(unlabel(c)[::-1], c).a", "int64 [3, 2]");
    REFUSES("r = columns(a=[1, 2], b=[3, 4]); r[:] = (5, 6); r.a", CLV_ERR_TYPE, "columns(a=");
    REFUSES("components(a=1, b=2) @ components(b=2, a=1)", CLV_ERR_NAME, "different layouts");
    GIVES("stack([int8(1), uint8(2), float16(3)])", "float16 [1.0, 2.0, 3.0]");
    REFUSES("columns()", CLV_ERR_ARGUMENT, "columns(a=x");
}
END_TEST

START_TEST(gradients) {
    GIVES("x = array([1., 2]); y = 3.0; (a, b) = grad(sum(x * y), (x, y)); a + b",
          "float64 [6.0, 6.0]");
    GIVES("x = 2.0; grad(sum([x, x * x]), x)", "float64 5.0");
    GIVES("x = array([1., 2]); vjp(x * stop_gradient(x), [10, 100], x)", "float64 [10.0, 200.0]");
    GIVES("n = 2; grad(sum(ones(2) * n * (n * n - 1) + 1 / n + float(n)), n)", "float64 23.5");
    GIVES("n = 2; grad(sum([n, 0.5] * ones(2)), n)", "float64 1.0");
    REFUSES("grad(sum(ones(2) * 2), 2)", CLV_ERR_GRADIENT, "no name");
}
END_TEST

START_TEST(arguments) {
    REFUSES("zeros()", CLV_ERR_ARGUMENT, "'shape' is missing (usage: zeros(shape, dtype=...))");
    REFUSES("sum([1], 0, None, None)", CLV_ERR_ARGUMENT, "too many");
    REFUSES("sum([1], 0, axis=0)", CLV_ERR_ARGUMENT, "twice");
    REFUSES("sum([1], keepdims='yes')", CLV_ERR_TYPE, "True or False");
    REFUSES("zeros(2, 3)", CLV_ERR_TYPE, "dtype must be a type");
    REFUSES("zeros(2, 'f3')", CLV_ERR_TYPE, "unknown type");
    REFUSES("sin(1, 2)", CLV_ERR_ARGUMENT, "takes 1 argument");
    REFUSES("sin(1, order=2)", CLV_ERR_ARGUMENT, "no keywords");
    REFUSES("normal(size=3)", CLV_ERR_ARGUMENT, "'seed' is missing");
}
END_TEST

static void expect_same(const char *text, clv_array *expected) {
    clv_array *value = clv_formula(ctx, text, NULL, 0, NULL);
    ck_assert_int_eq(clv_dtype_of(value), clv_dtype_of(expected));
    ck_assert_int_eq(clv_size(value), clv_size(expected));
    EXPECT(clv_all(clv_equal(value, expected)), CLV_BOOL, "()", 1);
}

START_TEST(random_numbers) {
    clv_array *uniform = clv_random_uniform(ctx, CLV_F64, CLV_DIMS(4), 7);
    clv_array *normal = clv_random_normal(ctx, CLV_F32, CLV_DIMS(2, 2), 8);
    clv_array *order = clv_random_permutation(ctx, 3, 9);
    expect_same("random(4, seed=7)", uniform);
    expect_same("uniform(1, 3, 4, seed=7)", clv_add(clv_num(ctx, 1), clv_add(uniform, uniform)));
    expect_same("standard_normal((2, 2), float32, seed=8)", normal);
    expect_same("normal(5, size=(2, 2), dtype=float32, seed=8)", clv_add(clv_num(ctx, 5), normal));
    expect_same("integers(9, size=5, seed=1)",
                clv_random_integers(ctx, CLV_I64, CLV_DIMS(5), 0, 9, 1));
    expect_same("random_bits(2, seed=2 ** 64 - 1)", clv_random_bits(ctx, CLV_DIMS(2), UINT64_MAX));
    expect_same("permutation(3, seed=9)", order);
    expect_same("permutation([0, 1, 2], seed=9)", order);
}
END_TEST

DEVICE_TESTS(creation, views, reductions, conversions, records, gradients, arguments,
             random_numbers)
