/* What statements build together, and what they leave for later ones. */
#include "support/support.h"

#include <clview/opencl.h>

static int64_t counter(const char *name) {
    return clv_counter(ctx, name);
}

/* Its kernels are of many kinds, and several come from one source with different macros. */
START_TEST(the_kernels_of_a_statement_are_one_program) {
    EXPECT_OK(clv_define(ctx, "float twice(float a) { return 2 * a; }", 0, NULL));
    clv_array *x = ARRAY(CLV_F32, 3, 1, 2), *y = clv_empty_like(x), *n = ARRAY(CLV_I16, 2, 3, 4);
    int64_t builds = counter("builds"), launches = counter("launches");
    EXPECT_OK(clv_run(ctx,
                      "y[...] = cumsum(twice(x)) + twice(sum(twice(x))) + cumprod(n) + argmax(n)",
                      CLV_ARGS(x, y, n)));
    ck_assert_int_eq(counter("builds") - builds, 1);
    ck_assert_int_ge(counter("launches") - launches, 6);
    EXPECT(y, CLV_F32, "(3,)", 6 + 24 + 2 + 2, 8 + 24 + 6 + 2, 12 + 24 + 24 + 2);
}
END_TEST

START_TEST(routines_of_each_kind_share_a_program) {
    clv_array *x = ARRAY(CLV_I32, 30, 10, 20, 40), *y = ARRAY(CLV_F32, 1, 2, 3, 4);
    clv_array *twice = ARRAY(CLV_I32, 3, 0, 3, 1), *out = ARRAY(CLV_F64, 0, 0, 0, 0);
    clv_array *destination = clv_take(out, 0, twice);
    clv_array *source = clv_formula(ctx,
                                    "argsort(x) + 10 * searchsorted(cumsum(x), x * 2) + "
                                    "100 * cumsum(y.reshape(2, 2), axis=0).ravel() + "
                                    "1000 * grad(sum(y[twice]), y)",
                                    CLV_ARGS(x, y, twice));
    int64_t builds = counter("builds");
    EXPECT_OK(clv_assign(destination, source));
    ck_assert_int_eq(counter("builds") - builds, 1);
    EXPECT(out, CLV_F64, "(4,)", 1202, 2633, 0, 410);
}
END_TEST

START_TEST(a_users_macro_stays_in_its_own_kernel) {
    EXPECT_OK(
        clv_define(ctx, "float thrice(float a) {\n#define SCALE 3\nreturn SCALE * a; }", 0, NULL));
    EXPECT_OK(
        clv_define(ctx, "float plus5(float a) { float SCALE = 5; return a + SCALE; }", 0, NULL));
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    EXPECT(clv_formula(ctx, "plus5(cumsum(thrice(x)))", CLV_ARGS(x)), CLV_F32, "(2,)", 8, 14);
}
END_TEST

START_TEST(a_host_loop_builds_on_the_values_that_it_has_read) {
    enum { STEPS = 24, SETTLED = 8 };
    clv_array *x = ARRAY(CLV_F32, 1, 2, 3, 4), *u = clv_alias(x);
    int64_t builds = counter("builds"), most_bytes = 0;
    double total = 10;
    for (int step = 0; step < STEPS; step++) {
        clv_scope scope = clv_scope_begin(ctx);
        clv_array *next = clv_add(clv_mul(u, clv_num(ctx, 0.5)), x);
        total = total * 0.5 + 10;
        EXPECT_NEAR(clv_sum(next), 1e-6, CLV_F32, "()", total);
        clv_release(u);
        u = clv_scope_return(scope, next);
        if (step < SETTLED && counter("device_bytes") > most_bytes)
            most_bytes = counter("device_bytes");
        ck_assert_int_le(counter("device_bytes"), most_bytes);
    }
    ck_assert_int_le(counter("builds") - builds, 6);
    /* The graph behind the kept values is still there for a gradient. */
    EXPECT_NEAR(clv_grad(clv_sum(u), x), 1e-6, CLV_F32, "(4,)", 2, 2, 2, 2);
}
END_TEST

START_TEST(a_scalar_holds_none_of_the_arrays_behind_it) {
    enum { LENGTH = 64, SCANS = 6 };
    clv_array *x = test_array(CLV_I32, LENGTH, (double[LENGTH]){[LENGTH - 2] = 1});
    int64_t bytes = counter("device_bytes");
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *scanned = x;
    for (int k = 0; k < SCANS; k++)
        scanned = clv_cumsum(scanned, 0);
    clv_array *total = clv_sum(scanned);
    EXPECT(total, CLV_I64, "()", 1 + SCANS);
    total = clv_scope_return(scope, total);
    ck_assert_int_lt(counter("device_bytes") - bytes, LENGTH * sizeof(int64_t));
    int64_t launches = counter("launches");
    EXPECT(total, CLV_I64, "()", 1 + SCANS);
    ck_assert_int_eq(counter("launches"), launches);
}
END_TEST

static void overwrite_first(clv_array *array, float value) {
    cl_mem buffer;
    int64_t offset, stride;
    EXPECT_OK(clv_export_buffer(array, &buffer, &offset, &stride));
    ck_assert_int_eq(clEnqueueWriteBuffer(clv_queue(ctx), buffer, CL_TRUE, (size_t)offset,
                                          sizeof value, &value, 0, NULL, NULL),
                     CL_SUCCESS);
}

START_TEST(no_result_is_kept_of_an_exported_buffer) {
    clv_array *x = ARRAY(CLV_F32, 1, 2, 3), *total = clv_sum(x);
    EXPECT(total, CLV_F32, "()", 6);
    for (int k = 10; k < 12; k++) {
        overwrite_first(x, (float)k);
        EXPECT(total, CLV_F32, "()", k + 5);
    }
}
END_TEST

/* A result this large is computed straight into the array that it is assigned to. */
START_TEST(a_result_does_not_follow_the_array_that_received_it) {
    enum { LENGTH = 1024 };
    clv_array *x = test_array(CLV_F32, LENGTH, (double[LENGTH]){1}), *y = clv_empty_like(x);
    clv_array *scanned = clv_cumsum(x, 0);
    for (int exported = 0; exported < 2; exported++) {
        EXPECT_OK(clv_assign(y, scanned));
        if (exported)
            overwrite_first(y, 7);
        else
            EXPECT_OK(clv_assign(clv_at(y, 0, 0), clv_num(ctx, 7)));
        EXPECT(clv_at(scanned, 0, 0), CLV_F32, "()", 1);
    }
}
END_TEST

DEVICE_TESTS(the_kernels_of_a_statement_are_one_program, routines_of_each_kind_share_a_program,
             a_users_macro_stays_in_its_own_kernel,
             a_host_loop_builds_on_the_values_that_it_has_read,
             a_scalar_holds_none_of_the_arrays_behind_it, no_result_is_kept_of_an_exported_buffer,
             a_result_does_not_follow_the_array_that_received_it)
