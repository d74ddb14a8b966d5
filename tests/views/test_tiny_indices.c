/* Capturing index arrays and masks: values, refusals, proofs, and what is remembered. */
#include "support/algorithm_checks.h"
#include "support/elements.h"
#include "support/support.h"

#define VALUES(...) CLV_DIMS(__VA_ARGS__)

static Table *capture(clv_dtype dtype, int count, const int64_t *values, int64_t length,
                      IndexMode mode) {
    Executor *executor = executor_like(1, 4);
    unsigned char *data = elements_new(dtype, count);
    for (int k = 0; k < count; k++)
        host_store(dtype, data + k * dtypes[dtype].size, (Scalar){.integer = values[k]});
    Node *indices = exec_upload(executor, dtype, &(Shape){1, {count}}, data);
    return exec_capture_indices(executor, indices, length, mode);
}

#define EXPECT_TABLE(table, ...) expect_table(executor_like(1, 4), table, VALUES(__VA_ARGS__))

START_TEST(every_integer_type_and_mode) {
    for (clv_dtype dtype = CLV_I8; dtype <= CLV_U64; dtype++) {
        EXPECT_TABLE(capture(dtype, VALUES(4, 0, 127), 1000, INDEX_CHECK), 4, 0, 127);
        EXPECT_TABLE(capture(dtype, VALUES(4, 5, 127), 5, INDEX_WRAP), 4, 0, 2);
        EXPECT_TABLE(capture(dtype, VALUES(3, 5, 127), 5, INDEX_CLIP), 3, 4, 4);
        if (dtypes[dtype].kind == KIND_UNSIGNED)
            continue;
        EXPECT_TABLE(capture(dtype, VALUES(-1, -128), 1000, INDEX_CHECK), 999, 872);
        EXPECT_TABLE(capture(dtype, VALUES(-1, -5, -128), 5, INDEX_WRAP), 4, 0, 2);
        EXPECT_TABLE(capture(dtype, VALUES(-1, -128), 5, INDEX_CLIP), 0, 0);
    }
    EXPECT_TABLE(capture(CLV_I64, VALUES(INT64_MIN, INT64_MAX), 10, INDEX_WRAP), 2, 7);
    EXPECT_TABLE(capture(CLV_U64, VALUES(-1), 10, INDEX_WRAP), 5);
    EXPECT_TABLE(capture(CLV_U64, VALUES(-1), 10, INDEX_CLIP), 9);
    EXPECT_TABLE(capture(CLV_I8, VALUES(-1, 1), 1LL << 40, INDEX_CHECK), (1LL << 40) - 1, 1);
    EXPECT_TABLE(capture(CLV_I64, VALUES(2, 0, 1), 3, INDEX_PERMUTATION), 2, 0, 1);
}
END_TEST

START_TEST(names_the_first_bad_index) {
    EXPECT_ERROR(capture(CLV_I32, VALUES(0, 3, 9), 3, INDEX_CHECK), CLV_ERR_INDEX,
                 "index 3 at position 1 is out of bounds for an axis of length 3");
    EXPECT_ERROR(capture(CLV_I32, VALUES(-3, -4), 3, INDEX_CHECK), CLV_ERR_INDEX, "index -4 at");
    EXPECT_ERROR(capture(CLV_I64, VALUES(1LL << 32), 3, INDEX_CHECK), CLV_ERR_INDEX, "4294967296");
    EXPECT_ERROR(capture(CLV_U64, VALUES(-1), 3, INDEX_CHECK), CLV_ERR_INDEX,
                 "index 18446744073709551615 at");
    EXPECT_ERROR(capture(CLV_I32, VALUES(0), 0, INDEX_WRAP), CLV_ERR_INDEX, "length 0");
    EXPECT_ERROR(clv_take(COUNTING(CLV_F32, 1100), 0, COUNTING(CLV_I32, 30, 40)), CLV_ERR_INDEX,
                 "index 1100 at position (27, 20)");
}
END_TEST

START_TEST(finds_bounds_and_repeats) {
    const Table *table = capture(CLV_I32, VALUES(5, -2, 3), 10, INDEX_CHECK);
    ck_assert(table->low == 3 && table->high == 8 && table->distinct);
    ck_assert(!capture(CLV_I32, VALUES(8, 1, -2), 10, INDEX_CHECK)->distinct);
    ck_assert(!capture(CLV_I32, VALUES(1, 2, 2), 10, INDEX_CHECK)->distinct);
    static const int64_t counts[] = {3, 128, 129, 300};
    for (int k = 0; k < 4; k++)
        for (int64_t spread = 1; spread < 1LL << 40; spread *= 4096)
            check_distinctness(executor_like(1, 4), counts[k], counts[k] * spread);
    check_count_of_repeats(executor_like(1, 4), 300, 300);
}
END_TEST

START_TEST(masks) {
    for (int group_size = 1; group_size <= 256; group_size *= 16)
        for (int64_t period = 1; period < 10000; period *= 9)
            check_mask(executor_like(1, group_size), 523, period);
    check_mask(executor_like(1, 1), 0, 1);
}
END_TEST

