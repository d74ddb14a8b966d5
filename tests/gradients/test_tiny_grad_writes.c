/* Gradients through writes, loops and captures. Each answer was worked out by hand.
 * tests/judge/judge_gradients.py checks random programs against differences. */
#include "support/formulas.h"

#include <math.h>

#define X3 "x = array([1., 2, 3]); "

START_TEST(writes_and_new_arrays_pass_gradients) {
    GIVES(X3 "v = zeros_like(x); v[1:] = 3 * x[1:]; grad(sum(v ** 2) + sum(x), x)",
          "float64 [1.0, 37.0, 55.0]");
    GIVES(X3 "grad(sum((x * x).flatten()) + sum(x), x)", "float64 [3.0, 5.0, 7.0]");
    GIVES(X3 "grad(sum(array([x[0] * x[1], x[2]])) + sum(x), x)", "float64 [3.0, 2.0, 2.0]");
    GIVES(X3 "d = components(a=x[0] * x[1], b=x[2]); grad(sum(d) + sum(x), x)",
          "float64 [3.0, 2.0, 2.0]");
    GIVES(X3 "y = zeros(2); accumulate(y[[0, 0, 1]], x); grad(sum(y ** 2) + sum(x), x)",
          "float64 [7.0, 7.0, 7.0]");
    GIVES(X3 "u = x * 2; u[0] = 0; grad(sum(u) + sum(x), x)", "float64 [1.0, 3.0, 3.0]");
    GIVES(X3 "v = zeros(2); v[[1, 0, 1]] = x; grad(sum(v), x)", "float64 [0.0, 1.0, 1.0]");
    GIVES(X3 "v = sqrt(x - 2) * [nan, inf, 2]; v[:2] = 0; grad(sum(v), x)",
          "float64 [0.0, 0.0, 1.0]");
    GIVES(X3 "v = copy(x); v[0] = x[2] ** 2; grad(sum(v), x)", "float64 [0.0, 0.0, 6.0]");
    GIVES(X3 "v = ones(1); minimum.at(v, [0, 0, 0], x); grad(v[0], x)", "float64 [0.5, 0.0, 0.0]");
    GIVES("x = ones(2, float16); v = x / 4096; v[0] *= 4096; grad(sum(v) / 65536 ** 0.5, x) * 4096",
          "float16 [16.0, 0.00390625]");
    GIVES("a = ones(2); z = array([1 + 2j, 3j]); grad(norm(a * z), a)",
          "float64 [1.3363062, 2.4053512]");
}
END_TEST

START_TEST(fields_of_structs_pass_gradients) {
#define STRUCTS X3 "s = structs(columns(a=x, n=int32([1, 2, 3]), b=float32(x * x))); "
    GIVES(STRUCTS "s[0] = s[2]; s.a[1] *= s.n[1]; grad(sum(s.a + s.b), x)",
          "float64 [0.0, 6.0, 14.0]");
    GIVES(STRUCTS "t = array(s); t.a[1:] = t.b[:2]; grad(sum(t.a), s).b",
          "float32 [1.0, 1.0, 0.0]");
    GIVES(STRUCTS "v = s.a * 2; v[0] = 0; s -= 0.5 * grad(sum(v), s); s.a + s.n",
          "float64 [2.0, 3.0, 5.0]");
    REFUSES(X3 "v = x * 2; v[0] = 0; grad(sum(v.view(float32)), x)", CLV_ERR_GRADIENT, "bits");
}
END_TEST

START_TEST(a_variable_is_what_it_holds_now) {
    GIVES(X3 "u = x * 2; x[0] = 0; grad(sum(u) + sum(x), x)", "float64 [1.0, 3.0, 3.0]");
    GIVES(X3 "u = x * 2; x[0] = 0; jvp(sum(u) + sum(x), x, [1, 10, 100])", "float64 331.0");
    GIVES(X3 "u = array(x); x *= 2; grad(sum(u * x), x)", "float64 [1.0, 2.0, 3.0]");
    GIVES(X3 "y = ones(3); u = x * y; y[0] = 7; grad(sum(u), x)", "float64 [1.0, 1.0, 1.0]");
    GIVES(X3 "v = array(3 * x); g, h = grad(sum(v * v), (x, v)); g + h / 2",
          "float64 [21.0, 42.0, 63.0]");
    REFUSES(X3 "u = x * 2; x[x < 2] = 0; grad(sum(u) + sum(x), x)", CLV_ERR_GRADIENT, "mask");
}
END_TEST

