/* Generated products on the simulator, which sees races and reads past an edge. */
#include "support/products.h"
#include "support/support.h"

#include <string.h>

PRODUCTS_BY("generated")

START_TEST(operands_of_either_order) {
    test_plan_as_large();
    check_product(FILLED(17, 19), FILLED(17, 18), FILLED(18, 19));
    check_product(clv_transpose(FILLED(17, 16)), clv_transpose(FILLED(13, 16)),
                  clv_transpose(FILLED(17, 13)));
}
END_TEST

START_TEST(stacks_of_computed_operands) {
    test_plan_as_large();
    check_product(FILLED(2, 16, 17), formula_of(FILLED(2, 16, 14), "a[::-1, :, ::-1] * 2"),
                  formula_of(FILLED(30), "sliding_window_view(a, 17)"));
}
END_TEST

START_TEST(a_column_that_each_row_reads_is_made_dense) {
    enum { SIDE = 20 };
    test_plan_as_large();
    clv_array *A = COUNTING(CLV_F32, SIDE, SIDE), *B = COUNTING(CLV_F32, SIDE, SIDE);
    double expected[SIDE] = {0};
    for (int k = 0; k < SIDE * SIDE; k++)
        expected[k / SIDE] += k * (k % SIDE * SIDE + 3);
    static char text[1 << 16];
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    EXPECT_OK(clv_explain(clv_at(B, 1, 3), clv_matmul(A, clv_at(B, 1, 3)), stream));
    fclose(stream);
    ck_assert_ptr_nonnull(strstr(text, "80 bytes, because it is to be computed only once"));
    EXPECT_OK(clv_run(ctx, "B[:, 3] = A @ B[:, 3]", CLV_ARGS(A, B)));
    EXPECT_VALUES(clv_at(B, 1, 3), 0, CLV_F32, "(20,)", SIDE, expected);
}
END_TEST

DEVICE_TESTS(a_column_that_each_row_reads_is_made_dense, operands_of_either_order,
             stacks_of_computed_operands)
