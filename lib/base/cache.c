#include "base/cache.h"

#include <utlist.h>

void cache_remove(Cache *cache, CacheEntry *entry) {
    if (entry->key_bytes > 0)
        hash_remove(&cache->table, &entry->entry);
    DL_DELETE(cache->newest, entry);
    cache->count--;
    cache->cost -= entry->cost;
    object_release(entry->object);
    free(entry);
}

static void cache_finish(void *self) {
    Cache *cache = self;
    while (cache->newest)
        cache_remove(cache, cache->newest);
}

Cache *cache_new(size_t max_count, size_t max_cost) {
    Cache *cache = object_new(sizeof *cache, cache_finish);
    if (cache) {
        cache->max_count = max_count;
        cache->max_cost = max_cost;
    }
    return cache;
}

void cache_touch(Cache *cache, CacheEntry *entry) {
    DL_DELETE(cache->newest, entry);
    DL_PREPEND(cache->newest, entry);
}

void *cache_find(Cache *cache, const void *key, size_t key_bytes) {
    CacheEntry *entry = hash_find(&cache->table, key, key_bytes);
    if (!entry)
        return NULL;
    cache_touch(cache, entry);
    return entry->object;
}

clv_status cache_add(Cache *cache, const void *key, size_t key_bytes, void *object, size_t cost) {
    if (cost > cache->max_cost)
        return CLV_OK;
    CacheEntry *entry = memory_resize(NULL, sizeof *entry + key_bytes);
    if (!entry)
        return error_status();
    *entry = (CacheEntry){.cost = cost, .key_bytes = key_bytes};
    if (key_bytes > 0 &&
        hash_insert(&cache->table, &entry->entry, memcpy(entry->key, key, key_bytes), key_bytes)) {
        free(entry);
        return error_status();
    }
    entry->object = object_retain(object);
    DL_PREPEND(cache->newest, entry);
    cache->count++;
    cache->cost += cost;
    /* The first entry's `prev` is the last. */
    while (cache->count > cache->max_count || cache->cost > cache->max_cost)
        cache_remove(cache, cache->newest->prev);
    return CLV_OK;
}