START_TEST(a_variable_may_be_computed_or_part_of_what_is_written) {
    GIVES("w = ones(2) * 2; l = sum(w * w); w[0] = 1; grad(l + sum(w), w)", "float64 [1.0, 5.0]");
    GIVES(X3 "w = x * 2; u = array(3 * w); w[0] = 1; grad(sum(u) + sum(w), w)",
          "float64 [1.0, 4.0, 4.0]");
    GIVES("w = ones(1)\nfor k in range(2):\n  w = w - 1\n  u = 3 * w\ngrad(sum(u + w), w)",
          "float64 [4.0]");
    GIVES("w = ones(1)\nfor k in range(3):\n  w = w - grad(sum(w * w), w) / 4\n"
          "  w = w - grad(sum(w * w), w) / 4\nw",
          "float64 [0.015625]");
    GIVES("H = ones((2, 2)); H[1] = 3 * H[0]; grad(sum(H), H[0])", "float64 [4.0, 4.0]");
    GIVES("H = ones((2, 2)); H[1] = H[0, [1, 1]]; u = array(H); grad(sum(u), H[0])",
          "float64 [1.0, 3.0]");
    GIVES("H = ones((2, 1))\nfor t in range(5):\n  g = grad(sum(H), H[0])\n  H[1] += 2 * H[0]\ng",
          "float64 [9.0]");
    GIVES("p = components(a=ones(1), b=zeros(1))\nfor t in range(20): p.b += p.a\n"
          "grad(sum(p), p.a)",
          "float64 [21.0]");
}
END_TEST

/* `a` is used before it gets the name that the gradient is asked by, and a write then stores it. */
START_TEST(a_computed_variable_may_have_other_names) {
#define USED "x = copy(arange(2.) + 1); a = x * 2; s = sum(a * a); x[0] = 0\n"
#define SLOPE "def slope(s, b=None): return grad(s + sum(b), b)\n"
    const char *const texts[] = {
        USED "b = a; grad(s + sum(b), b)",
        USED "k, (c, _) = 1, [a[::-1], 0]; b = c[::-1] if k else x; grad(s + sum(b), b)",
        USED "for k, b in enumerate([a]): g = grad(s + sum(b), b)\ng",
        SLOPE USED "slope(s, a)",
        SLOPE USED "slope(b=a.reshape(2), s=s)",
        SLOPE USED "f = slope; f(s, a)",
        "def same(v): return v\n" USED "b = same(a); grad(s + sum(b), b)",
        USED "b, = split(a, 1); grad(s + sum(b), b)",
        USED "b = unstack(a[None])[0]; grad(s + sum(b), b)",
        USED "b, _ = broadcast_arrays(a, x); grad(s + sum(b), b)",
        USED "some = [x]; more = [a]; b = (some + 2 * more)[2]; grad(s + sum(b), b)",
        USED "p = columns(a=a); grad(s + sum(p.a), p).a",
    };
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++)
        GIVES(texts[k], "float64 [5.0, 9.0]");
}
END_TEST

/* Each gradient stays within its trip, so the loop is planned once, and runs in one kernel. */
START_TEST(updates_of_a_variable_are_no_way_from_it) {
#define TRIPS "\nfor k in range(20):\n  u = zeros(2)\n  "
    int64_t launches = clv_counter(ctx, "launches");
    GIVES("w = array([1., 500])" TRIPS "u[:] = w\n  w -= grad(sum(u), w)\n  w[w < 0] = 0\nw",
          "float64 [0.0, 480.0]");
    GIVES("w = ones(2)" TRIPS "u[1] = w[0] * w[1]\n  w[1:] -= grad(sum(u), w)[1:]\nw",
          "float64 [1.0, -19.0]");
    GIVES("p = structs(columns(a=ones(2), b=ones(2)))" TRIPS
          "u[1:] = p.a[1:] + 2 * p.b[1:]\n  p -= grad(sum(u), p)\np.b",
          "float64 [1.0, -39.0]");
    GIVES("p = components(a=ones(1), b=ones(1))" TRIPS "u[:] = p\n  p.a -= grad(sum(u), p.a)\np.a",
          "float64 [-19.0]");
    ck_assert_int_le(clv_counter(ctx, "launches") - launches, 100);
}
END_TEST

START_TEST(loops_pass_gradients) {
    GIVES("x = ones(1)\nh = x\nfor k in range(40): h = h * x\ngrad(sum(h + x), x)",
          "float64 [42.0]");
    GIVES("a = 1.\nh = ones(1)\nfor k in range(40): h = h * a\ngrad(sum(h + a), a)",
          "float64 41.0");
    GIVES("a = 1.\nh = 1\nfor k in range(40): h = h * a\ngrad(h + a, a)", "float64 41.0");
    GIVES("x = array(2.)\nh = x * 1\nwhile h < 20: h = h * x\ngrad(h, x)", "float64 80.0");
    GIVES(
        "x = ones(1)\na, b, c, d = zeros((4, 1))\nfor k in range(9): a, b, c, d = b, c, d, d + x\n"
        "grad(sum(a), x)",
        "float64 [6.0]");
    GIVES("w = ones(1) * 4\nfor i in range(40): w = w - grad(sum((w - 1) ** 2), w) / 2\nw",
          "float64 [1.0]");
    /* Each trip's gradient passes back through all the trips before it. */
    GIVES("x = ones(1)\na, b, c, g = zeros((4, 1))\nfor k in range(8):\n"
          "  g = g + grad(sum(a + 0 * x), x)\n  a, b, c = b, c, c + x\ng",
          "float64 [15.0]");
    GIVES("c = array([3.])\nfor k in range(5):\n  u = ones(1)\n  for t in range(20): u += c\n"
          "  c -= grad(sum((u - 21) ** 2), c) / 1600\nc",
          "float64 [1.0625]");
}
END_TEST