START_TEST(last_occurrences) {
    for (int64_t extent = 1; extent < 1LL << 50; extent *= 400)
        check_last_occurrences(executor_like(1, 4), 200, extent);
    check_last_occurrences(executor_like(1, 4), 1, 1000);
    check_last_occurrences(executor_like(1, 4), 0, 5);
}
END_TEST

/* Whether making the view did any work on the device. */
static bool captures_anew(clv_array *a, clv_array *indices) {
    int64_t launches = clv_counter(ctx, "launches");
    clv_array *view =
        clv_dtype_of(indices) == CLV_BOOL ? clv_mask(a, indices) : clv_take(a, 0, indices);
    ck_assert_msg(view, "%s", clv_last_error());
    return clv_counter(ctx, "launches") != launches;
}

START_TEST(unchanged_indices_are_captured_once) {
    clv_array *x = COUNTING(CLV_F32, 6), *longer = COUNTING(CLV_F32, 9);
    clv_array *both = ARRAY(CLV_I32, 5, 0, 2, -1, 1, 1);
    ck_assert(captures_anew(x, clv_slice(both, 0, 0, 3, 1)));
    ck_assert(!captures_anew(x, clv_slice(both, 0, 0, 3, 1)));
    ck_assert(!captures_anew(longer, clv_expand_dims(clv_slice(both, 0, 0, 3, 1), 1)));
    EXPECT_ERROR(clv_take(COUNTING(CLV_F32, 5), 0, clv_slice(both, 0, 0, 3, 1)), CLV_ERR_INDEX,
                 "index 5");

    ck_assert(captures_anew(x, both));
    ck_assert(!captures_anew(x, both));
    EXPECT(clv_take(longer, 0, both), CLV_F32, "(6,)", 5, 0, 2, 8, 1, 1);

    clv_array *earlier = clv_take(x, 0, both);
    EXPECT_OK(clv_assign(clv_at(both, 0, 4), clv_int(ctx, 3)));
    ck_assert(!captures_anew(x, clv_slice(both, 0, 0, 3, 1)));
    EXPECT(clv_take(x, 0, both), CLV_F32, "(6,)", 5, 0, 2, 5, 3, 1);
    EXPECT(earlier, CLV_F32, "(6,)", 5, 0, 2, 5, 1, 1);
    EXPECT_OK(clv_write(both, CLV_I32, (const int32_t[]){0, 0, 1, 1, 2, 2}, 6 * sizeof(int32_t)));
    EXPECT(clv_take(x, 0, both), CLV_F32, "(6,)", 0, 0, 1, 1, 2, 2);
}
END_TEST

START_TEST(expressions_are_captured_once_until_stale) {
    clv_array *x = COUNTING(CLV_F32, 3), *base = ARRAY(CLV_I32, 1, 0, 1);
    clv_array *indices = clv_add(base, base), *mask = clv_greater(base, clv_int(ctx, 0));
    ck_assert(captures_anew(x, indices) && captures_anew(x, mask));
    ck_assert(!captures_anew(x, indices) && !captures_anew(x, mask));
    EXPECT_OK(clv_assign(base, clv_int(ctx, 0)));
    EXPECT_ERROR(clv_take(x, 0, indices), CLV_ERR_STALE, "clv_copy");
    EXPECT_ERROR(clv_mask(x, mask), CLV_ERR_STALE, "clv_copy");
}
END_TEST

START_TEST(remembers_a_bounded_number) {
    clv_array *x = COUNTING(CLV_F32, 100), *indices = COUNTING(CLV_I32, 100);
    int64_t halfway = 0;
    for (int k = 0; k < 80; k++) {
        clv_scope scope = clv_scope_begin(ctx);
        ck_assert(captures_anew(x, clv_slice(indices, 0, k, k + 4, 1)));
        clv_scope_end(scope);
        halfway = k == 40 ? clv_counter(ctx, "device_bytes") : halfway;
    }
    ck_assert_int_eq(clv_counter(ctx, "device_bytes"), halfway);
}
END_TEST

START_TEST(foreign_indices_are_never_remembered) {
    Executor *executor = executor_like(1, 4);
    Node *indices = exec_upload(executor, CLV_I32, &(Shape){1, {2}}, (const int32_t[]){1, 0});
    EXPECT_TABLE(exec_capture_indices(executor, indices, 3, INDEX_CHECK), 1, 0);
    indices->storage->foreign = true;
    EXPECT_OK(device_write(executor->device, indices->storage, 0, &(int32_t){2}, sizeof(int32_t)));
    EXPECT_TABLE(exec_capture_indices(executor, indices, 3, INDEX_CHECK), 2, 0);
}
END_TEST

DEVICE_TESTS(every_integer_type_and_mode, names_the_first_bad_index, finds_bounds_and_repeats,
             masks, last_occurrences, unchanged_indices_are_captured_once,
             expressions_are_captured_once_until_stale, remembers_a_bounded_number,
             foreign_indices_are_never_remembered)
