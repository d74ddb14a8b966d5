/* The user's functions with helpers, several results and array parameters. */
#include "support/support.h"

#include <math.h>
#include <string.h>

static clv_status define(const char *source) {
    return clv_define_with(ctx, source, NULL);
}

static clv_array *formula(const char *text, clv_array *x) {
    return clv_formula(ctx, text, CLV_ARGS(x));
}

static void define_pick(void) {
    static bool defined;
    if (!defined)
        EXPECT_OK(define("float pick(long i, const float table[]) { return table[i]; }"));
    defined = true;
}

START_TEST(each_text_keeps_its_names_to_itself) {
    static const char text[] = "#define min(a, b) ((a) + (b)) /* not\n the least */\n"
                               "enum Size { N = 2, x };\n"
                               "typedef struct Pair { float w[N], gain; } Pair;\n"
                               "constant float gain = 10, w[N] = {1, 2};\n"
                               "float later(const Pair *p);\n"
                               "inline float sqrt(float a) { return -sqrt(a); }\n"
                               "float first(float a) {\n"
                               "    Pair p = {{w[0], w[1]}, gain};\n"
                               "    return min(later(&p), sqrt(a)) + ((float2)(x, '}')).x;\n"
                               "}\n"
                               "float later(const Pair *p) { return p->gain * p->w[1]; }\n";
    EXPECT_OK(clv_define_with(ctx, text, &(clv_define_options){.name = "first"}));
    EXPECT_OK(define("constant float gain = 3;\n"
                     "float later(float a) { return min(a, gain); }\n"
                     "float second(float a) { return later(a) + sqrt(a); }"));
    EXPECT(formula("first(x) + 100 * second(x) + first(x)", ARRAY(CLV_F32, 1, 4)), CLV_F32, "(2,)",
           244, 542);
    EXPECT_ERROR(formula("later(x)", ARRAY(CLV_F32, 1)), CLV_ERR_NAME, "later");
}
END_TEST

/* How often the explanation of a formula calls a function with several results. */
static int count_calls(const char *text, clv_array *x) {
    char *explanation = NULL;
    FILE *stream = open_memstream(&explanation, &(size_t){0});
    EXPECT_OK(clv_explain_formula(ctx, text, CLV_ARGS(x), stream));
    fclose(stream);
    int count = 0;
    for (const char *at = explanation; (at = strstr(at, "_results v")); at++)
        count++;
    free(explanation);
    return count;
}

