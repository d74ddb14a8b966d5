#include <xxhash.h>

/* uthash's macros are expanded in this file alone. */
#define HASH_FUNCTION(key, bytes, hash) ((hash) = (unsigned)XXH3_64bits(key, bytes))

#include "base/hash.h"

void *hash_find(const HashTable *table, const void *key, size_t bytes) {
    HashEntry *item = NULL;
    if (bytes <= UINT32_MAX)
        HASH_FIND(hh, table->first, key, (unsigned)bytes, item);
    return item;
}

clv_status hash_insert(HashTable *table, HashEntry *item, const void *key, size_t bytes) {
    if (bytes > UINT32_MAX)
        return error_set(CLV_ERR_LIMIT, "a name or a key of %zu bytes is too long", bytes);
    HASH_ADD_KEYPTR(hh, table->first, key, (unsigned)bytes, item);
    return item->hh.tbl ? CLV_OK : error_set(CLV_ERR_MEMORY, "out of host memory (a hash table)");
}

void hash_remove(HashTable *table, HashEntry *item) {
    HASH_DELETE(hh, table->first, item);
}

void hash_clear(HashTable *table) {
    HASH_CLEAR(hh, table->first);
}
