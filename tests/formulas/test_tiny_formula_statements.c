/* Statements, locals, passed-in names, results, and what a formula leaves behind. */
#include "formula/cache.h"
#include "support/formulas.h"

#include <stdlib.h>
#include <string.h>

START_TEST(passed_in_names_are_written) {
    clv_array *u = ARRAY(CLV_F32, 1, 2);
    clv_array *v = ARRAY(CLV_F32, 3, 5);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(clv_run(ctx, "u, v = u + v, u - v", CLV_ARGS(u, v)));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
    EXPECT_OK(clv_run(ctx, "(u, v) = v, u", CLV_ARGS(u, v)));
    EXPECT(u, CLV_F32, "(2,)", -2, -3);
    EXPECT(v, CLV_F32, "(2,)", 4, 7);
    EXPECT_OK(clv_run(ctx, "u = v = u + 1; v *= [1, 10]", CLV_ARGS(u, v)));
    EXPECT(u, CLV_F32, "(2,)", -1, -2);
    EXPECT(v, CLV_F32, "(2,)", -1, -20);
}
END_TEST

START_TEST(locals_are_rebound) {
    GIVES("x = array([1, 2]); y = x; x = x * 0.5; y += 1; y", "int64 [2, 3]");
    GIVES("a, b = 1.0, 2.0; a, b = b, a; a - b", "float64 1.0");
    GIVES("a = b = array([1]); a = b = a; b", "int64 [1]");
    GIVES("n = 3; n += 1; n *= 2; n", "int64 8");
    GIVES("s = 0.5; s += array([1, 2]); s", "float64 [1.5, 2.5]");
    GIVES("(a, _), [c] = array([1, 2]), (3,); a + c", "int64 4");
    GIVES("pi = pi * 2; sum = pi; sum", "float64 6.2831853");
    REFUSES("a, b = 1, 2, 3; a + b", CLV_ERR_SHAPE, "2 targets on the left, and 3 values");
    REFUSES("a, b = 1; a + b", CLV_ERR_TYPE, "several values");
    REFUSES("True = 0; True", CLV_ERR_NAME, "can't assign");
    REFUSES("x = zeros(2); i = 0; i, x[i] = 1, 5; x", CLV_ERR_NAME, "two statements");
}
END_TEST

START_TEST(updates) {
    GIVES("x = array([7, 8]); x += 5; x -= 1; x *= 3; x //= 2; x %= 10; x **= 2; x",
          "int64 [36, 64]");
    GIVES("x = array([6]); x <<= 3; x >>= 1; x |= 3; x &= 14; x ^= 15; x", "int64 [5]");
    GIVES("x = array([[1, 2], [3, 4]]); x @= x; x", "int64 [[7, 10], [15, 22]]");
    GIVES("x = arange(4); x[[3, 0]] += [10, 20]; x", "int64 [20, 1, 2, 13]");
    GIVES("z = array([1j]); z.real = 2; z.imag /= 4; z", "complex128 [2.0+0.25j]");
    REFUSES("x = arange(2); x += 2.5; x", CLV_ERR_TYPE, "int64");
    REFUSES("x = arange(2); x.shape = 2, 1; x", CLV_ERR_READ_ONLY, "can't be changed");
    REFUSES("x = arange(2); x.sort(); x", CLV_ERR_SYNTAX, "x[...] = sort(x)");
}
END_TEST

