/* The user's own functions. */
#include "support/support.h"

static clv_status define(const char *source) {
    return clv_define(ctx, source, 0, NULL);
}

START_TEST(fuses_like_a_built_in) {
    EXPECT_OK(define("\xEF\xBB\xBF// A } in a comment.\r\n"
                     "static inline float ramp(const float x, unsigned char steps, bool flip) {\r\n"
                     "    float y = 0;\r\n"
                     "    for (int k = 0; k < steps; k++) { y += x; } /* { */\r\n"
                     "    return flip ? -y : y; // no newline follows\r\n"
                     "};"));
    enum { COUNT = 37 };
    clv_array *x = COUNTING(CLV_F32, COUNT);
    clv_array *y = clv_empty_like(x);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(clv_run(ctx, "y = 1 + ramp(x, 3, x > 20)", CLV_ARGS(x, y)));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 1);
    double want[COUNT];
    for (int i = 0; i < COUNT; i++)
        want[i] = 1 + (i > 20 ? -3 : 3) * i;
    EXPECT_VALUES(y, 0, CLV_F32, "(37,)", COUNT, want);
    EXPECT_ERROR(clv_call(ctx, "ramp", CLV_ARRAYS(x, x, x)), CLV_ERR_TYPE, "steps of ramp");
    EXPECT_ERROR(clv_call(ctx, "ramp", CLV_ARRAYS(x)), CLV_ERR_ARGUMENT, "takes 3");
    EXPECT_ERROR(clv_call(ctx, "romp", CLV_ARRAYS(x)), CLV_ERR_NAME, "romp");
    EXPECT_ERROR(clv_grad(clv_sum(clv_formula(ctx, "ramp(x, 1, False)", CLV_ARGS(x))), x),
                 CLV_ERR_GRADIENT, "ramp has no derivative by x");
}
END_TEST

START_TEST(a_compile_error_brings_the_log_and_registers_nothing) {
    EXPECT_ERROR(define("float twice(float x) { return 2 * missing; }"), CLV_ERR_BUILD, "missing");
    EXPECT_ERROR(clv_define(ctx, "float twice(float x) { return x; }", 1, (const char *[]){"oops"}),
                 CLV_ERR_BUILD, "the derivative of twice by x");
    /* The name of a kernel, and of a function in it. */
    EXPECT_OK(define("float twice(float run) { float add_f32 = 2 * run; return add_f32; }"));
    EXPECT(clv_call(ctx, "twice", CLV_ARRAYS(ARRAY(CLV_I32, 1, 4))), CLV_F32, "(2,)", 2, 8);
    EXPECT_ERROR(define("float twice(float x) { return x; }"), CLV_ERR_NAME, "already");
}
END_TEST

