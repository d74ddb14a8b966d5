/* Graphs, stacks, records and loops far larger than usual. Work that grew faster than their size
 * would not finish, and recursion over them would overflow the stack. */
#include "support/support.h"

#include <malloc.h>
#include <string.h>

static int64_t counter(const char *name) {
    return clv_counter(ctx, name);
}

START_TEST(chain_of_100000_additions) {
    clv_array *x = ARRAY(CLV_I32, 1, 2, 3), *e = x;
    for (int k = 0; k < 100000; k++)
        e = clv_add(e, x);
    int64_t builds = counter("builds");
    EXPECT(e, CLV_I32, "(3,)", 100001, 200002, 300003);
    ck_assert_int_le(counter("builds") - builds, 5);
}
END_TEST

START_TEST(fifty_doublings) {
    clv_array *e = ARRAY(CLV_I64, 1, -3);
    for (int k = 0; k < 50; k++)
        e = clv_add(e, e);
    int64_t launches = counter("launches");
    EXPECT(e, CLV_I64, "(2,)", 0x1p50, -3 * 0x1p50);
    ck_assert_int_le(counter("launches") - launches, 2);
}
END_TEST

static clv_array *shifted(clv_array *a, int64_t row, int64_t column) {
    int64_t inner = clv_dim(a, 0) - 2;
    return clv_slice(clv_slice(a, 0, row, row + inner, 1), 1, column, column + inner, 1);
}

START_TEST(twenty_nested_stencils) {
    enum { DEPTH = 20, KEPT = 5, SIDE = KEPT + 2 * DEPTH };
    static double grid[SIDE][SIDE], next[SIDE][SIDE];
    uint64_t seed = 1;
    for (int i = 0; i < SIDE * SIDE; i++)
        grid[i / SIDE][i % SIDE] = (double)test_random(&seed, 100);
    clv_array *e = clv_reshape(test_array(CLV_I64, (size_t)SIDE * SIDE, (const double *)grid),
                               CLV_DIMS(SIDE, SIDE));
    for (int side = SIDE - 2; side >= KEPT; side -= 2) {
        e = clv_add(clv_add(shifted(e, 0, 1), shifted(e, 2, 1)),
                    clv_sub(shifted(e, 1, 0), shifted(e, 1, 2)));
        for (int i = 0; i < side; i++)
            for (int j = 0; j < side; j++)
                next[i][j] =
                    grid[i][j + 1] + grid[i + 2][j + 1] + grid[i + 1][j] - grid[i + 1][j + 2];
        memcpy(grid, next, sizeof grid);
    }
    double expected[KEPT * KEPT];
    for (int i = 0; i < KEPT * KEPT; i++)
        expected[i] = grid[i / KEPT][i % KEPT];
    int64_t launches = counter("launches");
    EXPECT_VALUES(e, 0, CLV_I64, "(5, 5)", KEPT * KEPT, expected);
    ck_assert_int_le(counter("launches") - launches, DEPTH + 1);
}
END_TEST

START_TEST(three_hundred_operands) {
    clv_array *e = ARRAY(CLV_F32, 0, 0);
    for (int k = 1; k < 300; k++)
        e = clv_add(e, ARRAY(CLV_F32, k, 1));
    EXPECT(e, CLV_F32, "(2,)", 299 * 150, 299);
}
END_TEST

enum { ROWS = 6, COLUMNS = 10, CELLS = ROWS * COLUMNS };

/* Transposes, reshapes back and reorders the rows, a thousand views in all. `shown` follows which
 * element of `a` each position shows. */
static clv_array *stack_views(clv_array *a, double *shown) {
    uint64_t seed = 2;
    for (int i = 0; i < CELLS; i++)
        shown[i] = i;
    for (int views = 0; views < 1000; views += 3) {
        int32_t order[ROWS] = {0};
        for (int32_t row = 0; row < ROWS; row++) {
            int64_t other = test_random(&seed, row + 1);
            order[row] = order[other];
            order[other] = row;
        }
        a = clv_take(clv_reshape(clv_transpose(a), CLV_DIMS(ROWS, COLUMNS)), 0,
                     clv_from_host(ctx, CLV_I32, CLV_DIMS(ROWS), order));
        double before[CELLS];
        memcpy(before, shown, sizeof before);
        for (int i = 0; i < CELLS; i++) {
            int place = order[i / COLUMNS] * COLUMNS + i % COLUMNS;
            shown[i] = before[place % ROWS * COLUMNS + place / ROWS];
        }
    }
    return a;
}

START_TEST(thousand_stacked_views) {
    double shown[CELLS], written[CELLS];
    clv_array *base = COUNTING(CLV_I32, ROWS, COLUMNS), *view = stack_views(base, shown);
    EXPECT_VALUES(view, 0, CLV_I32, "(6, 10)", CELLS, shown);
    EXPECT_OK(clv_assign(view, COUNTING(CLV_I32, ROWS, COLUMNS)));
    for (int i = 0; i < CELLS; i++)
        written[(int)shown[i]] = i;
    EXPECT_VALUES(base, 0, CLV_I32, "(6, 10)", CELLS, written);
}
END_TEST

