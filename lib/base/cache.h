/* A cache of counted objects. Past its limits it releases those that were unused for longest. */
#ifndef CLVIEW_BASE_CACHE_H
#define CLVIEW_BASE_CACHE_H

#include "base/hash.h"
#include "base/object.h"

typedef struct CacheEntry {
    HashEntry entry;
    struct CacheEntry *next, *prev; /* `next` was used earlier, and is NULL for the oldest */
    void *object;                   /* retained */
    size_t cost, key_bytes;
    char key[];
} CacheEntry;

/* Itself a counted object. Its members are for reading. */
typedef struct Cache {
    Object object;
    HashTable table;
    CacheEntry *newest;
    size_t count, max_count;
    size_t cost, max_cost; /* in any unit, such as bytes */
} Cache;

Cache *cache_new(size_t max_count, size_t max_cost);

/* The object under a key, which counts as a use, or NULL. The next cache_add may release it. */
void *cache_find(Cache *cache, const void *key, size_t key_bytes);

/* Retains `object` under a copy of a new key, unless it alone costs more than the limit. With a key
 * of 0 bytes it is found only by going through the entries. */
clv_status cache_add(Cache *cache, const void *key, size_t key_bytes, void *object, size_t cost);

/* For an entry that was found by going through the list. cache_touch counts as a use of it. */
void cache_touch(Cache *cache, CacheEntry *entry);
void cache_remove(Cache *cache, CacheEntry *entry);

#endif
