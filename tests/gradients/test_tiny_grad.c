/* Gradients whose values are worked out by hand: what a variable is, and the edges of the rules. */
#include "support/support.h"

static clv_array *formula(const char *text) {
    return clv_formula(ctx, text, NULL, 0, NULL);
}

#define GIVES(text, shape, ...) EXPECT_NEAR(formula(text), 1e-14, CLV_F64, shape, __VA_ARGS__)
#define REFUSED(text, words) EXPECT_ERROR(formula(text), CLV_ERR_GRADIENT, words)
#define X4 "x = array([1., 2, 3, 4]); "

START_TEST(a_variable_is_its_stored_elements) {
    GIVES(X4 "grad(sum(x * x), x[::-2])", "(2,)", 8, 4);
    GIVES(X4 "grad(sum(x[1:] ** 2), x[:2])", "(2,)", 0, 4);
    GIVES(X4 "grad(sum(x * x), x[[3, 0, 3]])", "(3,)", 8, 2, 8);
    GIVES(X4 "grad(x[1] * x[2], broadcast_to(x[1], (2,)))", "(2,)", 3, 3);
    GIVES(X4 "grad(sum(x * x), x.reshape(2, 2).T.reshape(4))", "(4,)", 2, 6, 4, 8);
    GIVES(X4 "grad(x[2], x)", "(4,)", 0, 0, 1, 0);
    GIVES(X4 "grad(sum(x[x > 9]), x)", "(4,)", 0, 0, 0, 0);
    GIVES(X4 "grad(sum(floor(x) + (x > 2)), x)", "(4,)", 0, 0, 0, 0);
    EXPECT_EMPTY(formula("x = zeros((0, 2)); grad(sum(x * x), x)"), CLV_F64, "(0, 2)");
}
END_TEST

START_TEST(a_computed_local_can_be_a_variable) {
    GIVES(X4 "y = x + 1; grad(sum(y * y), y)", "(4,)", 4, 6, 8, 10);
    GIVES("def slope(w): return grad(sum(w * w), w)\n" X4 "slope(x + 1)", "(4,)", 4, 6, 8, 10);
    GIVES(X4 "y = x * 2; z = y[1:]; vjp(z * z, wrt=y, cotangent=1.)", "(4,)", 0, 8, 12, 16);
    GIVES(X4 "y = x * 2; a, b = grad(sum(y * x), (x, y)); a + 10 * b", "(4,)", 14, 28, 42, 56);
}
END_TEST

START_TEST(cotangents_go_back_through_a_sort) {
#define TIED "x = array([3., 1, 3, 2]); w = array([1., 10, 100, 1000]); "
    GIVES(TIED "grad(sum(w * sort(x)), x)", "(4,)", 100, 1, 1000, 10);
    GIVES(TIED "grad(sum(grad(sum(w * sort(x) ** 2), x) * arange(4)), x)", "(4,)", 0, 2, 4000, 60);
    GIVES(TIED "grad(sum(sort(x.reshape(2, 2), axis=0).ravel() * w), x)", "(4,)", 1, 10, 100, 1000);
    /* The NaN sorts last, and has no part in the loss. */
    GIVES("x = array([4., -1, 1]); grad(sum(sort(sqrt(x))[:2]), x)", "(3,)", 0.25, 0, 0.5);
}
END_TEST