static clv_array *gradient_of_powers(clv_context *context, int64_t trips) {
    clv_array *x = clv_ones(context, CLV_F32, CLV_DIMS(64)), *n = clv_int(context, trips);
    return clv_formula(context, "h = x * 1\nfor k in range(n): h = h * x\ngrad(sum(h), x)[0]",
                       CLV_ARGS(x, n));
}

START_TEST(a_budget_bounds_memory_and_no_trip_is_planned) {
    clv_context *tight = clv_open_with(&(clv_options){.gradient_bytes = 1});
    int64_t builds = 0;
    for (int64_t trips = 25; trips <= 400; trips *= 16) {
        int64_t before = clv_counter(tight, "bytes_allocated");
        double slope = 0;
        builds = clv_counter(tight, "builds");
        EXPECT_OK(clv_item(gradient_of_powers(tight, trips), &slope));
        ck_assert_double_eq(slope, (double)trips + 1);
        /* States of 256 bytes, and the rows of the counters. */
        ck_assert_int_le(clv_counter(tight, "bytes_allocated") - before,
                         (int64_t)(4 * sqrt((double)trips) + 16) * 256 + (1L << 17));
    }
    ck_assert_int_eq(clv_counter(tight, "builds"), builds);
    clv_close(tight);
    EXPECT_ERROR(clv_open_with(&(clv_options){.gradient_bytes = -1}), CLV_ERR_ARGUMENT, "size");
}
END_TEST

START_TEST(a_capture_does_not_trust_an_earlier_store) {
    NEEDS_FP64();
    clv_array *x = ARRAY(CLV_F64, 1, 2), *squares = clv_store(clv_mul(x, x));
    EXPECT_OK(clv_capture_begin(ctx));
    EXPECT_ERROR(clv_grad(clv_sum(clv_add(squares, x)), x), CLV_ERR_GRADIENT, "store it again");
    clv_program_free(clv_capture_end(ctx));
}
END_TEST

START_TEST(a_capture_passes_gradients_at_each_run) {
    NEEDS_FP64();
    clv_array *u = ARRAY(CLV_F64, 1, 1), *c = ARRAY(CLV_F64, 2, 3), *g = clv_zeros_like(c);
    EXPECT_OK(clv_capture_begin(ctx));
    clv_loop_begin(ctx, 3);
    clv_update(u, clv_mul, c);
    clv_loop_end(ctx);
    clv_assign(g, clv_grad(clv_sum(clv_components(CLV_ARGS(u))), c));
    clv_program *program = clv_capture_end(ctx);
    EXPECT_OK(clv_program_run(program));
    EXPECT(g, CLV_F64, "(2,)", 12, 27);
    EXPECT_OK(clv_program_run(program));
    EXPECT(g, CLV_F64, "(2,)", 8 * 12, 27 * 27);
    EXPECT(clv_grad(clv_sum(clv_mul(u, c)), c), CLV_F64, "(2,)", 64, 729);
    clv_program_free(program);

    /* Each trip asks for a gradient through its own writes, which replace what it found. */
    EXPECT_OK(clv_capture_begin(ctx));
    clv_loop_begin(ctx, 2);
    clv_run(ctx, "u *= c; u *= c; c += grad(sum(u), c) / u * c", CLV_ARGS(u, c));
    clv_loop_end(ctx);
    EXPECT_OK(clv_program_run(program = clv_capture_end(ctx)));
    clv_program_free(program);
    EXPECT_NEAR(c, 1e-14, CLV_F64, "(2,)", 6, 7);

    clv_array *order = ARRAY(CLV_I32, 1, 0);
    EXPECT_OK(clv_capture_begin(ctx));
    clv_loop_begin(ctx, 2);
    clv_run(ctx, "u *= c[order]; order[...] = 1 - order", CLV_ARGS(u, c, order));
    clv_loop_end(ctx);
    clv_grad(clv_sum(u), c);
    EXPECT_ERROR(clv_capture_end(ctx), CLV_ERR_GRADIENT, "from trip to trip");
}
END_TEST

