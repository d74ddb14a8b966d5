/* Loops, conditions and functions. Python and NumPy gave the answers. */
#include "base/text.h"
#include "support/formulas.h"
#include "syntax/script.h"

#include <stdlib.h>
#include <string.h>

START_TEST(loops) {
    GIVES("s = 0\nfor i in range(5):\n    s += i\ns", "int64 10");
    GIVES("s = []\nfor i in range(9, 0, -4): s = s + [i]\ns + [i]", "int64 [9, 5, 1, 1]");
    GIVES("s = 7\nfor i in range(3, 3): s = 0\ns", "int64 7");
    GIVES("s = 0\nfor k, (a, b) in enumerate(zip((1, 2), [3, 4, 5]), 1): s += k * a * b\ns",
          "int64 19");
    GIVES("s = 0\nfor i in reversed(range(10 ** 15)):\n  s = i\n  break\ns",
          "int64 999999999999999");
    GIVES("A = zeros((2, 2))\nfor i, row in enumerate(A): row[i] = 1\nA",
          "float64 [[1.0, 0.0], [0.0, 1.0]]");
    GIVES("x = arange(4) + 1\nfor i, v in enumerate(x):\n  if i < 3: x[i + 1] += v\nx",
          "int64 [1, 3, 6, 10]");
    GIVES("x = ones(2)\nwhile sum(x) < 9: x *= 2\nx", "float64 [8.0, 8.0]");
    GIVES("s = 0\nfor i in range(9):\n  if i % 2: continue\n  if i > 4: break\n  s += i\nelse: s = "
          "-1\ns",
          "int64 6");
    GIVES("n = 2\nwhile n: n -= 1\nelse: n = 5\nn", "int64 5");
    GIVES("for i in range(3):\n  if i: s = s + [old]\n  else: s = []\n  old = i\ns",
          "int64 [0, 1]");
    GIVES("array(range(3)) + list(reversed((1, 2, 3))) + len(tuple(zip()))", "int64 [3, 3, 3]");
    REFUSES("for i in 3: pass\n1", CLV_ERR_TYPE, "range(n)");
    REFUSES("for i in range(1, 2, 0): pass\n1", CLV_ERR_ARGUMENT, "step");
    REFUSES("for i in (): pass\ni", CLV_ERR_NAME, "line 2, column 1: 'i' has no value");
    REFUSES("range(10 ** 9)", CLV_ERR_LIMIT, "at most");
    REFUSES("x = zeros(2)\nfor i in range(3):\n  x[i] = 1\nx", CLV_ERR_INDEX, "line 3");
}
END_TEST

START_TEST(conditions) {
    GIVES("x = 2\nif x < 1: y = 1\nelif x < 3: y = 2\nelse: y = 3\ny", "int64 2");
    GIVES("[0 or 5, 2 and 3, 0 and 1 // 0, 4 or 1 // 0, not 3, not [], not 1 > 2]",
          "int64 [5, 3, 0, 4, 0, 1, 1]");
    GIVES("[1 < 2 < 3, 3 > 2 > 2, 1 > 2 > 1 // 0, 1 == 1 != 2 <= 2]",
          "bool [True, False, False, True]");
    GIVES("[1 if 0 else 2 if 0 else 3, (1 // 0 if 0 else 4) + 1, 6 if 1 < 2 < 3 and 1 else 1 // 0]",
          "int64 [3, 5, 6]");
    GIVES("x = arange(3); x if any(x > 1) and not all(x) else -x", "int64 [0, 1, 2]");
    GIVES("x = None; [x is None, 0 is not None, 1 if nan else 0, 1 if 1j else 0]",
          "int64 [1, 1, 1, 1]");
    REFUSES("if arange(2): pass\n1", CLV_ERR_SHAPE, "any(a)");
}
END_TEST