START_TEST(thousand_views_of_an_expression) {
    double shown[CELLS];
    clv_array *view = stack_views(clv_abs(COUNTING(CLV_I32, ROWS, COLUMNS)), shown);
    EXPECT_VALUES(view, 0, CLV_I32, "(6, 10)", CELLS, shown);
}
END_TEST

static const char *const *numbered_names(void) {
    enum { COUNT = 10000 };
    static char text[COUNT][16];
    static const char *names[COUNT];
    for (int k = 0; k < COUNT; k++) {
        (void)snprintf(text[k], sizeof text[k], "f%d", k);
        names[k] = text[k];
    }
    return names;
}

START_TEST(record_of_500_fields) {
    enum { FIELDS = 500 };
    clv_array *columns[FIELDS];
    for (int k = 0; k < FIELDS; k++)
        columns[k] = ARRAY(CLV_F32, k, 1000 + k, 2000 + k);
    clv_array *record = clv_columns_named(numbered_names(), FIELDS, columns);
    clv_array *structs = clv_to_structs(record);
    EXPECT_OK(clv_assign(record, clv_flip(structs, CLV_ALL_AXES)));
    EXPECT_OK(clv_update(structs, clv_add, record));
    EXPECT(columns[7], CLV_F32, "(3,)", 2007, 1007, 7);
    static float found[3 * FIELDS];
    EXPECT_OK(clv_read(structs, CLV_RECORD, found, sizeof found));
    int wrong = 0;
    for (int i = 0; i < 3 * FIELDS; i++)
        wrong += found[i] != (float)(2000 + 2 * (i % FIELDS));
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(vector_of_10000_components) {
    enum { PARTS = 10000 };
    static clv_array *parts[PARTS];
    static double expected[PARTS / 2 * 3];
    size_t count = 0;
    for (int k = 0; k < PARTS; k++) {
        parts[k] = k % 2 ? ARRAY(CLV_F32, k, -k) : clv_num(ctx, k);
        expected[count++] = 2 * k;
        if (k % 2)
            expected[count++] = -2 * k;
    }
    clv_array *vector = clv_components_named(numbered_names(), PARTS, parts);
    int64_t launches = counter("launches");
    EXPECT_OK(clv_update(vector, clv_add, vector));
    ck_assert_int_eq(counter("launches") - launches, 1);
    EXPECT_VALUES(vector, 0, CLV_F32, "(15000,)", count, expected);
    EXPECT(clv_field(vector, "f9998"), CLV_F32, "()", 2 * 9998);
    EXPECT(clv_field(clv_negative(vector), "f9999"), CLV_F32, "(2,)", -2 * 9999, 2 * 9999);
}
END_TEST

/* Each element takes the sum of itself and the one at the other end, so half of the reads are of
 * elements that an earlier kernel would have written. */
START_TEST(statement_of_20000_pairs) {
    enum { PAIRS = 20000 };
    static clv_array *destinations[PAIRS], *sources[PAIRS];
    static double expected[PAIRS];
    clv_array *x = COUNTING(CLV_I32, PAIRS);
    for (int k = 0; k < PAIRS; k++) {
        destinations[k] = clv_at(x, 0, k);
        sources[k] = clv_add(destinations[k], clv_at(x, 0, -1 - k));
        expected[k] = PAIRS - 1;
    }
    EXPECT_OK(clv_assign_many(PAIRS, destinations, sources));
    EXPECT_VALUES(x, 0, CLV_I32, "(20000,)", PAIRS, expected);
}
END_TEST

static clv_status count_up(clv_array *x, clv_array *order, int steps) {
    clv_status status = CLV_OK;
    for (int step = 0; step < steps && !status; step++) {
        clv_scope scope = clv_scope_begin(ctx);
        status = clv_assign(x, clv_add(clv_take(x, 0, order), clv_int(ctx, 1)));
        clv_scope_end(scope);
    }
    return status;
}

/* Nothing in the loop waits, so an unbounded queue would show as host memory. */
START_TEST(loop_of_100000_steps) {
    enum { WARM_UP = 10000, STEPS = 100000, SLACK = 4 << 20 };
    clv_array *x = ARRAY(CLV_I32, 0, 10, 20), *order = ARRAY(CLV_I32, 1, 2, 0);
    EXPECT_OK(count_up(x, order, WARM_UP));
    size_t host_bytes = mallinfo2().uordblks;
    int64_t device_bytes = counter("device_bytes"), handles = counter("handles");
    int64_t builds = counter("builds"), traffic = counter("bytes_to_host");
    EXPECT_OK(count_up(x, order, STEPS - WARM_UP));
    ck_assert_uint_le(mallinfo2().uordblks, host_bytes + SLACK);
    ck_assert_int_eq(counter("device_bytes"), device_bytes);
    ck_assert_int_eq(counter("handles"), handles);
    ck_assert_int_eq(counter("builds"), builds);
    ck_assert_int_eq(counter("bytes_to_host"), traffic);
    EXPECT(x, CLV_I32, "(3,)", STEPS + 10, STEPS + 20, STEPS);
}
END_TEST

DEVICE_TESTS(chain_of_100000_additions, fifty_doublings, twenty_nested_stencils,
             three_hundred_operands, thousand_stacked_views, thousand_views_of_an_expression,
             record_of_500_fields, vector_of_10000_components, statement_of_20000_pairs,
             loop_of_100000_steps)
