/* Numbers, operators, layout, limits and syntax errors. Python gave the answers. */
#include "base/text.h"
#include "support/formulas.h"
#include "syntax/script.h"

#include <locale.h>
#include <stdlib.h>

static const char *nested(const char *before, const char *middle, const char *after, int count) {
    Text text = {0};
    for (int k = 0; k < count; k++)
        text_append(&text, before);
    text_append(&text, middle);
    for (int k = 0; k < count; k++)
        text_append(&text, after);
    return text_string(&text);
}

START_TEST(numbers) {
    GIVES("[0, 00, 1_000, 0xFf, 0o17, 0b_101, 0x1e+1]", "int64 [0, 0, 1000, 255, 15, 5, 31]");
    GIVES("[1., .5, 1e3, 2.5E-3, 1_0.0_1e+0_1, 012.5]",
          "float64 [1.0, 0.5, 1000.0, 0.0025, 100.1, 12.5]");
    GIVES("[1e999999999999, 1e-999999999999, -0.0, nan, -inf]",
          "float64 [inf, 0.0, -0.0, nan, -inf]");
    GIVES("[0.1 == 1 / 10, 4.9e-324 > 0, pi == 3.141592653589793]", "bool [True, True, True]");
    GIVES("1 - 2.5j", "complex128 1.0-2.5j");
    GIVES("-9223372036854775808", "int64 -9223372036854775808");
    GIVES("18446744073709551615", "uint64 18446744073709551615");
    REFUSES("18446744073709551616", CLV_ERR_LIMIT, "write it as a float");
    REFUSES("012", CLV_ERR_SYNTAX, "0o for octal");
    REFUSES("2x", CLV_ERR_SYNTAX, "products need a *");
    REFUSES("1.0f", CLV_ERR_SYNTAX, "'1.0f' is not a number");
    REFUSES("1.2.3", CLV_ERR_SYNTAX, "not a number");
    REFUSES("1e", CLV_ERR_SYNTAX, "not a number");
    REFUSES("1__0", CLV_ERR_SYNTAX, "not a number");
    REFUSES("0b2", CLV_ERR_SYNTAX, "not a number");
}
END_TEST

/* CLVIEW_TEST_LOCALES holds the locale "comma", which the build makes. A folder from ci/pack.sh
 * brings its own copy, in LOCPATH. */
START_TEST(numbers_ignore_the_locale) {
    ck_assert_int_eq(setenv("LOCPATH", CLVIEW_TEST_LOCALES, 0), 0);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    char point = localeconv()->decimal_point[0];
    clv_array *value = clv_formula(ctx, "1.25e1", NULL, 0, NULL);
    setlocale(LC_NUMERIC, "C");
    ck_assert_int_eq(point, ',');
    EXPECT(value, CLV_F64, "()", 12.5);
}
END_TEST

START_TEST(precedence) {
    GIVES("[1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, 2 * 7 // 4 % 2]", "int64 [7, 9, 5, 1]");
    GIVES("[-2 ** 2, 2 ** 3 ** 2, - - 2, ~2 + 1, +3]", "int64 [-4, 512, 2, -2, 3]");
    GIVES("[2 ** -1 * 4, 8 / 4 / 2, -2.0 ** 2]", "float64 [2.0, 1.0, -4.0]");
    GIVES("[1 << 2 + 1, 6 & 3 << 1, 1 | 6 ^ 3 & 2]", "int64 [8, 6, 5]");
    GIVES("[1 | 2 == 3, (1 < 2) < 1, 2 >= 2, 2 <= 1, 1 != 2]",
          "bool [True, False, True, False, True]");
    GIVES("1 + 2 * array([1, 2]) @ [3, 4]", "int64 23");
    REFUSES("1 < arange(2) < 3", CLV_ERR_SHAPE, "(a < b) & (b < c)");
    REFUSES("x = arange(3); x > 0 & x < 2", CLV_ERR_SHAPE, "bind tighter");
}
END_TEST