START_TEST(functions) {
    GIVES("def f(x, k=2):\n  '''Scales.\n  '''\n  return x * k\n[f(1), f(f(1), k=5), f(k=1, x=3)]",
          "int64 [2, 10, 3]");
    GIVES("x = 1\ndef f(y):\n  x = y + z\n  return x, y\nz = 10\nf(2) + (x,)", "int64 [12, 2, 1]");
    GIVES("def twice(f, x): return f(f(x))\ndef sin(x): return x + 1\ntwice(sin, 1) + np.sin(0)",
          "float64 3.0");
    GIVES("def first(x):\n  for i in range(9):\n    if x[i]: return i\nfor k in range(2): s = "
          "first([0, 0, 1])\ns + k",
          "int64 3");
    GIVES("def clear(a): a[0] = 0\nt = arange(2) + 1\nclear(t)\nt", "int64 [0, 2]");
    GIVES("def bump():\n  x[...] += 1\n  return 0\nx = zeros(1)\n(x + 5) + bump() + x",
          "float64 [6.0]");
    GIVES("def f(): return t\nx = ones(1)\nt = x * 2\nx[0] = 0\nf()", "float64 [2.0]");
    GIVES("def exp(a): return a[::-1]\nx = arange(4)\nx[x > 1] = exp(x[x > 1])\nx",
          "int64 [0, 1, 3, 2]");
    REFUSES("def f(x):\n  return x[9]\nf([1])", CLV_ERR_INDEX, "line 2");
    REFUSES("def f(x): return x\nf()", CLV_ERR_ARGUMENT, "line 2, column 1: the argument 'x' of f");
    REFUSES("def f(x): return x\nf(1, 2)", CLV_ERR_ARGUMENT, "takes 1 argument");
    REFUSES("def f(x): return x\nf(1, x=2)", CLV_ERR_ARGUMENT, "twice");
    REFUSES("def f(x, x): pass", CLV_ERR_SYNTAX, "one name");
    REFUSES("n = 1\ndef f(): n += 1\nn", CLV_ERR_NAME, "is a local");
    REFUSES("def f():\n  def g(): pass", CLV_ERR_SYNTAX, "inside another");
    REFUSES("def rate(): pass\nrat()", CLV_ERR_NAME, "did you mean 'rate'");
}
END_TEST

START_TEST(layout) {
    GIVES("\xEF\xBB\xBFif 1:\r\n\tif 0:\r\n\t\ta = 1\r\n# note\r\n\r\n\telse:\r\n\t\ta = (2 "
          "+\r\n3)\r\na",
          "int64 5");
    GIVES("    s = 0\n  for i in 1, 2:\n      s += i\n s", "int64 3");
    GIVES("s = 0; for i in 1, 2: s += i; s *= 2\ns", "int64 8");
    REFUSES("if 1:\n1", CLV_ERR_SYNTAX, "line 2, column 1: expected an indented block");
    REFUSES("if 1:", CLV_ERR_SYNTAX, "indented block");
    REFUSES("if 1\n  pass", CLV_ERR_SYNTAX, "expected ':'");
    REFUSES("if 1:\n    pass\n  pass", CLV_ERR_SYNTAX, "line 3, column 3: this indentation");
    REFUSES("if 1:\n  pass\n    pass", CLV_ERR_SYNTAX, "line 3");
    REFUSES("if 1: pass\n  pass", CLV_ERR_SYNTAX, "block ended");
    REFUSES("if 1:\n\tpass\n        pass", CLV_ERR_SYNTAX, "tabs and spaces");
    REFUSES("break", CLV_ERR_SYNTAX, "not inside a loop");
    REFUSES("return 1", CLV_ERR_SYNTAX, "last line is the result");
    REFUSES("if 1: 2", CLV_ERR_SYNTAX, "no value");
}
END_TEST

START_TEST(new_words_can_still_be_names) {
    GIVES("not = 5; if = [2]; for, def = 1, 2; not - if[0] * for + def", "int64 5");
    GIVES("while = 1; while += 1; break = pass = import = 3; else = 4; return = 5; break; pass\n"
          "while + import + else + return",
          "int64 14");
    GIVES("and = or = is = 1; e = range = print = 2; and + or + is + e + range + print", "int64 9");
    GIVES("np = add = arange(3); np.sum() + add.size", "int64 6");
    clv_array *values[] = {clv_int(ctx, 5), ARRAY(CLV_I64, 1, 2)};
    EXPECT(clv_formula(ctx, "not - np.sum()", "not, np", 2, values), CLV_I64, "()", 2);
}
END_TEST

