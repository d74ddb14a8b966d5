/* Sets of intervals and of footprints, and watches, against trying every member. */
#include "support/support.h"
#include "view/overlap.h"
#include "view/watch.h"

enum { MEMBERS = 200, STEPS = 3000, BYTES = 4 * 12 * 10 * 6 };

START_TEST(intervals_are_found_once_each_and_in_order) {
    static Interval intervals[MEMBERS];
    bool present[MEMBERS] = {false};
    Interval *set = NULL;
    uint64_t seed = 1;
    for (int step = 0; step < STEPS; step++) {
        int64_t k = test_random(&seed, MEMBERS);
        if (!present[k]) {
            intervals[k].low = test_random(&seed, 300);
            intervals[k].high = intervals[k].low + 1 + test_random(&seed, k % 9 ? 5 : 200);
        }
        (present[k] ? intervals_remove : intervals_add)(&set, &intervals[k]);
        present[k] = !present[k];
        int64_t low = test_random(&seed, 300), high = low + 1 + test_random(&seed, 20);
        int left = 0;
        for (k = 0; k < MEMBERS; k++)
            left += present[k] && intervals[k].low < high && intervals[k].high > low;
        bool right = true;
        for (Interval *last = NULL, *met; (met = intervals_next(set, low, high, last));
             last = met) {
            right &= present[met - intervals] && met->low < high && met->high > low &&
                     (!last || interval_precedes(last, met));
            left--;
        }
        ck_assert_msg(right && left == 0, "step %d", step);
    }
}
END_TEST

/* Up to three axes, mostly those of a float32 array of shape (12, 10, 6), within its bytes. */
static const Map *random_map(uint64_t *seed) {
    static const int64_t usual[] = {240, 24, 4};
    Shape shape = {3, {0}};
    int64_t strides[3], below = 0, span = 8;
    for (int axis = 0; axis < 3; axis++) {
        int64_t stride = test_random(seed, 4) ? usual[axis] : 1 + test_random(seed, 300);
        int64_t steps =
            test_random(seed, 2) ? 0 : test_random(seed, 1 + (BYTES - span) / stride) % 12;
        bool reversed = test_random(seed, 4) == 0;
        shape.dims[axis] = steps + 1;
        strides[axis] = reversed ? -stride : stride;
        below += reversed ? steps * stride : 0;
        span += steps * stride;
    }
    return map_strided(&shape, below + test_random(seed, BYTES - span + 1), strides);
}

static bool reaches(const Map *map, int size, bool *bytes, bool marks) {
    const int64_t *dims = map->shape.dims, *strides = map->offset.strides;
    bool met = false;
    for (int64_t k = 0; k < shape_count(&map->shape) * size; k++) {
        int64_t element = k / size;
        int64_t at = map->offset.base + k % size + element % dims[2] * strides[2] +
                     element / dims[2] % dims[1] * strides[1] +
                     element / dims[2] / dims[1] * strides[0];
        met |= bytes[at];
        bytes[at] |= marks;
    }
    return met;
}

START_TEST(a_write_makes_stale_each_watch_that_shares_a_byte) {
    static Watch watches[MEMBERS];
    Storage storage = {.bytes = BYTES};
    uint64_t seed = 2;
    int old_and_stale = 0;
    for (int step = 0; step < STEPS / 3; step++) {
        bool old[MEMBERS];
        for (int k = 0; k < MEMBERS; k++) {
            if (step == 0 || watches[k].stale || k == step % MEMBERS) {
                watch_stop(&watches[k]);
                watch_start(&watches[k], &storage, random_map(&seed), 1 << test_random(&seed, 4));
            }
            old[k] = watches[k].set;
        }
        const Map *write = random_map(&seed);
        bool bytes[BYTES] = {false};
        reaches(write, 4, bytes, true);
        watch_report_write(&storage, write, 4);
        for (int k = 0; k < MEMBERS; k++) {
            const Footprint *read = &watches[k].footprint;
            if (watches[k].stale ? !maps_may_overlap(read->map, read->size, write, 4)
                                 : reaches(read->map, read->size, bytes, false))
                ck_abort_msg("step %d, watch %d", step, k);
            old_and_stale += old[k] && watches[k].stale;
        }
    }
    ck_assert_int_gt(old_and_stale, STEPS);
}
END_TEST

START_TEST(rows_are_filed_by_range_and_columns_by_remainder) {
    const Shape line = {1, {100}};
    ck_assert_int_eq(map_best_period(map_dense(&line, 400, 4), 4, 40000), 0);
    ck_assert_int_eq(map_best_period(map_dense(&line, 8, 400), 4, 40000), 400);
}
END_TEST

HOST_TESTS(intervals_are_found_once_each_and_in_order,
           a_write_makes_stale_each_watch_that_shares_a_byte,
           rows_are_filed_by_range_and_columns_by_remainder)
