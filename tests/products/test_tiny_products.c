/* Generated products on the simulator, which sees races and reads past an edge. */
#include "support/products.h"
#include "support/support.h"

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

DEVICE_TESTS(operands_of_either_order, stacks_of_computed_operands)