START_TEST(integers_are_pythons) {
    GIVES("[-7 // 2, 7 // -2, -7 % 2, 7 % -2, -9 >> 1, -1 >> 999]",
          "int64 [-4, -4, 1, -1, -5, -1]");
    GIVES("[True + True, ~True, (-1) ** 99999999999, 0 ** 0, 0 << 999]", "int64 [2, -2, -1, 1, 0]");
    GIVES("True & False", "bool False");
    GIVES("2 ** 64 - 1", "uint64 18446744073709551615");
    GIVES("2 ** 80 // 2 ** 78", "int64 4");
    GIVES("[1 << 90 >> 88, -(1 << 90) >> 200]", "int64 [4, -1]");
    REFUSES("1 << 100", CLV_ERR_LIMIT, "too large");
    REFUSES("2 ** 64", CLV_ERR_LIMIT, "64 bits");
    GIVES("array([1., 2]) * 10 ** 25", "float64 [1e+25, 2e+25]");
    REFUSES("9 ** 9 ** 9", CLV_ERR_LIMIT, "too large");
    REFUSES("1 // 0", CLV_ERR_ARGUMENT, "division by zero");
    REFUSES("1 << -1", CLV_ERR_ARGUMENT, "negative");
    GIVES("[floor_divide(7, 0), remainder(7, 0), left_shift(1, -1), add(True, True)]",
          "int64 [0, 0, 0, 2]");
    GIVES("[2 ** -1, power(2, -1), True / 2]", "float64 [0.5, 0.5, 0.5]");
    REFUSES("power(2, 64)", CLV_ERR_TYPE, "64 bits");
}
END_TEST

START_TEST(lists_that_share_items_stay_apart) {
    GIVES("t = [1] + [2]; u = t + [3]; v = t + [4.5]; w = u + [5]; t + u + v + w",
          "float64 [1.0, 2.0, 1.0, 2.0, 3.0, 1.0, 2.0, 4.5, 1.0, 2.0, 3.0, 5.0]");
    GIVES("t = [0.5] + [2]; t + t + t", "float64 [0.5, 2.0, 0.5, 2.0, 0.5, 2.0]");
    /* A list that held itself would leave its handles behind. */
    GIVES("t = [0.5] + [2]; t = t + [t]; t[2]", "float64 [0.5, 2.0]");
    GIVES("t = [0.5] + [2]; u = t + [3]; u = u + [([u],)]; u[3][0][0]", "float64 [0.5, 2.0, 3.0]");
}
END_TEST

START_TEST(lists_and_tuples) {
    GIVES("[[True], [False]]", "bool [[True], [False]]");
    GIVES("(True, 2, 0.5)", "float64 [1.0, 2.0, 0.5]");
    GIVES("[[], []]", "float64 (2, 0)");
    GIVES("[1, 2] + [3]", "int64 [1, 2, 3]");
    GIVES("t = 1, 2, 3, 4; t[::-2] + t[1:-1] + (t[-1],) + t[9:]", "int64 [4, 2, 2, 3, 4]");
    GIVES("[float32(1), 2.0]", "float64 [1.0, 2.0]");
    GIVES("x = array([1, 2], int8); [x, [3, 4]]", "int64 [[1, 2], [3, 4]]");
    GIVES("array([9007199254740993, 0.5], dtype=int64)", "int64 [9007199254740993, 0]");
    GIVES("[1, 2] * 2 + 0 * [3] + [4] * -1", "int64 [1, 2, 1, 2]");
    REFUSES("[1, 2] * 2.0", CLV_ERR_TYPE, "array([...])");
    REFUSES("[1, 2] * 10 ** 20", CLV_ERR_LIMIT, "tile");
    REFUSES("[[1, 2], [3]]", CLV_ERR_SHAPE, "differ in length");
    REFUSES("[1, [2]]", CLV_ERR_SHAPE, "differ in length");
    REFUSES("[1, None]", CLV_ERR_TYPE, "None");
    REFUSES("array([300], dtype=int8)", CLV_ERR_TYPE, "300");
    REFUSES("(1, 2)[2]", CLV_ERR_INDEX, "length 2");
    REFUSES("t = [1, 2]; t[0] = 3; t", CLV_ERR_READ_ONLY, "array([...])");
}
END_TEST

