/* Scans of every type, and of every way to cut the work, on short arrays. */
#include "support/algorithm_checks.h"
#include "support/support.h"

#include <math.h>

START_TEST(every_type) {
    for (clv_dtype dtype = 0; dtype < CLV_RECORD; dtype++)
        for (Reduction reduction = REDUCE_SUM; dtype != CLV_F16 && reduction <= REDUCE_PRODUCT;
             reduction++) {
            check_scan(executor_like(1, 4), dtype, reduction, (Lines){2, 45, 1});
            check_scan(executor_like(1, 4), dtype, reduction, (Lines){2, 37, 3});
        }
}
END_TEST

START_TEST(rows_of_any_length_at_any_group_size) {
    static const int64_t lengths[] = {1, 2, 4, 5, 6, 10, 19, 20, 21, 40, 171};
    for (int group_size = 1; group_size <= 16; group_size *= 4)
        for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++)
            check_scan(executor_like(1, group_size), CLV_I32, REDUCE_SUM,
                       (Lines){400 / lengths[k], lengths[k], 1});
}
END_TEST

START_TEST(short_lines_and_wide_bundles) {
    const Lines shapes[] = {{30, 3, 1}, {2, 3, 70}, {2, 32, 2}, {2, 37, 9}};
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        check_scan(executor_like(1, 4), CLV_F32, REDUCE_SUM, shapes[k]);
        check_scan(executor_like(1, 4), CLV_C64, REDUCE_PRODUCT, shapes[k]);
    }
}
END_TEST

START_TEST(lines_cut_into_chunks) {
    Executor *executor = executor_like(4, 4);
    int64_t count = (executor->capabilities->schedule == SCHEDULE_GPU) ? 3000 : 33000;
    check_scan(executor, CLV_I32, REDUCE_SUM, (Lines){1, count + 1, 1});
    check_scan(executor, CLV_I32, REDUCE_SUM, (Lines){1, count / 3, 3});
    check_scan(executor, CLV_I32, REDUCE_SUM, (Lines){1, count / 8, 8});
    check_scan(executor_like(0, 0), CLV_I32, REDUCE_SUM, (Lines){1, 1500, 1});
}
END_TEST

START_TEST(empty_axes) {
    check_scan(executor_like(0, 0), CLV_F32, REDUCE_SUM, (Lines){2, 0, 3});
    check_scan(executor_like(0, 0), CLV_F32, REDUCE_SUM, (Lines){0, 2, 3});
}
END_TEST

START_TEST(special_values_follow_a_serial_loop) {
    EXPECT(clv_cumprod(ARRAY(CLV_F32, 0, 1e30, 1e30, 1e30, 1e30, 1e30, 1e30, 1e30), 0), CLV_F32,
           "(8,)", 0, 0, 0, 0, 0, 0, 0, 0);
    EXPECT(clv_cumprod(ARRAY(CLV_C64, INFINITY, 1), 0), CLV_C64, "(1,)", INFINITY, 1);
    EXPECT(clv_cumsum(ARRAY(CLV_F32, 1, INFINITY, 1, -INFINITY, 1), 0), CLV_F32, "(5,)", 1,
           INFINITY, INFINITY, NAN, NAN);
    EXPECT(clv_signbit(clv_cumsum(ARRAY(CLV_F32, -0.0, -0.0, 0.0), 0)), CLV_BOOL, "(3,)", 1, 1, 0);
}
END_TEST

DEVICE_TESTS(every_type, rows_of_any_length_at_any_group_size, short_lines_and_wide_bundles,
             lines_cut_into_chunks, empty_axes, special_values_follow_a_serial_loop)