START_TEST(limits_refuse_quickly) {
    REFUSES("def f(n): return f(n - 1)\nf(1)", CLV_ERR_LIMIT, "no recursion");
    REFUSES("def f(): return g()\ndef g(): return f()\nf()", CLV_ERR_LIMIT, "no recursion");
    Text doubling = {0};
    Text chain = {0};
    Text blocks = {0};
    text_append(&doubling, "def f0(): return\n");
    text_append(&chain, "def f0(): return\n");
    for (int k = 1; k <= MAX_NESTING + 1; k++) {
        text_format(&doubling, "def f%d(): f%d(); f%d()\n", k, k - 1, k - 1);
        text_format(&chain, "def f%d(): f%d()\n", k, k - 1);
        text_format(&blocks, "%*sif 1:\n", k, "");
    }
    text_append(&doubling, "f60()");
    text_format(&chain, "f%d()", MAX_NESTING);
    text_format(&blocks, "%*sif 1:\n%*spass", MAX_NESTING + 2, "", MAX_NESTING + 3, "");
    REFUSES(text_string(&doubling), CLV_ERR_LIMIT, "more calls than the limit");
    REFUSES(text_string(&chain), CLV_ERR_LIMIT, "nest deeper");
    REFUSES(text_string(&blocks), CLV_ERR_LIMIT, "nesting");
}
END_TEST

START_TEST(nothing_goes_stale) {
    GIVES("y = arange(4.0); m = mean(y); y -= m; y + m", "float64 [0.0, 1.0, 2.0, 3.0]");
    GIVES("x = ones(2); t = [(x + 1,)]; x[0] = 5; t[0][0]", "float64 [2.0, 2.0]");
    GIVES("x = ones(2); t, x[0] = x * 2, 5; t", "float64 [2.0, 2.0]");
    GIVES("x = ones(2); t = x * 2; accumulate(x[[0, 0]], 1); t + x", "float64 [5.0, 3.0]");
    GIVES("p = structs(columns(a=[1], b=[2])); t = p.a + p.b; p[...] = 0; t", "int64 [3]");
    GIVES("x = ones(2)\ns = 0\nfor v in x * 2:\n  x[...] = 0\n  s += v\ns", "float64 4.0");
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    clv_array *twice = clv_add(x, x);
    EXPECT(clv_formula(ctx, "x[0] = 9; twice + x", CLV_ARGS(x, twice)), CLV_F32, "(2,)", 11, 6);
    twice = clv_add(x, x);
    EXPECT_ERROR(clv_run(ctx, "x[0] = 0; twice[0] = 1", CLV_ARGS(x, twice)), CLV_ERR_READ_ONLY,
                 "expression");
}
END_TEST

START_TEST(computed_locals_are_written) {
    GIVES("t = arange(3) + 1; t[0] = 5; t", "int64 [5, 2, 3]");
    GIVES("a = b = arange(3) + 1; c = a * 1; v = b[::-1].reshape(3, 1).T; v[0, 0] = 9; [a, c]",
          "int64 [[1, 2, 9], [1, 2, 3]]");
    GIVES("t = arange(3) + 1; v = t[1:]; t += 10; v", "int64 [12, 13]");
    GIVES("t = arange(3) + 1; r = tile(t, 1); t[t > 1] = 0; [t, r]",
          "int64 [[1, 0, 0], [1, 2, 3]]");
    GIVES("t = arange(3) + 1; p = t[0]; t[0] = 5; q = t[[0]]; t[0] = 7; q + p", "int64 [6]");
    GIVES("s = sum(arange(3)); old = s; s += 0.5; [old, s]", "float64 [3.0, 3.5]");
    GIVES("x = ones(1); p = columns(a=x, b=x * 2); p.b[0] = 5; p.a[0] = 7; x + p.b",
          "float64 [12.0]");
    GIVES("z = ones(1) * 1j; z.real[0] = 2; z", "complex128 [2.0+1.0j]");
}
END_TEST

static int64_t growth(const char *counter, const char *text, clv_array *x, clv_array *n) {
    int64_t before = clv_counter(ctx, counter);
    EXPECT_OK(clv_run(ctx, text, CLV_ARGS(x, n)));
    return clv_counter(ctx, counter) - before;
}

START_TEST(unread_values_are_not_stored) {
    clv_array *x = COUNTING(CLV_F32, 4);
    clv_array *n = clv_int(ctx, 3);
    ck_assert_int_eq(growth("bytes_allocated", "t = x + 1; x = t * 2; t = x * 3; x += t", x, n), 0);
    ck_assert_int_eq(growth("launches", "for i in range(n):\n  t = x + i\n  x = t * 2", x, n), 1);
    ck_assert_int_eq(growth("bytes_allocated", "t = x + 1; v = t[:1]; x[1:] = 0; x[:1] = v", x, n),
                     4);
}
END_TEST

