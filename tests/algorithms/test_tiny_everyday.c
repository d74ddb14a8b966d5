/* What tests/judge/judge_everyday.py can't reach: the C calls, records, limits and fusion. */
#include "base/capabilities.h"
#include "support/formulas.h"

#include <math.h>

START_TEST(parts_are_views) {
    clv_array *x = COUNTING(CLV_F32, 2, 5);
    clv_array *parts[3];
    EXPECT_OK(clv_array_split(x, -1, 3, parts));
    EXPECT(parts[1], CLV_F32, "(2, 2)", 2, 3, 7, 8);
    EXPECT_OK(clv_assign(parts[2], clv_int(ctx, -1)));
    EXPECT_OK(clv_split(x, 0, 2, parts));
    EXPECT(parts[1], CLV_F32, "(1, 5)", 5, 6, 7, 8, -1);
    EXPECT_OK(clv_split_at(x, 1, 3, (int64_t[]){-2, 9}, parts));
    EXPECT(parts[1], CLV_F32, "(2, 2)", 3, -1, 8, -1);
    EXPECT_EMPTY(parts[2], CLV_F32, "(2, 0)");
    EXPECT_OK(clv_unstack(x, 0, 2, parts));
    EXPECT_OK(clv_broadcast_arrays(CLV_ARRAYS(parts[0], COUNTING(CLV_I8, 1, 1)), parts));
    ck_assert(clv_is_stored(parts[0]) && clv_is_stored(parts[1]));
    EXPECT(parts[0], CLV_F32, "(1, 5)", 0, 1, 2, 3, -1);
    EXPECT_OK(clv_run(ctx, "hsplit(x, [1])[0][...] = 9; diag(x, 1)[...] = 0", CLV_ARGS(x)));
    EXPECT(x, CLV_F32, "(2, 5)", 9, 0, 2, 3, -1, 9, 6, 0, 8, -1);
}
END_TEST

START_TEST(a_failure_gives_no_parts) {
    clv_array *x = COUNTING(CLV_F32, 5);
    clv_array *parts[] = {x, x};
    EXPECT_ERROR(clv_split(x, 0, 2, parts), CLV_ERR_SHAPE, "no 2 equal parts");
    ck_assert(!parts[0] && !parts[1]);
    EXPECT_ERROR(clv_split(x, 0, 0, parts), CLV_ERR_ARGUMENT, "at least one");
    EXPECT_ERROR(clv_split(x, 0, 1, NULL), CLV_ERR_ARGUMENT, "NULL");
    EXPECT_ERROR(clv_split_at(x, 0, 2, NULL, parts), CLV_ERR_ARGUMENT, "NULL");
    EXPECT_ERROR(clv_unstack(x, 0, 2, parts), CLV_ERR_SHAPE, "2 parts");
    EXPECT_ERROR(clv_unstack(clv_at(x, 0, 7), 0, 2, parts), CLV_ERR_INDEX, "length 5");
    EXPECT_ERROR(clv_meshgrid(CLV_ARRAYS(x, x), (clv_grid_indexing)2, false, parts),
                 CLV_ERR_ARGUMENT, "clv_grid_indexing");
    EXPECT_ERROR(clv_argwhere(clv_at(x, 0, 7)), CLV_ERR_INDEX, "length 5");
    EXPECT_ERROR(clv_zeros(ctx, clv_result_type(CLV_ARRAYS(clv_at(x, 0, 7))), 0, NULL),
                 CLV_ERR_INDEX, "length 5");
}
END_TEST

START_TEST(limits_are_refused_at_once) {
    REFUSES("diff(broadcast_to(1.0, 2 ** 50), 2 ** 40)", CLV_ERR_LIMIT, "at most 1024");
    REFUSES("polyval(broadcast_to(1.0, 2 ** 50), 2)", CLV_ERR_LIMIT, "at most 1024");
    REFUSES("array_split([1], 2 ** 50)", CLV_ERR_LIMIT, "parts");
    REFUSES("unstack(broadcast_to(1.0, 2 ** 50))", CLV_ERR_LIMIT, "parts");
    REFUSES("diag([1], -2 ** 63)", CLV_ERR_LIMIT, "overflow");
    REFUSES("tril(broadcast_to(1.0, 2 ** 50))", CLV_ERR_LIMIT, "overflow");
    REFUSES("x = broadcast_to(1.0, 2 ** 50); meshgrid(x, x)", CLV_ERR_LIMIT, "overflow");
    REFUSES("indices((1,) * 16)", CLV_ERR_LIMIT, "16");
    REFUSES("indices((1,) * 17, sparse=True)", CLV_ERR_LIMIT, "16");
    REFUSES("unravel_index(0, (1,) * 17)", CLV_ERR_LIMIT, "16");
}
END_TEST