START_TEST(records_keep_their_names) {
    clv_array *a = ARRAY(CLV_F32, 1, 2, 3);
    clv_array *n = ARRAY(CLV_I8, 4, 5, 6);
    clv_array *unused = ARRAY(CLV_F64, 7, 8, 9);
    clv_array *columns = clv_columns(CLV_ARGS(n, a, unused));
    clv_array *records[] = {columns, clv_to_structs(columns)};
    for (int k = 0; k < 2; k++) {
        clv_array *x = clv_num(ctx, 2);
        clv_array *product = clv_mul(clv_field(records[k], "a"), clv_field(records[k], "n"));
        clv_array *gradients[2];
        int64_t fetched = clv_counter(ctx, "bytes_to_host");
        EXPECT_OK(
            clv_grad_many(clv_sum(clv_mul(x, product)), CLV_ARRAYS(x, records[k]), gradients));
        clv_array *by_x = clv_copy(gradients[0]);
        clv_array *by_fields = clv_copy(gradients[1]);
        ck_assert_int_eq(clv_counter(ctx, "bytes_to_host"), fetched);
        EXPECT(by_x, CLV_F32, "()", 32);
        EXPECT(clv_field(by_fields, "a"), CLV_F32, "(3,)", 8, 10, 12);
        EXPECT(clv_field(by_fields, "n"), CLV_I8, "(3,)", 0, 0, 0);
        EXPECT(clv_field(by_fields, "unused"), CLV_F64, "(3,)", 0, 0, 0);
    }
    GIVES("p = components(w=array([1., 2]), b=3.0); p -= 0.5 * grad(sum(p.w * p.b), p); p", "(3,)",
          -0.5, 0.5, 1.5);
    GIVES("p = components(w=array([1., 2]), b=3.0); grad(sum(p.w * p.b), p).b", "()", 3);
    GIVES("r = structs(columns(v=array([[1., 2], [3, 4]]), m=array([5., 6])))\n"
          "grad(sum(r[[1, 1]].v[:, 0] * r.m), r).v",
          "(2, 2)", 0, 0, 11, 0);
}
END_TEST

START_TEST(a_step_leaves_integer_fields_alone) {
    const char *records[] = {"r = structs(columns(a=array([1., 2]), n=array([3, 2 ** 60 + 1])))",
                             "r = columns(a=array([1., 2]), n=array([3, 2 ** 60 + 1]))"};
    for (int k = 0; k < 2; k++) {
        char text[256];
        snprintf(text, sizeof text, "%s; r -= 0.5 * grad(sum(r.a ** 2), r) / 2; r.a + r.n %% 2",
                 records[k]);
        GIVES(text, "(2,)", 1.5, 2);
        snprintf(text, sizeof text, "%s; r -= 0.0; r.a", records[k]);
        EXPECT_ERROR(formula(text), CLV_ERR_TYPE, "field 'n'");
    }
}
END_TEST

START_TEST(host_scalars_are_variables) {
    GIVES("s = 3.0; grad(s * s * s, s)", "()", 27);
    GIVES("s = 3.0; grad(grad(s * s * s, s), s)", "()", 18);
    GIVES(X4 "s = 3; grad(sum(x * s ** 2), s)", "()", 60);
    GIVES(X4 "s = -1.0; grad(sum(x * where(x > 2, 2 * s, s)), s)", "()", 17);
    GIVES(X4 "s = 2.0; grad(sum(x + s), s)", "()", 4);
    REFUSED("s = 3; grad(mean(arange(3) * s), s)", "2.0");
}
END_TEST

START_TEST(what_has_no_part_in_the_loss_gives_exactly_zero) {
    GIVES("x = array([4., -1, 0]); grad(sum(where(x > 0, sqrt(x), 0)[::-1] * 2), x)", "(3,)", 0.5,
          0, 0);
    GIVES("x = array([4., -1]); grad(sum(where((x > 0)[[1, 0, 0]], log(x)[[1, 0, 0]], 1)), x)",
          "(2,)", 0.5, 0);
    GIVES("x = array([4., -1]); grad(sum(where(x > 0, ones((3, 1)) * log(x), 1)), x)", "(2,)", 0.75,
          0);
    GIVES("x = array([-1., 4]); grad(sum(sqrt(x)[1:]), x)", "(2,)", 0, 0.25);
    GIVES("x = array([-1., 4]); grad(sum(sqrt(x)[x > 0]), x)", "(2,)", 0, 0.25);
    GIVES("x = array([4., -1]); g = grad(sum(where(x > 0, sqrt(x), x * x)), x); grad(sum(g), x)",
          "(2,)", -0.03125, 2);
    /* A cotangent that happens to be zero still has a derivative. */
    GIVES("x = array([0.]); grad(sum(grad(sum(where(x < 1, sin(x), 0) ** 2), x)), x)", "(1,)", 2);
    GIVES("x = array([0., 2]); grad(sum(x ** 0 + x ** 1), x)", "(2,)", 1, 1);
}
END_TEST

