/* The hand-written kernels on arrays long enough to occupy many groups. */
#include "support/algorithm_checks.h"
#include "support/support.h"

#include <math.h>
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
    EXPECT_NEAR(clv_at(clv_cumsum(tenths, 0), 0, -1), 1e-6, CLV_F32, "()", 0.1 * (1 << 22));
}
END_TEST

/* Each result moves as its term says, and is within a few roundings of a sum in double. */
static void check_steps(Lines lines, bool signed_terms) {
    int64_t count = lines.outer * lines.length * lines.inner;
    float *terms = pool_array((size_t)count, sizeof *terms);
    float *sums = pool_array((size_t)count, sizeof *sums);
    uint64_t seed = 3;
    for (int64_t i = 0; i < count; i++) {
        /* Zeros, terms too small to show, and others. */
        static const float scales[] = {0, 0, 1e-9F, 1e-3F, -1e-3F};
        terms[i] = (float)test_random(&seed, 1000) * scales[test_random(&seed, 4 + signed_terms)];
    }
    clv_array *x =
        clv_from_host(ctx, CLV_F32, CLV_DIMS(lines.outer, lines.length, lines.inner), terms);
    EXPECT_OK(clv_read(clv_cumsum(x, 1), CLV_F32, sums, (size_t)count * sizeof *sums));
    for (int64_t line = 0; line < lines.outer * lines.inner; line++) {
        int64_t at = line / lines.inner * lines.length * lines.inner + line % lines.inner;
        double exact = 0, size = 0, before = 0;
        for (int64_t k = 0; k < lines.length; k++, at += lines.inner) {
            double term = terms[at], sum = sums[at];
            exact += term;
            size += fabs(term);
            if ((term >= 0 && sum < before) || (term <= 0 && sum > before) ||
                fabs(sum - exact) > 1e-6 * size)
                ck_abort_msg("%.9g + %.9g gave %.9g, for %.9g", before, term, sum, exact);
            before = sum;
        }
    }
}

START_TEST(float_scans_follow_the_signs_of_their_terms) {
    for (int k = 0; k < 2 * LAYOUT_COUNT; k++) {
        test_capabilities()->compute_units = k % 2 ? 24 : 2;
        check_steps(layouts[k / 2], false);
        check_steps(layouts[k / 2], true);
    }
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
        check_sort(executor_like(0, 0), CLV_F32, layouts[k]);
    }
}
END_TEST

START_TEST(long_lines_sort_in_few_launches) {
    clv_array *x = clv_copy(clv_flip(COUNTING(CLV_F32, 200003), CLV_DIMS(0)));
    int64_t launches = clv_counter(ctx, "launches");
    clv_array *sorted = clv_copy(clv_sort(x, 0));
    ck_assert_int_le(clv_counter(ctx, "launches") - launches, 13);
    EXPECT(clv_at(sorted, 0, 7), CLV_F32, "()", 7);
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
    check_count_of_repeats(executor, 100000, 2000000000);
    check_mask(executor, 300001, 2);
    check_mask(executor, 300001, 50000);
    check_last_occurrences(executor, 100000, 3);
    check_last_occurrences(executor, 100000, (int64_t)1 << 50);
}
END_TEST

START_TEST(explaining_launches_nothing) {
    clv_array *x = COUNTING(CLV_F32, 100000);
    int64_t launches = clv_counter(ctx, "launches");
    clv_array *order = clv_astype(clv_argsort(x, 0), CLV_F32);
    clv_array *work = clv_searchsorted(clv_cumsum(clv_sort(x, 0), 0), order, false);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    EXPECT_OK(clv_explain_copy(work, stream));
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert(strstr(text, "#define SCAN_") && strstr(text, "#define SORT_") &&
              strstr(text, "#define SEARCH"));
    free(text);
}
END_TEST

DEVICE_TESTS(scans, long_float_scans_keep_small_terms, float_scans_follow_the_signs_of_their_terms,
             float_scans_repeat_their_bits, sorts, long_lines_sort_in_few_launches, searches,
             captures, explaining_launches_nothing)
