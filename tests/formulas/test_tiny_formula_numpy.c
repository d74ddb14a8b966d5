/* Text pasted from NumPy, and the strict mode that it switches on. NumPy gave the answers. */
#include "support/formulas.h"

#include <stdlib.h>
#include <string.h>

START_TEST(prefixes_and_codes) {
    GIVES("np.linalg.norm(np.array([3, 4], dtype='f4')) + np.float32(np.e > 2)", "float32 6.0");
    GIVES("import numpy as xp\nimport numpy\nfrom numpy.linalg import norm\nxp.ones(1, numpy.int8)",
          "int8 [1]");
    GIVES("e = pi = 0; np.e + np.pi + e + pi", "float64 5.8598745");
    GIVES("zeros(1, '<c8')", "complex64 [0.0+0.0j]");
    GIVES("ones(1, '?').astype('u2')", "uint16 [1]");
    REFUSES("zeros(1, '>f4')", CLV_ERR_TYPE, "unknown type");
    REFUSES("import os", CLV_ERR_SYNTAX, "only numpy");
    REFUSES("np.pi = 3", CLV_ERR_SYNTAX, "can be assigned");
}
END_TEST

START_TEST(absent_names_get_no_guess) {
    const char *absent[] = {"\nhistogramdd([1])",  "\nnp.savetxt(1)",      "\nnp.linalg.eigvals(1)",
                            "\nnp.r_[1]",          "\nones(1).strides",    "\nones(1).tofile()",
                            "\nnp.random.rand(3)", "\nnp.linalg.trace(1)", "\nnp.sin.reduce([1])"};
    for (size_t k = 0; k < sizeof absent / sizeof *absent; k++) {
        REFUSES(absent[k], CLV_ERR_NAME, "is not supported");
        ck_assert(!clv_formula(ctx, absent[k], NULL, 0, NULL));
        ck_assert(strstr(clv_last_error(), "line 2") && !strstr(clv_last_error(), "did you mean"));
    }
    REFUSES("np.sqtr(2)", CLV_ERR_NAME, "did you mean 'sqrt'");
}
END_TEST

START_TEST(out_where_and_initial) {
    GIVES("x = arange(3.); add(x, 1, out=x); clip(x, 0, 2, out=x); x", "float64 [1.0, 2.0, 2.0]");
    GIVES("x = arange(3.); divide(1, x, out=zeros_like(x), where=x > 0)",
          "float64 [0.0, 1.0, 0.5]");
    GIVES("t = arange(2) + 1; old = t * 1; cumsum(t, out=t[::-1]); [t, old]",
          "int64 [[3, 1], [1, 2]]");
    GIVES("x = arange(4); m = x > 1; [sum(x, where=m, initial=10), prod(x, where=m), max(x, "
          "where=~m, initial=-1),"
          " min(x[:0], initial=7), any(x, where=x < 1), all(x, where=m)]",
          "int64 [15, 6, 1, 7, 0, 1]");
    GIVES("x = arange(6).reshape(2, 3); m = x != 1; [mean(x, 1, where=m), var(x, axis=1, where=m, "
          "ddof=1)]",
          "float64 [[1.0, 4.0], [2.0, 1.0]]");
    GIVES("columns(out=[1], where=[2]).where", "int64 [2]");
    REFUSES("x = arange(2); add(x, 0.5, out=x)", CLV_ERR_TYPE, "in place");
    REFUSES("sum(ones(2), out=ones(2))", CLV_ERR_SHAPE, "out has the shape");
    REFUSES("sqrt(ones(2), where=[True, False])", CLV_ERR_ARGUMENT, "needs out=");
    REFUSES("max(ones(2), where=[True, False])", CLV_ERR_ARGUMENT, "needs initial");
}
END_TEST

START_TEST(methods_of_functions) {
    GIVES("y = zeros(2) + 1; np.add.at(y, [0, 0, 1], 2); subtract.at(y, 1, 1); y",
          "float64 [5.0, 2.0]");
    GIVES("t = ones(2) * 2; t[1:].fill(7); t", "float64 [2.0, 7.0]");
    GIVES("A = arange(6).reshape(2, 3); [add.reduce(A), maximum.reduce(A), subtract.reduce(A), "
          "bitwise_xor.reduce(A)]",
          "int64 [[3, 5, 7], [3, 4, 5], [-3, -3, -3], [3, 5, 7]]");
    GIVES("x = array([7, 3, 6]); [bitwise_and.reduce(x), bitwise_or.reduce(x[:0]), add.reduce(x, "
          "None, initial=1),"
          " subtract.reduce(x, initial=20), bitwise_xor.reduce(x, where=x > 3)]",
          "int64 [2, 0, 17, 4, 1]");
    GIVES("x = array([1, 3, 2, 5, 4]); [add.accumulate(x), maximum.accumulate(x), "
          "subtract.accumulate(x)]",
          "int64 [[1, 4, 6, 11, 15], [1, 3, 3, 5, 5], [1, -2, -4, -9, -13]]");
    GIVES("subtract.outer([1, 2], [[1], [5]])", "int64 [[[0], [-4]], [[1], [-3]]]");
    REFUSES("subtract.reduce(ones(2000))", CLV_ERR_LIMIT, "1024");
    REFUSES("subtract.reduce(ones(0))", CLV_ERR_SHAPE, "initial");
}
END_TEST

