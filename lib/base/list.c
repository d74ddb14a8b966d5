#include "base/list.h"

#include "base/object.h"

#include <string.h>

enum { LEAST_CAPACITY = 8 };

clv_status list_grow(void *items, size_t item_bytes, size_t count, size_t more, size_t *capacity,
                     bool on_heap) {
    size_t larger = count + (more > count ? more : count);
    larger = larger < LEAST_CAPACITY ? LEAST_CAPACITY : larger;
    size_t bytes;
    if (larger < count || __builtin_mul_overflow(larger, item_bytes, &bytes))
        return error_set(CLV_ERR_MEMORY, "out of host memory (a list's size overflows)");
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = on_heap ? memory_resize(old, bytes) : pool_array(larger, item_bytes);
    if (!grown)
        return error_status();
    if (!on_heap && count > 0)
        memcpy(grown, old, count * item_bytes);
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return CLV_OK;
}