START_TEST(text_as_editors_save_it) {
    GIVES("\xEF\xBB\xBF# caf\xE9\r\n\ta = [1,\r\n\t     2, ]  # two\r\n\r\n  a;\r\n# end",
          "int64 [1, 2]");
    GIVES("a = 1\rb = a + \\\r\n  2\rb\r", "int64 3");
    GIVES("len(\n  (1, 2,),\n)", "int64 2");
    GIVES("in = 2; lambda = 3; Δt = 4; in * lambda * Δt", "int64 24");
    REFUSES("\xFF\xFEx", CLV_ERR_SYNTAX, "UTF-16");
    REFUSES("caf\xE9", CLV_ERR_SYNTAX, "not UTF-8");
    REFUSES("2 − 1", CLV_ERR_SYNTAX, "plain minus");
    REFUSES("2 × 1", CLV_ERR_SYNTAX, "write *");
    REFUSES("r[“a”]", CLV_ERR_SYNTAX, "straight quote");
    REFUSES("1\xC2\xA0+ 1", CLV_ERR_SYNTAX, "non-breaking");
    REFUSES("1\xE2\x80\x8B", CLV_ERR_SYNTAX, "invisible character U+200B");
}
END_TEST

START_TEST(errors_point_to_their_place) {
    REFUSES("é = 1\r\n\té + * 2", CLV_ERR_SYNTAX,
            "line 2, column 6: expected a value, but found '*'\n   é + * 2\n       ^");
    REFUSES("x = zeros(2)\nx + zeros(3)", CLV_ERR_SHAPE, "line 2, column 3: ");
    REFUSES(nested("1 + ", "$", " + 1", 500), CLV_ERR_SYNTAX,
            "column 2001: unexpected '$' (U+0024)\n  ...1 + 1");
    REFUSES("sum((1, 2)\n", CLV_ERR_SYNTAX, "line 1, column 4: this '(' is never closed");
    REFUSES("[1, 2)", CLV_ERR_SYNTAX, "expected ',' or ']'");
    REFUSES("1 +\n2", CLV_ERR_SYNTAX, "parentheses");
    REFUSES("x[]", CLV_ERR_SYNTAX, "expected a value");
    REFUSES("'open", CLV_ERR_SYNTAX, "not closed");
    REFUSES("p->x", CLV_ERR_SYNTAX, "p.x");
    REFUSES("True && False", CLV_ERR_SYNTAX, "single &");
    REFUSES("1 if arange(2) else 2", CLV_ERR_SHAPE, "where(");
    REFUSES("[k for k in x]", CLV_ERR_SYNTAX, "no comprehensions");
    REFUSES("sum(axis=0, x)", CLV_ERR_SYNTAX, "can't follow");
    REFUSES("diagonal(A) = 0", CLV_ERR_SYNTAX, "[...]");
    REFUSES("a + b = 0", CLV_ERR_SYNTAX, "can be assigned");
    REFUSES("a, b += 1", CLV_ERR_SYNTAX, "can be assigned");
    REFUSES("# nothing", CLV_ERR_SYNTAX, "empty");
}
END_TEST

#define UV "u = ones((3, 4)); v = ones(3); _ = u, v\n"

