/* Lists, hash tables and caches, against plain arrays. */
#include "base/cache.h"
#include "base/list.h"
#include "support/support.h"
#include "view/map.h"

START_TEST(lists_keep_their_items_wherever_they_live) {
    int buffer[3];
    LIST_OF(int) lists[] = {{0}, {.on_heap = true}, {.items = buffer, .capacity = 3}};
    for (int kind = 0; kind < 3; kind++) {
        for (int k = 0; k < 1000; k++)
            EXPECT_OK(list_append(&lists[kind], 3 * k));
        EXPECT_OK(list_reserve(&lists[kind], 5000));
        ck_assert_uint_ge(lists[kind].capacity, 6000);
        EXPECT_ERROR(list_reserve(&lists[kind], SIZE_MAX - 10), CLV_ERR_MEMORY, "memory");
        ck_assert_uint_eq(lists[kind].count, 1000);
        for (int k = 0; k < 1000; k++)
            ck_assert_int_eq(lists[kind].items[k], 3 * k);
    }
    list_free(&lists[1]);
}
END_TEST

START_TEST(keys_are_numbered_by_first_use) {
    enum { KEYS = 700 };
    Numbering *numbering = numbering_new();
    int64_t expected[KEYS];
    memset(expected, -1, sizeof expected);
    int64_t count = 0;
    uint64_t seed = 1;
    for (int step = 0; step < 2 * KEYS; step++) {
        int key = (int)test_random(&seed, KEYS);
        char name[16];
        size_t length = (size_t)snprintf(name, sizeof name, "%d", key);
        ck_assert_int_eq(numbering_find(numbering, name, length), expected[key]);
        if (expected[key] < 0)
            expected[key] = count++;
        size_t number;
        EXPECT_OK(numbering_add(numbering, name, length, &number));
        ck_assert_int_eq((int64_t)number, expected[key]);
        ck_assert_str_eq(numbering_key(numbering, number), name);
    }
    ck_assert_int_eq((int64_t)numbering_count(numbering), count);
}
END_TEST

START_TEST(a_cache_releases_what_was_unused_for_longest) {
    Cache *cache = cache_new(3, 10);
    Object *objects[6];
    for (int k = 0; k < 6; k++)
        objects[k] = object_new(sizeof(Object), NULL);
    for (int k = 0; k < 3; k++)
        EXPECT_OK(cache_add(cache, &k, sizeof k, objects[k], 2));
    ck_assert_ptr_eq(cache_find(cache, &(int){0}, sizeof(int)), objects[0]);
    EXPECT_OK(cache_add(cache, NULL, 0, objects[3], 2));
    ck_assert_ptr_null(cache_find(cache, &(int){1}, sizeof(int)));
    EXPECT_OK(cache_add(cache, &(int){4}, sizeof(int), objects[4], 7));
    EXPECT_OK(cache_add(cache, &(int){5}, sizeof(int), objects[5], 11));
    for (int k = 0; k < 6; k++)
        ck_assert_uint_eq(objects[k]->references, k == 3 || k == 4 ? 2 : 1);
    ck_assert_ptr_eq(cache->newest->next->object, objects[3]);
}
END_TEST

START_TEST(strides_sort_by_size_and_ties_keep_their_order) {
    int order[5];
    order_by_stride(5, (int64_t[]){4, -64, 0, 64, -4}, order);
    ck_assert_mem_eq(order, ((int[]){1, 3, 0, 4, 2}), sizeof order);
}
END_TEST

HOST_TESTS(lists_keep_their_items_wherever_they_live, keys_are_numbered_by_first_use,
           a_cache_releases_what_was_unused_for_longest,
           strides_sort_by_size_and_ties_keep_their_order)