START_TEST(printing) {
    char *printed = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&printed, &length);
    EXPECT_OK(clv_run_with(
        ctx,
        "for i in range(2): print('x', i, arange(2) * i, 0.5, (1,), None, sep=' ', end='!\\n')",
        NULL, 0, NULL, &(clv_run_options){.print_stream = stream}));
    fclose(stream);
    ck_assert_str_eq(printed, "x 0 [0 0] 0.5 (1,) None!\nx 1 [0 1] 0.5 (1,) None!\n");
    free(printed);
}
END_TEST

/* Each runs as released, unless strict mode is on. */
static const struct {
    const char *text, *words;
} surprises[] = {
    {"x = grad(sum(copy(x * 2) * x), x)", "cut by a copy"},
    {"x[0] = x[1] * 2; x[1] = grad(x[0] * x[1], x[1])", "cut by a copy"},
    {"b = x[x > 1]; b -= 1", "writes through"},
    {"b = x[[0, 1]]; b[1:][0] = 1", "writes through"},
    {"p = x[0]; x[:1] /= p; x[1] /= p", "after their source"},
    {"a, b = x; x[0] = b; x = stack([a, b])", "after their source"},
    {"n = x * 0.5", "truncates"},
    {"x = sum(x)", "broadcasts"},
    {"clip(x, 0, 1); x += 1", "dropped"},
    {"x = x\n+ 10", "dropped"},
    {"p = columns(a=x, b=x[::-1]); p += 1", "overlap"},
};

static void count_surprise(void *data, clv_log_level level, const char *message) {
    *(int *)data += level == CLV_LOG_SURPRISE && strncmp(message, "line ", 5) == 0;
}

static clv_status run_in(clv_context *own, const char *before, const char *text) {
    char whole[256];
    snprintf(whole, sizeof whole, "%s%s", before, text);
    clv_array *x = clv_arange(own, CLV_F32, 1, 3, 1);
    clv_array *n = clv_zeros(own, CLV_I32, CLV_DIMS(2));
    return clv_run(own, whole, CLV_ARGS(x, n));
}

START_TEST(strict_mode_refuses_surprises) {
    int warnings = 0;
    clv_context *strict = clv_open_with(&(clv_options){.strict = CLV_STRICT_ON});
    clv_context *warning = clv_open_with(
        &(clv_options){.strict = CLV_STRICT_WARN, .log = count_surprise, .log_data = &warnings});
    for (size_t k = 0; k < sizeof surprises / sizeof *surprises; k++) {
        const char *text = surprises[k].text;
        clv_status status = strstr(text, "grad") ? CLV_ERR_GRADIENT : CLV_ERR_STRICT;
        EXPECT_ERROR(run_in(strict, "", text), status, surprises[k].words);
        EXPECT_ERROR(run_in(ctx, "if 1: pass\n", text), status, surprises[k].words);
        EXPECT_ERROR(run_in(ctx, "_ = np.pi\n", text), status, surprises[k].words);
        EXPECT_OK(run_in(ctx, "", text));
        warnings = 0;
        EXPECT_OK(run_in(warning, "", text));
        ck_assert_msg(warnings == 1, "%s gave %d warnings", text, warnings);
    }
    EXPECT_OK(
        run_in(strict, "",
               "x[x > 1] -= 1; x[0], x[1] = x[1], x[0]; x = 0; n[...] = x * 0.5; x[...] = sum(x)"));
    EXPECT_OK(run_in(strict, "",
                     "p = x[0]; x[1] = 5; v = x[:1]; v += p; b = x[[0]]; x += 1; n += len(b)"));
    EXPECT_OK(run_in(strict, "",
                     "x = grad(sum(copy(stop_gradient(x)) * x), x); x -= grad(sum(x * x), x)"));
    EXPECT_OK(run_in(strict, "", "p = structs(columns(a=x, b=x)); p[[1, 0]] += 1; sqrt(x, out=x)"));
    clv_close(strict);
    clv_close(warning);
}
END_TEST

START_TEST(strict_mode_covers_calls) {
    setenv("CLVIEW_STRICT", "yes", 1);
    EXPECT_ERROR(clv_open(NULL), CLV_ERR_ARGUMENT, "CLVIEW_STRICT");
    setenv("CLVIEW_STRICT", "1", 1);
    clv_context *contexts[] = {clv_open(NULL),
                               clv_open_with(&(clv_options){.strict = CLV_STRICT_OFF})};
    unsetenv("CLVIEW_STRICT");
    for (int k = 0; k < 2; k++) {
        clv_array *a = clv_ones(contexts[k], CLV_F32, CLV_DIMS(2));
        clv_array *b = a;
        clv_array *kept = clv_copy(clv_mul(a, a));
        ck_assert_int_eq(clv_grad(clv_sum(clv_mul(kept, a)), a) != NULL, k);
        ck_assert_int_eq(clv_update(clv_columns(CLV_ARGS(a, b)), clv_add, clv_int(contexts[k], 1)),
                         k ? CLV_OK : CLV_ERR_STRICT);
        /* The copy came from what the variable no longer holds. */
        EXPECT_OK(clv_assign(a, clv_int(contexts[k], 3)));
        EXPECT(clv_grad(clv_sum(clv_mul(kept, a)), a), CLV_F32, "(2,)", 1, 1);
        clv_close(contexts[k]);
    }
}
END_TEST

DEVICE_TESTS(prefixes_and_codes, absent_names_get_no_guess, out_where_and_initial,
             methods_of_functions, printing, strict_mode_refuses_surprises,
             strict_mode_covers_calls)
