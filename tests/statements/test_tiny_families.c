/* Each family of kernel. ci/stages/oclgrind.sh runs this with every check on. */
#include "support/families.h"
#include "support/support.h"

START_TEST(each_family_gives_its_answer) {
    expect_each_family(ctx, clv_from_host);
}
END_TEST

START_TEST(so_do_the_kernels_for_large_arrays) {
    test_plan_as_large();
    expect_each_family(ctx, clv_from_host);
}
END_TEST

START_TEST(random_numbers_lie_in_their_range) {
    clv_array *u = clv_random_uniform(ctx, CLV_F32, CLV_DIMS(99), 1);
    EXPECT(clv_formula(ctx, "all((u >= 0) & (u < 1))", CLV_ARGS(u)), CLV_BOOL, "()", 1);
    EXPECT(clv_sum(clv_random_permutation(ctx, 99, 2)), CLV_I64, "()", 99 * 49);
}
END_TEST

DEVICE_TESTS(each_family_gives_its_answer, so_do_the_kernels_for_large_arrays,
             random_numbers_lie_in_their_range)