START_TEST(errors_name_the_users_variables) {
    REFUSES(
        UV "u + 2 * v", CLV_ERR_SHAPE,
        "[:, None]; here 'u' is float64 of shape (3, 4), and '2 * v' is float64 of shape (3,)\n");
    REFUSES(UV "u[0] = v; u", CLV_ERR_SHAPE, "here 'u[0]' is float64 of shape (4,), and 'v' is");
    REFUSES(UV "u += v; u", CLV_ERR_SHAPE, "here 'u' is float64 of shape (3, 4), and 'v' is");
    REFUSES(UV "u[0, v]", CLV_ERR_TYPE,
            "astype(...); here 'u' is float64 of shape (3, 4), and 'v' is");
    REFUSES(UV "u[5]", CLV_ERR_INDEX, "here 'u' is float64 of shape (3, 4)\n");
    REFUSES(UV "v & v", CLV_ERR_TYPE, "; here 'v' is float64 of shape (3,)\n");
    REFUSES(UV "columns(a=v).mass", CLV_ERR_NAME, "'columns(a=v)' is a record of shape (3,)");
    REFUSES(UV "concatenate(arrays=[u, -v])", CLV_ERR_SHAPE, "(3, 4), and '-v' is");
    REFUSES(UV "def f(a, b): return a + b\nf(u, v)", CLV_ERR_SHAPE,
            "'b' is float64 of shape (3,)\n");
    REFUSES(UV "(u +\n u) * (v if 1 else u)", CLV_ERR_SHAPE,
            "'(u +...' is float64 of shape (3, 4), and '(v if 1 else u)' is");
    REFUSES(UV "grad(sum(u), (u, v))", CLV_ERR_GRADIENT, "never reaches variable 2 ('v'); ");
    REFUSES(UV "p = u, v; grad(wrt=p, loss=sum(u))", CLV_ERR_GRADIENT, "variable 2 (in 'p'); ");

    clv_array *x = ARRAY(CLV_F64, 1, 2), *twice = clv_add(x, x);
    EXPECT_OK(clv_assign(x, clv_num(ctx, 0)));
    EXPECT_ERROR(clv_run(ctx, "x += twice", CLV_ARGS(x, twice)), CLV_ERR_STALE,
                 "the passed-in 'twice' is stale");
    clv_release(twice);
    EXPECT_ERROR(clv_run(ctx, "x += twice", CLV_ARGS(x, twice)), CLV_ERR_ARGUMENT,
                 "the passed-in 'twice': the handle was released");
}
END_TEST

START_TEST(cures_are_spelt_for_the_front_end) {
    clv_array *x = ARRAY(CLV_F64, 1, 2);
    EXPECT_ERROR(clv_grad(clv_sum(x), clv_add(x, x)), CLV_ERR_GRADIENT, "of clv_store(...)");
    REFUSES(UV "grad(sum(v), v + v)", CLV_ERR_GRADIENT, "of store(...)");
    REFUSES(UV "v[[1, 1]] += 1; v", CLV_ERR_REPEATED, "use accumulate(...); here 'v[[1, 1]]' is");
    EXPECT_ERROR(clv_assign(clv_num(ctx, 1), x), CLV_ERR_READ_ONLY, "is a host scalar");
    EXPECT_ERROR(clv_run(ctx, "x += k", CLV_ARGS(x, clv_num(ctx, 2))), CLV_ERR_NAME, "CLV_ARRAYS(");
}
END_TEST

START_TEST(common_slips_get_a_cure) {
    REFUSES(UV "u, v", CLV_ERR_SHAPE, "show several values with print(...)");
    REFUSES(UV "u.dtype", CLV_ERR_TYPE, "show it with print(...)");
    REFUSES(UV "max(v, 2)", CLV_ERR_SHAPE, "or maximum(a, b)");
    REFUSES(UV "concatenate(u, v)", CLV_ERR_TYPE, "as in concatenate((a, b))");
    REFUSES(UV "hstack([u, v])", CLV_ERR_SHAPE, "or use column_stack(...)");
    REFUSES(UV "v > 1 & v < 3", CLV_ERR_TYPE, "each comparison in parentheses");
    REFUSES(UV "v[:len(v) / 2]", CLV_ERR_TYPE, "divide with //");
    REFUSES(UV "v[argmax(v):]", CLV_ERR_TYPE, "x[start + arange(length)]");
    REFUSES(UV "u.shape = 4, 3; u", CLV_ERR_READ_ONLY, "reshape(...)");
    REFUSES(UV "def f(a): return a\ngrad(f, v)", CLV_ERR_TYPE, "as in grad(f(x), x)");
    REFUSES("grad(f)(x)", CLV_ERR_SYNTAX, "a gradient is grad(f(x), x)");
    REFUSES("zeros(3, 4)", CLV_ERR_TYPE, "as in zeros((a, b))");
    REFUSES("gradient()", CLV_ERR_ARGUMENT, "gradient(f, *varargs, axis=...");
    REFUSES("'%d' % 3", CLV_ERR_TYPE, "print('x =', x)");
    REFUSES("'{}'.format(3)", CLV_ERR_NAME, "print('x =', x)");
    REFUSES("import math", CLV_ERR_SYNTAX, "with no prefix");
    REFUSES("if __name__ == '__main__': pass", CLV_ERR_NAME, "drop this test");
    REFUSES("np.c_[1, 2]", CLV_ERR_NAME, "write column_stack");
    REFUSES("np.load('a.npy')", CLV_ERR_NAME, "NAME=FILE");
}
END_TEST

