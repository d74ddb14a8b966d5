/* A text that runs again on the same layout reuses its commands, and means the same. */
#include "api/context.h"
#include "support/support.h"

enum { RUNS = 5 };

/* Planning is the only thing that uses the plan. */
static clv_status run_unplanned(bool unplanned, const char *text, const char *names, size_t count,
                                clv_array *const *values) {
    struct Plan *plan = ctx->executor.plan;
    ctx->executor.plan = unplanned ? NULL : plan;
    clv_status status = clv_run(ctx, text, names, count, values);
    ctx->executor.plan = plan;
    return status;
}

START_TEST(other_arrays_of_one_layout_need_no_plan) {
    const char *text = "t = x * [2, 3]; t[0] += sum(x); y[...] = t[::-1]";
    for (int run = 0; run < RUNS; run++) {
        int64_t bytes = clv_counter(ctx, "device_bytes");
        clv_scope scope = clv_scope_begin(ctx);
        clv_array *x = ARRAY(CLV_F64, run, 1), *y = ARRAY(CLV_F64, 0, 0), *old = clv_add(y, y);
        EXPECT_OK(run_unplanned(run >= 2, text, CLV_ARGS(x, y)));
        EXPECT(y, CLV_F64, "(2,)", 3, 3 * run + 1);
        EXPECT_ERROR(clv_copy(old), CLV_ERR_STALE, "stale");
        clv_scope_end(scope);
        ck_assert_int_eq(clv_counter(ctx, "device_bytes"), bytes);
    }
}
END_TEST

START_TEST(loops_and_their_gradients_are_reused) {
    const char *text = "u, v = x * 0, x * 1\nfor k in range(6): u, v = v, u + v * x + k * 0.\n"
                       "g[...] = grad(sum(u), x)";
    for (int run = 0; run < RUNS; run++) {
        clv_array *x = ARRAY(CLV_F64, run), *g = ARRAY(CLV_F64, 0);
        EXPECT_OK(run_unplanned(run >= 2, text, CLV_ARGS(x, g)));
        double r = run; /* u is x^6 + 4 x^4 + 3 x^2 */
        EXPECT(g, CLV_F64, "(1,)", ((6 * r * r + 16) * r * r + 6) * r);
    }
}
END_TEST

START_TEST(what_differs_is_planned_again) {
    const char *text = "y[...] = x[::-1] * c";
    clv_array *x = ARRAY(CLV_F32, 1, 2), *y = ARRAY(CLV_F32, 0, 0), *c = clv_num(ctx, 2);
    for (int run = 0; run < RUNS; run++)
        EXPECT_OK(clv_run(ctx, text, CLV_ARGS(x, y, c)));
    EXPECT_OK(clv_run(ctx, text, "x, y, c", CLV_ARRAYS(y, y, c)));
    EXPECT(y, CLV_F32, "(2,)", 4, 8);
    for (int run = 0; run < RUNS; run++)
        EXPECT_OK(clv_run(ctx, text, "x, y, c",
                          CLV_ARRAYS(x, y, clv_num(ctx, (run - run % 4) / 4.0 + 5))));
    EXPECT(y, CLV_F32, "(2,)", 12, 6);

    clv_array *i = ARRAY(CLV_I32, 0, 0);
    for (int run = 0; run < RUNS; run++) {
        EXPECT_OK(clv_assign(i, clv_int(ctx, run / 4)));
        EXPECT_OK(clv_run(ctx, "y[...] = x[i]", CLV_ARGS(x, y, i)));
        EXPECT_OK(clv_run(ctx, "if i[0] > 0: y += 10", CLV_ARGS(y, i)));
    }
    EXPECT(y, CLV_F32, "(2,)", 12, 12);
}
END_TEST

DEVICE_TESTS(other_arrays_of_one_layout_need_no_plan, loops_and_their_gradients_are_reused,
             what_differs_is_planned_again)
