/* Sorting and searching in every type, and with every way to cut the work, on short arrays. */
#include "support/algorithm_checks.h"
#include "support/support.h"

START_TEST(sorts_every_type) {
    for (clv_dtype dtype = 0; dtype < CLV_RECORD; dtype++) {
        check_argsort(executor_like(1, 8), dtype, (Lines){2, 7, 3});
        check_argsort(executor_like(1, 8), dtype, (Lines){1, 110, 1});
        check_sort(executor_like(1, 8), dtype, (Lines){1, 15, 3});
    }
    check_placement(executor_like(1, 8), CLV_F32, (Lines){2, 7, 3});
}
END_TEST

START_TEST(sorts_trivial_lines) {
    check_argsort(executor_like(1, 8), CLV_F32, (Lines){5, 1, 2});
    check_argsort(executor_like(1, 8), CLV_F32, (Lines){5, 0, 2});
    check_sort(executor_like(1, 8), CLV_F32, (Lines){5, 1, 2});
}
END_TEST

START_TEST(merges_pieces) {
    Executor *executor = executor_like(2, 64);
    check_argsort(executor, CLV_I8,
                  (Lines){1, (executor->capabilities->schedule == SCHEDULE_GPU) ? 1100 : 8201, 1});
}
END_TEST

/* With this little local memory, a GPU takes these lines by digits, and merges the complex one. */
START_TEST(sorts_by_digits) {
    check_argsort(executor_with_local_bytes(1, 64, 6000), CLV_I8, (Lines){1, 270, 1});
    check_sort(executor_with_local_bytes(1, 2, 3200), CLV_F16, (Lines){1, 270, 1});
    check_sort(executor_with_local_bytes(1, 8, 3200), CLV_C64, (Lines){1, 140, 1});
}
END_TEST

START_TEST(searches_every_type) {
    for (clv_dtype dtype = 0; dtype < CLV_RECORD; dtype++)
        check_search(executor_like(1, 8), dtype, 50, 37);
}
END_TEST

START_TEST(searches_any_length) {
    static const int64_t lengths[] = {0, 1, 2, 3, 1023, 1024, 1025, 3071};
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++)
        check_search(executor_like(1, 8), CLV_F32, lengths[k], 30);
    check_search(executor_like(1, 8), CLV_F32, 5, 0);
}
END_TEST

DEVICE_TESTS(sorts_every_type, sorts_trivial_lines, merges_pieces, sorts_by_digits,
             searches_every_type, searches_any_length)
