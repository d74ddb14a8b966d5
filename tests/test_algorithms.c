/* The hand-written kernels on arrays long enough to occupy many groups. */
#include "support/algorithm_checks.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static const Lines layouts[] = {{1, 200003, 1}, {3, 50001, 1}, {40001, 3, 1}, {700, 97, 1},
                                {1, 40001, 3},  {1, 50, 2500}, {3, 2049, 7}};
enum { LAYOUT_COUNT = sizeof layouts / sizeof *layouts };

START_TEST(scans) {
    for (int k = 0; k < LAYOUT_COUNT; k++) {
        check_scan(executor_like(0, 0), CLV_F32, REDUCE_SUM, layouts[k]);
        check_scan(executor_like(24, 0), CLV_F32, REDUCE_SUM, layouts[k]);
        check_scan(executor_like(24, 0), CLV_I64, REDUCE_PRODUCT, layouts[k]);
    }
}
END_TEST

START_TEST(long_float_scans_keep_small_terms) {
    clv_array *tenths = clv_full(ctx, CLV_F32, CLV_DIMS(1 << 22), clv_num(ctx, 0.1));
    /* A serial loop in float32 is 4% off by the end. */
    EXPECT_NEAR(clv_at(clv_cumsum(tenths, 0), 0, -1), 1e-4, CLV_F32, "()", 0.1 * (1 << 22));
}
END_TEST

START_TEST(float_scans_repeat_their_bits) {
    enum { COUNT = 300000 };
    static float values[COUNT];
    static uint32_t first[COUNT], second[COUNT];
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)test_random(&seed, 1000000) / 7000 - 70;
    clv_array *x = clv_from_host(ctx, CLV_F32, CLV_DIMS(COUNT), values);
    EXPECT_OK(clv_read(clv_cumsum(x, 0), CLV_F32, first, sizeof first));
    EXPECT_OK(clv_read(clv_cumsum(x, 0), CLV_F32, second, sizeof second));
    ck_assert(memcmp(first, second, sizeof first) == 0);
}
END_TEST

START_TEST(sorts) {
    for (int k = 0; k < LAYOUT_COUNT; k++) {
        check_argsort(executor_like(0, 0), CLV_F32, layouts[k]);
        check_argsort(executor_like(5, 0), k % 2 ? CLV_I64 : CLV_C64, layouts[k]);
    }
}
END_TEST

START_TEST(searches) {
    check_search(executor_like(0, 0), CLV_F32, 300, 20001);
    check_search(executor_like(0, 0), CLV_F32, 70001, 200);
}
END_TEST

START_TEST(captures) {
    Executor *executor = executor_like(0, 0);
    check_distinctness(executor, 100000, 100000);
    check_distinctness(executor, 100000, 2000000000);
    check_mask(executor, 300001, 2);
    check_mask(executor, 300001, 50000);
    check_last_occurrences(executor, 100000, 3);
    check_last_occurrences(executor, 100000, (int64_t)1 << 50);
}
END_TEST

START_TEST(explaining_launches_nothing) {
    clv_array *x = COUNTING(CLV_F32, 100000);
    clv_array *work = clv_searchsorted(clv_cumsum(x, 0), clv_argsort(x, 0), false);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(clv_explain_copy(work, stream));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert(strstr(text, "#define SCAN_") && strstr(text, "#define SORT_PIECES") &&
              strstr(text, "#define SEARCH"));
    free(text);
}
END_TEST

DEVICE_TESTS(scans, long_float_scans_keep_small_terms, float_scans_repeat_their_bits, sorts,
             searches, captures, explaining_launches_nothing)