START_TEST(mistakes_name_their_cure) {
    clv_array *u = ARRAY(CLV_F32, 1, 2);
    clv_array *dt = clv_num(ctx, 0.5);
    clv_array *twice = clv_add(u, u);
    EXPECT_ERROR(clv_run(ctx, "(u + 1)[0] = 5", CLV_ARGS(u)), CLV_ERR_READ_ONLY, "t = copy(");
    EXPECT_ERROR(clv_run(ctx, "accumulate(u + 1, 1)", CLV_ARGS(u)), CLV_ERR_READ_ONLY, "copy(");
    EXPECT_ERROR(clv_run(ctx, "u = 0; v = u + 1", CLV_ARGS(u)), CLV_ERR_NAME, "pass it in");
    EXPECT_ERROR(clv_run(ctx, "old = u; u += old", CLV_ARGS(u)), CLV_ERR_NAME, "old = copy(");
    EXPECT_ERROR(clv_run(ctx, "dt = 1", CLV_ARGS(dt)), CLV_ERR_READ_ONLY, "host scalar");
    EXPECT_ERROR(clv_run(ctx, "twice = 1", CLV_ARGS(twice)), CLV_ERR_READ_ONLY, "an expression");
    EXPECT_ERROR(clv_formula(ctx, "u = 0", CLV_ARGS(u)), CLV_ERR_SYNTAX, "clv_run");
    EXPECT_ERROR(clv_run(ctx, "u = 0", CLV_ARGS(*&u)), CLV_ERR_NAME, "'*&u' can't be a name");
    EXPECT_ERROR(clv_run(ctx, "u = 0", CLV_ARGS(u, u)), CLV_ERR_NAME, "twice");
    EXPECT_ERROR(clv_run(ctx, "u = v", "u, v", 1, &u), CLV_ERR_ARGUMENT, "2 names for 1");
    EXPECT_ERROR(clv_run(ctx, NULL, CLV_ARGS(u)), CLV_ERR_ARGUMENT, "text");
    EXPECT(u, CLV_F32, "(2,)", 1, 2);
    EXPECT(clv_formula(ctx, "h = dt; old = copy(u); u = 0; old * h", CLV_ARGS(u, dt)), CLV_F32,
           "(2,)", 0.5, 1);
}
END_TEST

START_TEST(earlier_statements_stand) {
    clv_array *x = ARRAY(CLV_I32, 1, 2);
    EXPECT_ERROR(clv_run(ctx, "x[0] = 7\nx[1] = (", CLV_ARGS(x)), CLV_ERR_SYNTAX, "line 2");
    EXPECT(x, CLV_I32, "(2,)", 1, 2);
    EXPECT_ERROR(clv_run(ctx, "x[0] = 7\nx[1], x[2] = 8, 9", CLV_ARGS(x)), CLV_ERR_INDEX, "line 2");
    EXPECT(x, CLV_I32, "(2,)", 7, 2);
}
END_TEST

START_TEST(shapes_and_scalars_stay_on_the_host) {
    clv_array *x = COUNTING(CLV_F32, 3, 4);
    clv_array *n = clv_int(ctx, 2);
    int64_t before = clv_counter(ctx, "launches") + clv_counter(ctx, "bytes_to_host");
    const char *text =
        "rows, _ = x.shape\n"
        "x[rows - n:len(x), :minimum(n, x.size) * x.ndim // 2].reshape(n * 2) * sqrt(4)";
    clv_array *value = clv_formula(ctx, text, CLV_ARGS(x, n));
    ck_assert_int_eq(clv_counter(ctx, "launches") + clv_counter(ctx, "bytes_to_host"), before);
    EXPECT(value, CLV_F32, "(4,)", 8, 10, 16, 18);
    GIVES("x = array([1, 9, 2]); x[:int(argmax(x))]", "int64 [1]");
    REFUSES("x = array([1, 9, 2]); x[:argmax(x)]", CLV_ERR_TYPE, "int(...)");
    REFUSES("zeros(4 / 2)", CLV_ERR_TYPE, "shape must be an integer, not a float");
}
END_TEST

START_TEST(nothing_is_left_behind) {
    clv_array *x = COUNTING(CLV_F32, 64);
    int64_t bytes = clv_counter(ctx, "device_bytes");
    int64_t handles = clv_counter(ctx, "handles");
    EXPECT_OK(clv_run(ctx, "t = copy(x), [x * 2]; x = t[0] + t[1][0]; ones(9)", CLV_ARGS(x)));
    EXPECT_ERROR(clv_run(ctx, "t = copy(x), x; x = t[2]", CLV_ARGS(x)), CLV_ERR_INDEX, "tuple");
    clv_release(clv_formula(ctx, "x", CLV_ARGS(x)));
    ck_assert_int_eq(clv_counter(ctx, "device_bytes"), bytes);
    ck_assert_int_eq(clv_counter(ctx, "handles"), handles);
    EXPECT(clv_at(x, 0, 5), CLV_F32, "()", 15);
}
END_TEST

START_TEST(texts_are_parsed_once) {
    const Script *first = object_retain(cached_script(ctx, "a - b", "a, b", ""));
    ck_assert_ptr_eq(cached_script(ctx, "a - b", "a, b", ""), first);
    clv_array *values[] = {clv_int(ctx, 5), clv_int(ctx, 3)};
    EXPECT(clv_formula(ctx, "a - b", "b, a", 2, values), CLV_I64, "()", -2);
    char text[32];
    for (int k = 0; k < CACHED_SCRIPTS; k++) {
        snprintf(text, sizeof text, "a + %d", k);
        EXPECT(clv_formula(ctx, text, "a", 1, values), CLV_I64, "()", 5 + k);
    }
    ck_assert_ptr_ne(cached_script(ctx, "a - b", "a, b", ""), first);
    object_release(first);
}
END_TEST