typedef struct Watcher {
    int64_t stop_at, trip_count;
} Watcher;

static int stop_at_trip(void *data, const clv_progress *progress) {
    Watcher *watcher = data;
    watcher->trip_count = progress->trip_count;
    return progress->trips_done >= watcher->stop_at;
}

START_TEST(more_trips_build_nothing) {
    const char *text = "u = x * 2\nt = 0.0\nfor i in range(n):\n  t += 0.5\n"
                       "  u = u / 2 + x[i % 4] * i + t\nx = u";
    clv_array *x = COUNTING(CLV_F32, 4);
    growth("builds", text, x, clv_int(ctx, 8));
    ck_assert_int_eq(growth("builds", text, x, clv_int(ctx, 80)), 0);
    ck_assert_int_eq(growth("launches", text, x, clv_int(ctx, 80)), 4);
    GIVES("t = 0.0\nfor i in range(200): t += 0.5\nt", "float64 100.0");
}
END_TEST

START_TEST(replayed_trips_keep_the_hosts_arithmetic) {
    GIVES(
        "x = zeros(1, float32); t = 1e9\nfor i in range(6): t += 1; x += t - 1e9 + sin(0.0 * i)\nx",
        "float32 [21.0]");
    GIVES("x = zeros(2)\nfor i in range(9):\n  if i % 4 == 3: x[1] += x[0]\n  x[0] += i\nx",
          "float64 [36.0, 24.0]");
    GIVES("x = zeros(4, int32)\nfor i in range(-3, 4): x[i] += i\nx", "int32 [0, -2, 0, 2]");
    GIVES("W = ones((6, 1))\nfor t in range(5): W[t + 1] = W[t] - grad(sum(W[t] ** 2), W[t]) / "
          "4\nW[5]",
          "float64 [0.03125]");
    GIVES("x = zeros(1)\nfor i in range(6): a = 0.5 * i; x += grad(sum(a * a + x * 0), a)\nx",
          "float64 [15.0]");
    clv_array *x = ARRAY(CLV_U8, 0, 0, 0, 0);
    EXPECT_ERROR(clv_run(ctx, "for i in range(9):\n  x[0] += 1\n  x[i] += 1", CLV_ARGS(x)),
                 CLV_ERR_INDEX, "line 3");
    EXPECT(x, CLV_U8, "(4,)", 6, 1, 1, 1);
    EXPECT_ERROR(clv_run(ctx, "for i in range(9): x[...] = i * 60", CLV_ARGS(x)), CLV_ERR_TYPE,
                 "300");
    EXPECT(x, CLV_U8, "(4,)", 240, 240, 240, 240);
}
END_TEST

START_TEST(a_callback_cancels) {
    Watcher watcher = {.stop_at = 3};
    clv_context *own =
        clv_open_with(&(clv_options){.progress = stop_at_trip, .progress_data = &watcher});
    clv_array *x = clv_zeros(own, CLV_I32, CLV_DIMS(1));
    EXPECT_ERROR(clv_run(own, "for i in range(9): x += 1", CLV_ARGS(x)), CLV_ERR_CANCELLED,
                 "cancelled");
    ck_assert_int_eq(watcher.trip_count, 9);
    EXPECT_ERROR(clv_run(own, "while True: x += 10", CLV_ARGS(x)), CLV_ERR_CANCELLED, "line 1");
    ck_assert_int_eq(watcher.trip_count, -1);
    EXPECT(x, CLV_I32, "(1,)", 33);
    clv_close(own);
}
END_TEST

START_TEST(explaining_shows_one_trip) {
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    char *report = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&report, &length);
    EXPECT_OK(clv_explain_formula(ctx, "while x[0] < 9:\n  x += 1", CLV_ARGS(x), stream));
    fclose(stream);
    ck_assert_ptr_nonnull(strstr(report, ">>> while x[0] < 9\n>>> x += 1\n"));
    free(report);
    EXPECT(x, CLV_F32, "(2,)", 1, 2);
}
END_TEST

DEVICE_TESTS(loops, conditions, functions, layout, new_words_can_still_be_names,
             limits_refuse_quickly, nothing_goes_stale, computed_locals_are_written,
             unread_values_are_not_stored, more_trips_build_nothing,
             replayed_trips_keep_the_hosts_arithmetic, a_callback_cancels,
             explaining_shows_one_trip)