START_TEST(several_results_come_from_one_call) {
    NEEDS_FP64();
    EXPECT_OK(define("int collatz(long n, double *peak, bool *odd, float2 *z) {\n"
                     "    int steps = 0;\n"
                     "    for (*odd = n & 1, *z = (float2)(n, -n); n > 1; steps++) {\n"
                     "        n = n & 1 ? 3 * n + 1 : n / 2;\n"
                     "        *peak = fmax(*peak, n);\n"
                     "    }\n"
                     "    return steps;\n"
                     "}"));
    clv_array *x = ARRAY(CLV_I32, 1, 3, 6), *results[4];
    EXPECT_OK(clv_call_many(ctx, "collatz", CLV_ARRAYS(x), 4, results));
    EXPECT(results[0], CLV_I32, "(3,)", 0, 7, 8);
    EXPECT(results[1], CLV_F64, "(3,)", 0, 16, 16);
    EXPECT(results[2], CLV_BOOL, "(3,)", 1, 1, 0);
    EXPECT(results[3], CLV_C64, "(3,)", 1, -1, 3, -3, 6, -6);
    static const char both[] = "s, p, _, _ = collatz(x + 0); s + p";
    EXPECT(formula(both, x), CLV_F64, "(3,)", 0, 23, 24);
    ck_assert_int_eq(count_calls(both, x), 1);
    EXPECT(clv_field(formula("collatz(columns(a=x, b=2 * x))[0]", x), "b"), CLV_I32, "(3,)", 1, 8,
           9);
    EXPECT_ERROR(clv_call(ctx, "collatz", CLV_ARRAYS(x)), CLV_ERR_ARGUMENT, "4 results");
    EXPECT_ERROR(clv_call_many(ctx, "collatz", CLV_ARRAYS(x), 4, NULL), CLV_ERR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(results_fuse_into_every_kind_of_kernel) {
    define_pick();
    EXPECT_OK(define("void two(int i, const float t[], float *a, float *b) {\n"
                     "    *a = t[i % t.shape[0]], *b = i % 3;\n"
                     "}"));
    static const char *const uses[] = {"a * b",
                                       "sum(a * b, axis=0)",
                                       "a - sum(a * b, axis=1, keepdims=True) + b",
                                       "(a @ b.T) + 1",
                                       "cumsum(a, 1)[::2].T",
                                       "stack([a, b], axis=-1)",
                                       "argmax(a + b)",
                                       "add.reduceat((a + b).ravel(), [0, 9, 9, 70])",
                                       "a + b[0]"};
    test_plan_as_large();
    clv_array *x = COUNTING(CLV_I32, 17, 35), *t = ARRAY(CLV_F32, 3, 1, 4, 1, 5, 9, 2);
    for (size_t k = 0; k < sizeof uses / sizeof *uses; k++) {
        char own[128], plain[128];
        snprintf(own, sizeof own, "a, b = two(x, t); b.shape; %s", uses[k]);
        snprintf(plain, sizeof plain, "a, b = t[x %% 7], float32(x %% 3); b.shape; %s", uses[k]);
        clv_array *got = clv_copy(clv_formula(ctx, own, CLV_ARGS(x, t)));
        clv_array *want = clv_copy(clv_formula(ctx, plain, CLV_ARGS(x, t)));
        EXPECT(clv_all(clv_equal(got, want)), CLV_BOOL, "()", 1);
    }
}
END_TEST

START_TEST(an_array_is_read_through_any_view) {
    NEEDS_FP64();
    EXPECT_OK(define("float at(const float g[][], int i, int j) { return g[i][j]; }\n"
                     "float cell(int k, const float grid[][]) {\n"
                     "    return at(grid, k / grid.shape[1], k % grid.shape[1]);\n"
                     "}"));
    static const char *const views[] = {
        "x[::-1, 1::2].T",       "broadcast_to(x[1], (2, 4))", "structs(columns(a=int8(x), b=x)).b",
        "roll(x, 1, 1)[[2, 0]]", "x.T.reshape(2, 6)",          "int16(x) + 1",
        "cumsum(x, 0).T",        "sum(x, 0, keepdims=True)",   "x @ x.T"};
    clv_array *x = COUNTING(CLV_F32, 3, 4);
    for (size_t k = 0; k < sizeof views / sizeof *views; k++) {
        clv_array *view = formula(views[k], x);
        double want[12];
        size_t count = (size_t)clv_size(view);
        clv_array *got = clv_copy(formula("cell(arange(x.size), x)", view));
        EXPECT_OK(clv_read(view, CLV_F64, want, count * sizeof *want));
        char shape[16];
        snprintf(shape, sizeof shape, "(%zu,)", count);
        EXPECT_VALUES(got, 0, CLV_F32, shape, count, want);
    }
    EXPECT_OK(define("double2 only(const double2 z[], const bool m[], const uchar i[]) {\n"
                     "    return m[1] ? z[i[i[0]]] : z[0];\n"
                     "}"));
    EXPECT(formula("only(x[1] + 2j, x[0] > 0, uint8(x[0, ::-1] % 2 + 1))", x), CLV_C128, "()", 6,
           2);
    EXPECT_ERROR(formula("cell(0, x[0])", x), CLV_ERR_SHAPE, "grid of cell is 2-d");
    EXPECT_ERROR(formula("cell(0, columns(a=x))", x), CLV_ERR_TYPE, "field");
    EXPECT_ERROR(formula("only(x[0], x[0], x[0])", x), CLV_ERR_TYPE, "m of only");
}
END_TEST

START_TEST(reads_come_before_writes) {
    define_pick();
    clv_array *x = ARRAY(CLV_F32, 10, 20, 30, 40), *i = ARRAY(CLV_I64, 3, 0, 1, 2);
    clv_array *before = clv_call(ctx, "pick", CLV_ARRAYS(i, x));
    EXPECT_OK(clv_run(ctx, "x[1:] = pick(i[1:], x)", CLV_ARGS(x, i)));
    EXPECT(x, CLV_F32, "(4,)", 10, 10, 20, 30);
    EXPECT_ERROR(clv_copy(before), CLV_ERR_STALE, "");
    EXPECT_OK(clv_run(ctx, "x[1:], x[0] = 7, pick(3, x)", CLV_ARGS(x)));
    EXPECT(x, CLV_F32, "(4,)", 30, 7, 7, 7);
    EXPECT_OK(clv_run(ctx, "for _ in range(3):\n    x[...] = pick(i, x) + 1", CLV_ARGS(x, i)));
    EXPECT(x, CLV_F32, "(4,)", 10, 10, 10, 33);
    EXPECT_OK(clv_run(ctx, "add.at(x, i // 2 + 2, pick(i, x))", CLV_ARGS(x, i)));
    EXPECT(x, CLV_F32, "(4,)", 10, 10, 30, 76);

    int64_t launches = clv_counter(ctx, "launches");
    clv_array *y = clv_empty_like(x);
    EXPECT_OK(clv_run(ctx, "y = 2 * pick(3 - i, x[::-1]) + pick(0, x)", CLV_ARGS(x, i, y)));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 2); /* one clears the record */
    EXPECT(y, CLV_F32, "(4,)", 162, 30, 30, 70);
}
END_TEST

START_TEST(a_bad_index_is_reported_and_reads_nothing) {
    define_pick();
    clv_array *x = COUNTING(CLV_F32, 6);
    EXPECT_ERROR(formula("copy(pick(arange(40) // 10, x[:3]))", x), CLV_ERR_INDEX,
                 "in pick, reading table: index 3 is out of range for axis 0, of length 3");
    EXPECT_ERROR(formula("copy(pick(-1, x))", x), CLV_ERR_INDEX, "index -1 ");
    EXPECT_ERROR(formula("copy(pick(2 ** 32, x))", x), CLV_ERR_INDEX, "index 4294967296 ");
    EXPECT_ERROR(formula("copy(pick(0, x[:0] + 1))", x), CLV_ERR_INDEX, "length 0");
    EXPECT_ERROR(clv_run(ctx, "x[...] = sort(pick(arange(1, 7), x))", CLV_ARGS(x)), CLV_ERR_INDEX,
                 "index 6 ");
    EXPECT(formula("pick(arange(3), x)", x), CLV_F32, "(3,)", 0, 1, 2);
    EXPECT_EMPTY(formula("pick(arange(0), x[:0])", x), CLV_F32, "(0,)");

    EXPECT_OK(define("int after(int how, float y, const float t[][]) {\n"
                     "    long i = 0;\n"
                     "    if (how == 0) while (t[0][i++] < y);\n"
                     "    else if (how == 1) do i++; while (t[0][i - 1] < y);\n"
                     "    else for (;;) if (t[0][i++] >= y) break;\n"
                     "    return i;\n"
                     "}"));
    EXPECT(formula("after(arange(3), 2, x[None])", x), CLV_I32, "(3,)", 3, 3, 3);
    EXPECT_ERROR(formula("copy(after(arange(3), 9, x[None]))", x), CLV_ERR_INDEX, "for axis 1");
}
END_TEST

START_TEST(idle_lanes_and_items_make_no_bad_index) {
    define_pick();
    clv_array *x = clv_ones(ctx, CLV_I32, CLV_DIMS(19, 33)), *t = ARRAY(CLV_F32, 7);
    static const char *const texts[] = {"pick(x @ x.T - 33, t)",
                                        "float32(x) * pick(max(x, axis=1, keepdims=True) - 1, t)"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++)
        EXPECT(clv_min(clv_copy(clv_formula(ctx, texts[k], CLV_ARGS(x, t)))), CLV_F32, "()", 7);
}
END_TEST

START_TEST(each_result_has_its_derivatives) {
    NEEDS_FP64();
    static const char text[] = "double cube(double a) { return a * a * a; }\n"
                               "void pair(double x, const double w[], double k, double *p,\n"
                               "          int *n, double *q) {\n"
                               "    *p = w[1] * cube(x) * k, *n = 1, *q = x * x / k;\n"
                               "}";
    EXPECT_OK(clv_define_with(
        ctx, "double dq(double x, double w[], double k) { return 2 * x / k; }",
        &(clv_define_options){NULL, 3, (const char *[]){"2 / k", NULL, NULL}, {0}}));
    const char *derivatives[] = {
        "3 * w[1] * x * x * k", NULL, "w[1] * cube(x)", NULL, NULL, NULL, "dq", NULL, NULL};
    EXPECT_OK(clv_define_with(ctx, text, &(clv_define_options){NULL, 9, derivatives, {0}}));
    clv_array *x = ARRAY(CLV_F64, 1, 2), *w = ARRAY(CLV_F64, 0, 5), *k = clv_num(ctx, 4), *y[3];
    EXPECT_OK(clv_call_many(ctx, "pair", CLV_ARRAYS(x, w, k), 3, y));
    EXPECT(clv_grad(clv_sum(clv_add(y[0], clv_mul(y[1], y[2]))), x), CLV_F64, "(2,)", 60.5, 241);
    EXPECT(clv_grad(clv_sum(y[0]), k), CLV_F64, "()", 45);
    EXPECT(clv_grad(clv_sum(clv_grad(clv_sum(y[2]), x)), x), CLV_F64, "(2,)", 0.5, 0.5);
    EXPECT_ERROR(clv_grad(clv_sum(y[2]), k), CLV_ERR_GRADIENT, "pair has no derivative by k");
    EXPECT_ERROR(clv_grad(clv_sum(y[0]), w), CLV_ERR_GRADIENT, "by its array w");
    EXPECT_ERROR(clv_define(ctx, "double f(double x, double w, double k) { return x; }", 3,
                            (const char *[]){"dq", NULL, NULL}),
                 CLV_ERR_TYPE, "same types");
}
END_TEST

START_TEST(errors_name_the_users_line) {
    static const struct {
        const char *text;
        clv_status status;
        const char *words;
    } cases[] = {
        {"float f(float t[][]) {\n return t[0]; }", CLV_ERR_SYNTAX, "line 2: expected \"[\""},
        {"float f(float t[][]) { return t[0, 1]; }", CLV_ERR_SYNTAX, "[i][j]"},
        {"float f(float t[][3]) { return 0; }", CLV_ERR_SYNTAX, "\"[]\" for each axis"},
        {"float f(float x) {\n return (x;\n}", CLV_ERR_SYNTAX, "line 3: expected \")\""},
        {"float f(float x) { return x; }\n}", CLV_ERR_SYNTAX, "line 2"},
        {"float f(int i, const float *t) { return t[i]; }", CLV_ERR_SYNTAX, "table[]"},
        {"void f(int i, int *a, int j) {}", CLV_ERR_SYNTAX, "after all inputs"},
        {"void f(int i) {}", CLV_ERR_SYNTAX, "a result"},
        {"int f(void) { return 1; }", CLV_ERR_SYNTAX, "scalar type"},
        {"kernel void f(global int *a) {}", CLV_ERR_SYNTAX, "plain function"},
        {"constant int n = 1;", CLV_ERR_SYNTAX, "a function"},
        {"int f(int x, int *a, int *b, int *c, int *d, int *e, int *g, int *h, int *i) {}",
         CLV_ERR_LIMIT, "8 results"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        EXPECT_ERROR(define(cases[k].text), cases[k].status, cases[k].words);
    static const char text[] = "float f(float x, float *y) { return x; }";
    clv_define_options options = {.name = "g"};
    EXPECT_ERROR(clv_define_with(ctx, text, &options), CLV_ERR_NAME, "named g");
    EXPECT_ERROR(clv_define(ctx, text, 0, NULL), CLV_ERR_SYNTAX, "clv_define_with");
}
END_TEST

/* A text that is cut anywhere is refused, unless what is left is whole. */
START_TEST(a_cut_text_is_refused) {
    char text[] =
        "enum { A = 1 }; /* c */ struct S { int a; }; __attribute__((pure)) int\n"
        "#define B \\\n 'x'\n cut(unsigned t[][], int *y) { do *y = t[A][B]; while (0); }";
    for (size_t length = sizeof text - 1; length-- > 0;) {
        text[length] = '\0';
        EXPECT_ERROR(define(text), CLV_ERR_SYNTAX, "line ");
    }
}
END_TEST

DEVICE_TESTS(each_text_keeps_its_names_to_itself, several_results_come_from_one_call,
             results_fuse_into_every_kind_of_kernel, an_array_is_read_through_any_view,
             reads_come_before_writes, a_bad_index_is_reported_and_reads_nothing,
             idle_lanes_and_items_make_no_bad_index, each_result_has_its_derivatives,
             errors_name_the_users_line, a_cut_text_is_refused)
