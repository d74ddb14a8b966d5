/* An array of more than 2^32 elements. It needs a buffer of over 4 GiB, so CTest doesn't run it. */
#include "support/support.h"

#define HALF ((int64_t)1 << 31)
#define EDGE (2 * HALF)

enum { EXTRA = 1 << 16 };

START_TEST(is_sliced_indexed_assigned_and_reduced) {
    const int64_t count = EDGE + EXTRA;
    clv_array *a = clv_ones(ctx, CLV_U8, CLV_DIMS(count));
    EXPECT(clv_sum(a), CLV_U64, "()", (double)count);

    EXPECT_OK(clv_assign(clv_slice(a, 0, EDGE - 2, EDGE + 2, 1), ARRAY(CLV_U8, 2, 3, 4, 5)));
    EXPECT(clv_slice(a, 0, EDGE + 2, EDGE - 4, -1), CLV_U8, "(6,)", 1, 5, 4, 3, 2, 1);
    EXPECT(clv_slice(a, 0, 0, CLV_NONE, HALF), CLV_U8, "(3,)", 1, 1, 4);

    clv_array *picked = clv_take(a, 0, ARRAY(CLV_I64, EDGE + 1, 1, -1, HALF));
    EXPECT(picked, CLV_U8, "(4,)", 5, 1, 1, 1);
    EXPECT_OK(clv_assign(picked, ARRAY(CLV_U8, 6, 7, 9, 0)));
    EXPECT_OK(clv_accumulate(clv_take(a, 0, ARRAY(CLV_I64, EDGE, EDGE)), clv_int(ctx, 2)));
    EXPECT(clv_argmax(a), CLV_I64, "()", (double)count - 1);
    EXPECT(clv_argmin(a), CLV_I64, "()", HALF);

    EXPECT_OK(clv_update(a, clv_add, clv_int(ctx, 10)));
    clv_array *rows = clv_reshape(a, CLV_DIMS(-1, EXTRA));
    EXPECT(clv_slice(clv_at(clv_transpose(rows), 1, -1), 0, 0, 3, 1), CLV_U8, "(3,)", 18, 16, 11);
    EXPECT(clv_slice(clv_sum_axes(rows, CLV_DIMS(1), false), 0, -3, CLV_NONE, 1), CLV_U64, "(3,)",
           11 * EXTRA, 11 * EXTRA + 3, 11 * EXTRA + 20);
    EXPECT(clv_sum(a), CLV_U64, "()", 11 * (double)count + 28);

    /* Bools of its own size would double the memory, so the array becomes its own mask. */
    EXPECT_OK(clv_assign(a, clv_greater(a, clv_int(ctx, 15))));
    EXPECT(clv_nonzero(clv_reinterpret(a, CLV_BOOL)), CLV_I64, "(1, 4)", 1, EDGE, EDGE + 1,
           (double)count - 1);
}
END_TEST

DEVICE_TESTS(is_sliced_indexed_assigned_and_reduced)
