/* Writes through a mask that the statement computes, against those through a named mask. */
#include "support/formulas.h"

static clv_array *numbers(void) {
    return clv_copy(clv_reshape(ARRAY(CLV_I32, 3, -1, 0, 7, -4, 2), CLV_DIMS(2, 3)));
}

START_TEST(elementwise_values_take_one_kernel) {
    const char *const texts[][2] = {
        {"x[x > 0] = 2.75", "m = x > 0; x[m] = 2.75"},
        {"x[x[::-1] > 0] = s", "m = x[::-1] > 0; x[m] = s"},
        {"x[logical_not(z)] -= s * 2", "m = logical_not(z); x[m] -= s * 2"},
        {"x[x != 0] = 50 // x[x != 0] + abs(z[x != 0])",
         "m = x != 0; x[m] = 50 // x[m] + abs(z[m])"},
        {"x.T[z.T < 1] *= z.T[z.T < 1]", "m = z.T < 1; x.T[m] *= z.T[m]"},
    };
    clv_array *z = numbers(), *s = clv_int(ctx, 5);
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        clv_array *x = numbers(), *expected = numbers();
        int64_t launches = clv_counter(ctx, "launches");
        EXPECT_OK(clv_run(ctx, texts[k][0], CLV_ARGS(x, z, s)));
        /* A mask that reads other elements of the destination needs a temporary. */
        ck_assert_int_eq(clv_counter(ctx, "launches") - launches, k == 1 ? 2 : 1);
        EXPECT_OK(clv_run(ctx, texts[k][1], "x, z, s", CLV_ARRAYS(expected, z, s)));
        EXPECT(clv_all(clv_equal(x, expected)), CLV_BOOL, "()", 1);
    }
}
END_TEST

START_TEST(other_values_see_only_the_masked_part) {
    GIVES("x = array([1, -2, 3]); x[x > 0] = x[x > 0].size; x", "int64 [2, -2, 2]");
    GIVES("x = array([1, -2, 3]); x[x > 0] = sum(x[x > 0]); x", "int64 [4, -2, 4]");
    GIVES("x = array([1, -2, 3]); x[x > 0] = x[x > 1]; x", "int64 [3, -2, 3]");
    GIVES("x = array([1, -2, 3]); v = array([8, 9]); x[x > 0] = v; x", "int64 [8, -2, 9]");
    GIVES("x = array([1, -2, 3]); x[x > 0] = t = 5; x + t", "int64 [10, 3, 10]");
    GIVES("x = array([1, 2]); x[[0, 0]][arange(2) < 1] = 7; x", "int64 [7, 2]");
    GIVES("x = array([[1, 2], [3, 4]]); x[x[0] > 1] = 0; x", "int64 [[1, 2], [0, 0]]");
}
END_TEST

START_TEST(refusals_are_those_of_a_masked_view) {
    REFUSES("x = array([1, -2, 3]); x[x > 0] = x; x", CLV_ERR_SHAPE, "does not broadcast");
    REFUSES("x = array([1, -2, 3]); x[x > 0] /= 2; x", CLV_ERR_TYPE, "in place");
    REFUSES("x = ones(2, uint8); x[x > 0] = 300; x", CLV_ERR_TYPE, "300");
    GIVES("x = ones(2) + 1; x[x > 0] = 3; x", "float64 [3.0, 3.0]");
}
END_TEST

DEVICE_TESTS(elementwise_values_take_one_kernel, other_values_see_only_the_masked_part,
             refusals_are_those_of_a_masked_view)