START_TEST(annotations_have_no_effect) {
    GIVES("def f(a: np.ndarray, b: float = 2) -> tuple[Any, int]: return a * b\nf(3)", "int64 6");
    REFUSES("def f(a) - float: return a", CLV_ERR_SYNTAX, "expected '>'");
}
END_TEST

START_TEST(a_gradient_by_deeply_nested_lists_is_refused) {
    REFUSES("x = []\nfor _ in range(100000): x = [x]\ngrad(1.0, x)", CLV_ERR_GRADIENT, "by a list");
}
END_TEST

START_TEST(misspelt_names) {
    REFUSES("foo(2)", CLV_ERR_NAME, "unknown function 'foo'\n");
    REFUSES("sqtr(2)", CLV_ERR_NAME, "did you mean 'sqrt'?");
    REFUSES("zeros(3).reshap(3)", CLV_ERR_NAME, "did you mean 'reshape'?");
    REFUSES("speed = 1; sped", CLV_ERR_NAME, "did you mean 'speed'?");
    REFUSES("true", CLV_ERR_NAME, "did you mean 'True'?");
    REFUSES("zeros(3, flaot32)", CLV_ERR_NAME, "did you mean 'float32'?");
    REFUSES("sum(1, axsi=0)", CLV_ERR_NAME, "did you mean 'axis'?");
    REFUSES("columns(mass=[1]).mas", CLV_ERR_NAME, "did you mean 'mass'?");
    REFUSES("components(u=[1], v=2).mass", CLV_ERR_NAME, "no field 'mass' among (u, v)");
    REFUSES("components(u=[1], v=2) + components(u=1, v=2)", CLV_ERR_NAME,
            "'u' has the two shapes (1,) and ()");
    REFUSES("array([1.5]) ^ 2", CLV_ERR_TYPE, "a power is written **");
    REFUSES("math.sin(1)", CLV_ERR_NAME, "no prefix");
    REFUSES("[1].sum", CLV_ERR_NAME, "write .sum()");
    REFUSES("x = [1]; x(0)", CLV_ERR_NAME, "x[...]");
    REFUSES("q", CLV_ERR_NAME, "pass it in");
}
END_TEST

START_TEST(limits) {
    GIVES(nested("(", "1", ")", MAX_NESTING), "int64 1");
    REFUSES(nested("(", "1", ")", MAX_NESTING + 1), CLV_ERR_LIMIT, "limit of 100");
    REFUSES(nested("-", "1", "", 500000), CLV_ERR_LIMIT, "nesting");
    REFUSES(nested("2 ** ", "1", "", 100000), CLV_ERR_LIMIT, "nesting");
    REFUSES(nested("x[f(", "", "", 100000), CLV_ERR_LIMIT, "nesting");
    REFUSES(nested("[", "1", "]", CLV_MAX_RANK + 1), CLV_ERR_LIMIT, "16 axes");
    GIVES(nested("1 + ", "1", "", 100000), "int64 100001");
    GIVES(nested("", "array([[1, 2]])", ".T", 10001), "int64 [[1], [2]]");
    GIVES(nested(" ", "1", "", MAX_TEXT_BYTES - 1), "int64 1");
    REFUSES(nested(" ", "1", "", MAX_TEXT_BYTES), CLV_ERR_LIMIT, "1048576 bytes");
    REFUSES(nested("", "a = [0]", "; a = [a, a, a, a]; a", 15), CLV_ERR_LIMIT, "at most");
    REFUSES(nested("", "a = [0]", "; a = [a]; a", 50000), CLV_ERR_LIMIT, "16 axes");
}
END_TEST

DEVICE_TESTS(numbers, numbers_ignore_the_locale, precedence, integers_are_pythons,
             lists_that_share_items_stay_apart, lists_and_tuples, text_as_editors_save_it,
             errors_point_to_their_place, errors_name_the_users_variables,
             cures_are_spelt_for_the_front_end, common_slips_get_a_cure, annotations_have_no_effect,
             a_gradient_by_deeply_nested_lists_is_refused, misspelt_names, limits)