START_TEST(a_compile_error_names_the_users_line) {
    static const char *const cases[][2] = {
        {"/* a\n b */ float g(float x) {\n  return oops;\n}\nfloat f(float x) { return g(x); }",
         "in f, line 3:\n  return oops;\n"},
        {"float g(float x) { return x; }\nfloat f(float x) { return g(); }", "line 2"},
        {"float f(float x, float t[]) {\n return t[x]; }", "line 2"},
        {"float f(float t[]) {\n\n t[0] = 1; return 0; }", "line 3"},
        {"float f(float t[]) {\n t.shape[0] = 9; return 0; }", "line 2"},
        {"int g(int t[]) { return t[0]; }\nint f(char t[]) { return g(t); }", "line 2"},
        {"int f(int t[]) {\n for (int k = 0; k < t[0]; k++) return t[k];\n}", "line 3"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        EXPECT_ERROR(clv_define_with(ctx, cases[k][0], NULL), CLV_ERR_BUILD, cases[k][1]);
    clv_define_options options = {.derivative_count = 2,
                                  .derivatives = (const char *[]){"1", "oops"}};
    EXPECT_ERROR(clv_define_with(ctx, "float f(float x, float *y) { return x; }", &options),
                 CLV_ERR_BUILD, "result 1 of f by x:\n  oops");
}
END_TEST

START_TEST(every_path_must_return) {
    const char *const lacking[] = {
        "float f(float x) { }",
        "float f(float x) { float y = 2 * x; /* return y; */ }",
        "float f(float x) { if (x > 0) return x; }",
        "int f(int x) { if (x) return 1; else return; }",
        "int f(int x) { for (int k = 0; k < x; k++) return k; }",
        "int f(int x) { while (1) { if (x > 3) break; return x; } }",
        "int f(int x) { switch (x) { case 0: return 1; case 1: return 0; } }",
    };
    for (size_t k = 0; k < sizeof lacking / sizeof *lacking; k++)
        EXPECT_ERROR(define(lacking[k]), CLV_ERR_BUILD, "return");
    EXPECT_OK(define("int first_even(int x) {\n"
                     "#define GIVE(y) return y\n"
                     "    int unused = 1.5;\n"
                     "    for (;; x++)\n"
                     "        switch (x % 2) { case 0: GIVE(x); default: continue; }\n"
                     "}"));
}
END_TEST

START_TEST(malformed_definitions_are_refused) {
    EXPECT_ERROR(define(NULL), CLV_ERR_ARGUMENT, "NULL");
    EXPECT_ERROR(define(""), CLV_ERR_SYNTAX, "ends");
    EXPECT_ERROR(define("float4 f(float4 x) { return x; }"), CLV_ERR_SYNTAX, "scalar type");
    EXPECT_ERROR(define("float f(float *x) { return *x; }"), CLV_ERR_SYNTAX, "a name");
    EXPECT_ERROR(define("float f(float x) { return x;"), CLV_ERR_SYNTAX, "}");
    EXPECT_ERROR(define("int f(int x) { return x; } int g(int x) { return x; }"), CLV_ERR_SYNTAX,
                 "one function");
    EXPECT_ERROR(define("int f(int a, int b, int c, int d, int e, int g, int h, int i, int j) {}"),
                 CLV_ERR_LIMIT, "8 parameters");
    EXPECT_ERROR(clv_define(ctx, "float f(float x, float y) {}", 1, (const char *[]){"1"}),
                 CLV_ERR_ARGUMENT, "derivatives");
    EXPECT_ERROR(clv_define(ctx, "int f(int x) { return x; }", 1, (const char *[]){"1"}),
                 CLV_ERR_TYPE, "int32");
}
END_TEST

START_TEST(derivatives_chain_through_names) {
    NEEDS_FP64();
    EXPECT_OK(clv_define(ctx, "double slope(double x, double k) { return 3 * k * x * x; }", 2,
                         (const char *[]){"6 * k * x", NULL}));
    EXPECT_OK(clv_define(ctx, "double cubic(double x, double k) { return k * x * x * x; }", 2,
                         (const char *[]){"slope", "x * x * x"}));
    clv_array *x = ARRAY(CLV_F64, 1, 2);
    clv_array *k = clv_num(ctx, 5);
    clv_array *loss = clv_sum(clv_call(ctx, "cubic", CLV_ARRAYS(x, k)));
    clv_array *first = clv_grad(loss, x);
    clv_array *second = clv_grad(clv_sum(first), x);
    EXPECT(first, CLV_F64, "(2,)", 15, 60);
    EXPECT(second, CLV_F64, "(2,)", 30, 60);
    EXPECT(clv_grad(loss, k), CLV_F64, "()", 9);
    EXPECT_ERROR(clv_grad(clv_sum(second), x), CLV_ERR_GRADIENT, "the derivative of slope by x");
}
END_TEST

DEVICE_TESTS(fuses_like_a_built_in, a_compile_error_brings_the_log_and_registers_nothing,
             a_compile_error_names_the_users_line, every_path_must_return,
             malformed_definitions_are_refused, derivatives_chain_through_names)