START_TEST(calls_outside_a_capture) {
    clv_array *x = ARRAY(CLV_F64, 1, 2), *rate = clv_num(ctx, 3), *twice = clv_add(x, x);
    clv_array *regular = clv_sum(x);
    EXPECT_ERROR(clv_grad(clv_add(clv_sum(clv_components(CLV_ARGS(twice))), regular), x),
                 CLV_ERR_GRADIENT, "clv_components");
    EXPECT_ERROR(clv_grad(clv_mul(clv_sum(clv_full_like(x, rate)), rate), rate), CLV_ERR_GRADIENT,
                 "clv_full_like");
    clv_array *first = clv_store(clv_mul(x, x)), *second = clv_store(clv_mul(first, x));
    ck_assert(clv_is_stored(second));
    EXPECT(clv_grad(clv_sum(second), x), CLV_F64, "(2,)", 3, 12);
    EXPECT(clv_grad(clv_sum(second), first), CLV_F64, "(2,)", 1, 2);
    EXPECT(clv_hvp(clv_sum(second), x, clv_num(ctx, 1)), CLV_F64, "(2,)", 6, 12);
    EXPECT_OK(clv_assign(first, x));
    EXPECT(second, CLV_F64, "(2,)", 1, 8);
    EXPECT_ERROR(clv_grad(clv_add(clv_sum(second), regular), x), CLV_ERR_GRADIENT, "origin");

    clv_array *loss = clv_formula(ctx, "h = x * 1\nfor k in range(4): h *= x\nsum(h)", CLV_ARGS(x));
    EXPECT(clv_grad(loss, x), CLV_F64, "(2,)", 5, 80);
    clv_array *v = clv_formula(ctx, "array(x * x)", CLV_ARGS(x));
    v = clv_formula(ctx, "array(v * x)", CLV_ARGS(v, x));
    EXPECT_ERROR(clv_grad(clv_sum(v), x), CLV_ERR_GRADIENT, "several formulas");
}
END_TEST

START_TEST(forward_mode_and_values) {
    GIVES(X3 "jacobian(x[:2] * x[1:], x)", "float64 [[2.0, 1.0, 0.0], [0.0, 3.0, 2.0]]");
    GIVES(X3 "v = zeros((2, 2)); v[0] = x[0] * x[1:]; jacobian(v, x)[0]",
          "float64 [[2.0, 1.0, 0.0], [3.0, 0.0, 1.0]]");
    GIVES(X3 "jacobian(grad(prod(x), x), x)[0]", "float64 [0.0, 3.0, 2.0]");
    GIVES(X3 "h = 0.5; jacobian(x * 1j * h, h)", "complex128 [0.0+1.0j, 0.0+2.0j, 0.0+3.0j]");
    GIVES("z = array([3 + 4j]); jacobian(abs(z), z)", "complex128 [[0.6+0.8j]]");
    GIVES("c = 1j; grad(abs(c - 1) ** 2, c)", "complex128 -2.0+2.0j");
    GIVES(X3 "p = columns(a=x, b=copy(x)); jvp(p.a * p.b, p, columns(b=x * 0, a=x))",
          "float64 [1.0, 4.0, 9.0]");
    GIVES("x = array([4.]); r = array([1.])\nfor k in range(8):\n  f = r * r - x\n"
          "  r = r - stop_gradient(solve(jacobian(f, r), f))\nr",
          "float64 [2.0]");
    REFUSES(X3 "jvp(x, x, [1, 2])", CLV_ERR_SHAPE, "tangent");
    REFUSES(X3 "jvp(x, (x, x), x)", CLV_ERR_ARGUMENT, "tuple");
    REFUSES("z = array([1j]); jacobian(z * z, z)", CLV_ERR_GRADIENT, "real");
    clv_array *x = ARRAY(CLV_F32, 1, 2), *value, *gradient;
    EXPECT_OK(clv_value_and_grad(clv_sum(clv_square(x)), CLV_ARRAYS(x), &value, &gradient));
    EXPECT_OK(clv_update(x, clv_sub, gradient));
    EXPECT(clv_add(value, gradient), CLV_F32, "(2,)", 7, 9);
    GIVES(X3 "l, (g,) = value_and_grad(sum(x * x), (x,)); g / l",
          "float64 [0.14285714, 0.28571429, 0.42857143]");
}
END_TEST

DEVICE_TESTS(writes_and_new_arrays_pass_gradients, fields_of_structs_pass_gradients,
             a_computed_variable_may_have_other_names, a_variable_is_what_it_holds_now,
             a_variable_may_be_computed_or_part_of_what_is_written,
             updates_of_a_variable_are_no_way_from_it, loops_pass_gradients,
             a_budget_bounds_memory_and_no_trip_is_planned,
             a_capture_does_not_trust_an_earlier_store, a_capture_passes_gradients_at_each_run,
             calls_outside_a_capture, forward_mode_and_values)
