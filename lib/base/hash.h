/* Hash tables whose keys are bytes, on uthash. Struct keys must have their padding zeroed. */
#ifndef CLVIEW_BASE_HASH_H
#define CLVIEW_BASE_HASH_H

#include "base/error.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* The first member of each item in a table. The table owns neither items nor keys. */
typedef struct HashEntry {
    UT_hash_handle hh;
} HashEntry;

/* Starts as {0}. It holds memory only while it has items. */
typedef struct HashTable {
    HashEntry *first;
} HashTable;

/* The item with that key, or NULL, which is no error. */
void *hash_find(const HashTable *table, const void *key, size_t bytes);

/* Adds an item under a new key, which must stay where it is. A failure changes nothing. */
clv_status hash_insert(HashTable *table, HashEntry *item, const void *key, size_t bytes);

void hash_remove(HashTable *table, HashEntry *item);

/* Forgets every item. Call it before they are freed. */
void hash_clear(HashTable *table);

/* A table that copies its keys, and numbers them from 0 in the order of their first use. It is a
 * counted object, so it needs no clearing. The numbers index arrays or lists beside it. */
typedef struct Numbering Numbering;

Numbering *numbering_new(void);

/* The number of a key, which is added if it is new. */
clv_status numbering_add(Numbering *numbering, const void *key, size_t bytes, size_t *number);

/* -1 if the key has no number. */
int64_t numbering_find(const Numbering *numbering, const void *key, size_t bytes);

size_t numbering_count(const Numbering *numbering);

/* The copy of a key, with a zero byte after it. It lasts as long as the numbering. */
const void *numbering_key(const Numbering *numbering, size_t number);

#endif