START_TEST(names_keep_their_meaning) {
    REFUSES("items = [1]; items.append(2); items", CLV_ERR_NAME, "items = items + [x]");
    REFUSES("gradient([1, 2], varargs=2)", CLV_ERR_ARGUMENT, "no keyword");
    GIVES("diff = 2; split = 3; indices = [diff, split]; np.diff(indices)", "int64 [1]");
    GIVES("def split(a): return a + 1\nsplit(array([1]))", "int64 [2]");
}
END_TEST

START_TEST(records_pass_through) {
    clv_array *a = ARRAY(CLV_F16, NAN, INFINITY);
    clv_array *b = ARRAY(CLV_F32, 2.5, -INFINITY);
    clv_array *p = clv_columns(CLV_ARGS(a, b));
    EXPECT(clv_field(clv_nan_to_num(p), "a"), CLV_F16, "(2,)", 0, 65504);
    clv_array *one = clv_int(ctx, 1);
    EXPECT(clv_field(clv_nan_to_num_with(p, one, one, one), "b"), CLV_F32, "(2,)", 2.5, 1);
    EXPECT(clv_formula(ctx, "vstack(split(append(p, p[0]), 3)).b", CLV_ARGS(p)), CLV_F32, "(3, 1)",
           2.5, -INFINITY, 2.5);
    clv_array *path =
        clv_formula(ctx, "q = components(x=b[0], z=b[0] + 1.5); vstack((q, q * q))", CLV_ARGS(b));
    EXPECT(clv_field(clv_diff(path, 0, 1), "z"), CLV_F32, "(1,)", 12);
    ck_assert_int_eq(clv_field_count(clv_diff(path, 1, 1)), 0);
    EXPECT_ERROR(clv_diff(p, 0, 1), CLV_ERR_TYPE, "field");
}
END_TEST

START_TEST(compositions_fuse) {
    clv_array *m = COUNTING(CLV_F32, 9, 9);
    int64_t before = clv_counter(ctx, "launches");
    EXPECT_OK(clv_sync(clv_context_of(clv_formula(
        ctx,
        "p, q = gradient(m); x, y = meshgrid(m[0], m[1])\n"
        "copy(tril(p) + nan_to_num(q) + diag(diff(m[0]), 1) + polyval(m[0, :3], x) + sinc(y))",
        CLV_ARGS(m)))));
    ck_assert_int_eq(clv_counter(ctx, "launches") - before, 1);
}
END_TEST

START_TEST(single_precision_needs_no_double) {
    test_capabilities()->fp64 = false;
    GIVES("x = array([0, 1, 4], float32)\n"
          "gradient(x, 0.5) + nan_to_num(x) + interp(x, 2 * x, x) + round(sinc(x), 2)",
          "float32 [3.0, 5.5, 12.0]");
}
END_TEST

START_TEST(gradients_at_the_edges) {
    GIVES("x = array([0, 1e-9]); d = grad(sum(sinc(x)), x); stack((d, grad(sum(d), x))) + 0",
          "float64 [[0.0, -3.2898681e-09], [-3.2898681, -3.2898681]]");
    GIVES("x = array([-1, 0, 1, 2, 3.0]); grad(sum(interp(x, [0, 1, 2, 2], [0, 3, 4, 9])), x)",
          "float64 [0.0, 3.0, 1.0, 0.0, 0.0]");
    REFUSES("x = array(2.0); grad(grad(grad(gammaln(x), x), x), x)", CLV_ERR_GRADIENT, "trigamma");
}
END_TEST

DEVICE_TESTS(parts_are_views, a_failure_gives_no_parts, limits_are_refused_at_once,
             names_keep_their_meaning, records_pass_through, compositions_fuse,
             single_precision_needs_no_double, gradients_at_the_edges)
