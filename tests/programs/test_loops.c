/* Loops of texts at sizes that take several groups, against plain C. */
#include "support/support.h"

enum { ROWS = 40, COLUMNS = 70001 };

static int64_t launches_of(const char *text, clv_array *x) {
    int64_t before = clv_counter(ctx, "launches");
    EXPECT_OK(clv_run(ctx, text, CLV_ARGS(x)));
    return clv_counter(ctx, "launches") - before;
}

static uint32_t *counting(size_t count) {
    uint32_t *numbers = malloc(count * sizeof *numbers);
    for (size_t k = 0; k < count; k++)
        numbers[k] = (uint32_t)k;
    return numbers;
}

static void expect_same(clv_array *x, uint32_t *wanted) {
    size_t count = (size_t)clv_size(x);
    uint32_t *found = counting(count);
    EXPECT_OK(clv_read(x, CLV_U32, found, count * sizeof *found));
    size_t wrong = 0;
    for (size_t k = 0; k < count; k++)
        wrong += found[k] != wanted[k];
    free(found);
    free(wanted);
    ck_assert_uint_eq(wrong, 0);
}

START_TEST(a_recurrence_down_the_rows_is_one_launch) {
    clv_array *x = COUNTING(CLV_U32, ROWS, COLUMNS);
    ck_assert_int_eq(launches_of("for i in range(1, len(x)): x[i] += x[i - 1] * i", x), 1);
    uint32_t *wanted = counting((size_t)ROWS * COLUMNS);
    for (uint32_t k = COLUMNS; k < ROWS * COLUMNS; k++)
        wanted[k] += wanted[k - COLUMNS] * (k / COLUMNS);
    expect_same(x, wanted);
}
END_TEST

START_TEST(one_that_reads_its_neighbours_is_replayed) {
    enum { LONG = 32 * COLUMNS }; /* too long for one group */
    clv_array *x = COUNTING(CLV_U32, 5, LONG);
    ck_assert_int_eq(launches_of("for i in range(1, 5): x[i, 1:] += x[i - 1, :-1]", x), 4);
    uint32_t *wanted = counting((size_t)5 * LONG);
    for (uint32_t k = LONG; k < 5 * LONG; k++)
        wanted[k] += k % LONG ? wanted[k - LONG - 1] : 0;
    expect_same(x, wanted);
}
END_TEST

START_TEST(an_ensemble_carries_and_rotates_its_arrays) {
    const char *text =
        "a, b = x + 1, x * 3\nfor i in range(50): a, b = b, a * 5 + b + i\nx[...] = b";
    clv_array *x = COUNTING(CLV_U32, (int64_t)3 * COLUMNS);
    ck_assert_int_le(launches_of(text, x), 5);
    uint32_t *wanted = counting((size_t)3 * COLUMNS);
    for (uint32_t k = 0; k < 3 * COLUMNS; k++) {
        uint32_t a = k + 1, b = k * 3;
        for (uint32_t i = 0; i < 50; i++) {
            uint32_t next = a * 5 + b + i;
            a = b;
            b = next;
        }
        wanted[k] = b;
    }
    expect_same(x, wanted);
}
END_TEST

START_TEST(more_trips_allocate_no_more) {
    const char *text = "u = x * 1\nfor i in range(n): u = roll(u, 1) + sum(u)\nx[...] = u";
    clv_array *x = COUNTING(CLV_U32, (int64_t)4 * COLUMNS);
    int64_t bytes[2];
    for (int k = 0; k < 2; k++) {
        clv_array *n = clv_int(ctx, k ? 60 : 6);
        int64_t before = clv_counter(ctx, "bytes_allocated");
        EXPECT_OK(clv_run(ctx, text, CLV_ARGS(x, n)));
        bytes[k] = clv_counter(ctx, "bytes_allocated") - before;
    }
    ck_assert_int_eq(bytes[0], bytes[1]);
}
END_TEST

DEVICE_TESTS(a_recurrence_down_the_rows_is_one_launch, one_that_reads_its_neighbours_is_replayed,
             an_ensemble_carries_and_rotates_its_arrays, more_trips_allocate_no_more)
