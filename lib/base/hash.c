#include <xxhash.h>

/* uthash's macros are expanded in this file alone. */
#define HASH_FUNCTION(key, bytes, hash) ((hash) = (unsigned)XXH3_64bits(key, bytes))

#include "base/hash.h"
#include "base/list.h"
#include "base/object.h"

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

typedef struct Numbered {
    HashEntry entry;
    size_t number;
    char key[];
} Numbered;

struct Numbering {
    Object object;
    HashTable table;
    LIST_OF(Numbered *) keys;
};

static void numbering_finish(void *self) {
    Numbering *numbering = self;
    hash_clear(&numbering->table);
    for (size_t k = 0; k < numbering->keys.count; k++)
        free(numbering->keys.items[k]);
    list_free(&numbering->keys);
}

Numbering *numbering_new(void) {
    Numbering *numbering = object_new(sizeof *numbering, numbering_finish);
    if (numbering)
        numbering->keys.on_heap = true;
    return numbering;
}

int64_t numbering_find(const Numbering *numbering, const void *key, size_t bytes) {
    const Numbered *found = hash_find(&numbering->table, key, bytes);
    return found ? (int64_t)found->number : -1;
}

clv_status numbering_add(Numbering *numbering, const void *key, size_t bytes, size_t *number) {
    int64_t found = numbering_find(numbering, key, bytes);
    *number = found < 0 ? numbering->keys.count : (size_t)found;
    if (found >= 0)
        return CLV_OK;
    TRY(list_reserve(&numbering->keys, 1));
    Numbered *added = memory_resize(NULL, sizeof *added + bytes + 1);
    if (!added)
        return error_status();
    added->number = *number;
    memcpy(added->key, key, bytes);
    added->key[bytes] = '\0';
    if (hash_insert(&numbering->table, &added->entry, added->key, bytes)) {
        free(added);
        return error_status();
    }
    return list_append(&numbering->keys, added);
}

size_t numbering_count(const Numbering *numbering) {
    return numbering->keys.count;
}

const void *numbering_key(const Numbering *numbering, size_t number) {
    return numbering->keys.items[number]->key;
}