START_TEST(ties_share_and_zero_factors_count) {
    GIVES("x = array([[3., 1, 3], [2, 2, 2]]); grad(sum(min(x * 2, axis=1)), x)", "(2, 3)", 0, 2, 0,
          2. / 3, 2. / 3, 2. / 3);
    GIVES("x = array([1., 2, 3]); grad(sum(maximum(x, 2)), x)", "(3,)", 0, 0.5, 1);
    GIVES("x = array([0., 3, 0]); grad(grad(prod(x), x)[0], x)", "(3,)", 0, 0, 3);
    GIVES("x = array([2., 0, 5]); grad(sum(cumprod(x)), x)", "(3,)", 1, 12, 0);
}
END_TEST

START_TEST(cuts_and_products_with_a_vector) {
    GIVES(X4 "grad(sum(x * stop_gradient(x) + copy(x)), x)", "(4,)", 1, 2, 3, 4);
    clv_array *x = ARRAY(CLV_F16, 1, 2, 3);
    EXPECT(clv_vjp(clv_square(x), x, x), CLV_F16, "(3,)", 2, 8, 18);
    EXPECT(clv_vjp(x, clv_num(ctx, 2), x), CLV_F16, "(3,)", 2, 2, 2);
    EXPECT_ERROR(clv_vjp(x, ARRAY(CLV_F16, 1, 2), x), CLV_ERR_SHAPE, "(2,)");
    EXPECT_ERROR(formula("p = components(a=1., b=2.); vjp(p * p, components(b=3., a=4.), p)"),
                 CLV_ERR_NAME, "different layouts");
}
END_TEST

START_TEST(refusals_name_their_cause) {
    REFUSED(X4 "grad(sum(copy(x)), x)", "never reaches");
    REFUSED(X4 "grad(sum(stop_gradient(x)), x)", "never reaches");
    REFUSED(X4 "grad(sum(x[:2]), x[2:])", "never reaches");
    REFUSED(X4 "grad(sum(x + 1), x + 1)", "variable 1 ('x + 1') is an expression");
    REFUSED(X4 "s = sum(x * x); x[...] = 0; grad(s, x)", "after the last write to it");
    REFUSED(X4 "n = array([1, 2]); grad(sum(x), n)", "('n') holds no floats");
    REFUSED("p = components(a=1, b=1); grad(p.a * p.b, p)", "write 1.0 for 1");
    REFUSED(X4 "grad(sum((x * 1j).view(float64) ** 2) + sum(x), x)", "bits of complex128");
    REFUSED("n = array([1, 2]); grad(sum(n * 1.5), n)", "no floats");
    REFUSED(X4 "s = 2; grad(sum(x[:2] * [s, 1]) + s, s)", "make it a float");
    REFUSED(X4 "grad(argmax(x), x)", "int64");
    clv_array *x = ARRAY(CLV_F64, 1, 2);
    EXPECT_ERROR(clv_grad(x, x), CLV_ERR_SHAPE, "(2,)");
    EXPECT_ERROR(clv_grad(clv_mean(clv_reinterpret(x, CLV_I64)), x), CLV_ERR_GRADIENT, "bits");
    clv_array *loss = clv_sum(x);
    clv_array *gradients[] = {x, x};
    EXPECT_ERROR(clv_grad_many(loss, CLV_ARRAYS(x, clv_num(ctx, 1)), gradients), CLV_ERR_GRADIENT,
                 "variable 2");
    ck_assert(!gradients[0] && !gradients[1]);
    EXPECT_OK(clv_assign(x, clv_num(ctx, 0)));
    EXPECT_ERROR(clv_grad(loss, x), CLV_ERR_STALE, "clv_copy");
}
END_TEST

DEVICE_TESTS(a_variable_is_its_stored_elements, a_computed_local_can_be_a_variable,
             cotangents_go_back_through_a_sort, records_keep_their_names,
             a_step_leaves_integer_fields_alone, host_scalars_are_variables,
             what_has_no_part_in_the_loss_gives_exactly_zero, ties_share_and_zero_factors_count,
             cuts_and_products_with_a_vector, refusals_name_their_cause)