START_TEST(several_results) {
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    clv_array *outputs[2];
    clv_array *last = NULL;
    clv_run_options options = {
        .output_names = "y, x", .output_count = 2, .outputs = outputs, .last = &last};
    EXPECT_OK(clv_run_with(ctx, "x += 1; y = x * 2; y + 1", CLV_ARGS(x), &options));
    EXPECT(outputs[0], CLV_F32, "(2,)", 4, 6);
    EXPECT(outputs[1], CLV_F32, "(2,)", 2, 3);
    EXPECT(last, CLV_F32, "(2,)", 5, 7);
    EXPECT_OK(clv_run_with(ctx, "y = 1", CLV_ARGS(x), &options));
    ck_assert_ptr_null(last);
    EXPECT_ERROR(clv_run_with(ctx, "y = 1; x.sort()", CLV_ARGS(x), &options), CLV_ERR_SYNTAX,
                 "in place");
    EXPECT_ERROR(clv_run_with(ctx, "x", CLV_ARGS(x), &(clv_run_options){.reserved = {NULL, x}}),
                 CLV_ERR_ARGUMENT, "reserved");
    EXPECT_ERROR(clv_run_with(ctx, "x", CLV_ARGS(x), &options), CLV_ERR_NAME, "output 'y'");
    ck_assert(!outputs[0] && !outputs[1] && !last);
    EXPECT_OK(clv_run_with(ctx, "y = x * 2; x += 1; x", CLV_ARGS(x), &options));
    EXPECT(outputs[0], CLV_F32, "(2,)", 4, 6);
    clv_array *y = clv_add(x, x);
    EXPECT_OK(clv_assign(x, clv_int(ctx, 0)));
    EXPECT_ERROR(clv_run_with(ctx, "x += 1; x", CLV_ARGS(x, y), &options), CLV_ERR_STALE,
                 "output 'y'");
    ck_assert(!outputs[0] && !outputs[1] && !last);
}
END_TEST

START_TEST(explaining_writes_nothing) {
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    char *report = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&report, &length);
    const char *text = "x = sin(x); x += 1  # add\naccumulate(x[[0, 0]], 1); cos(x)";
    EXPECT_OK(clv_explain_formula(ctx, text, CLV_ARGS(x), stream));
    EXPECT_ERROR(clv_explain_formula(ctx, "x[[0, 0]] += 1", CLV_ARGS(x), stream), CLV_ERR_REPEATED,
                 "accumulate");
    EXPECT_ERROR(clv_explain_formula(ctx, "x.view(int32)[...] += 0.5", CLV_ARGS(x), stream),
                 CLV_ERR_TYPE, "in place");
    fclose(stream);
    ck_assert_ptr_nonnull(strstr(report, ">>> x += 1\n"));
    ck_assert_ptr_nonnull(strstr(strstr(report, ">>> cos(x)\n"), "kernel void"));
    free(report);
    EXPECT(x, CLV_F32, "(2,)", 1, 2);
}
END_TEST

START_TEST(users_functions) {
    REFUSES("lerp(1, 2, 3)", CLV_ERR_NAME, "unknown function");
    EXPECT_OK(clv_define(ctx, "float lerp(float a, float b, float t) { return a + t * (b - a); }",
                         0, NULL));
    GIVES("lerp([0, 10], 20, 0.5)", "float32 [10.0, 15.0]");
    REFUSES("lepr(1, 2, 3)", CLV_ERR_NAME, "did you mean 'lerp'?");
    REFUSES("lerp(1, 2, t=3)", CLV_ERR_ARGUMENT, "no keywords");
    /* So a new built-in function can't break a program that has its own. */
    EXPECT_OK(clv_define(ctx, "float cbrt(float x) { return x + 1; }", 0, NULL));
    GIVES("cbrt([8, 27])", "float32 [9.0, 28.0]");
}
END_TEST

DEVICE_TESTS(passed_in_names_are_written, locals_are_rebound, updates, mistakes_name_their_cure,
             earlier_statements_stand, shapes_and_scalars_stay_on_the_host, nothing_is_left_behind,
             texts_are_parsed_once, several_results, explaining_writes_nothing, users_functions)
