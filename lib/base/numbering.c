/* The Numbering of hash.h. Keys are copied into blocks, which never move. */
#include "base/hash.h"
#include "base/list.h"
#include "base/object.h"

#include <string.h>

/* Most numberings are tiny. Up to FEW_KEYS are compared one by one, and need no allocation. */
enum { FEW_KEYS = 16, FIRST_BLOCK_BYTES = 768 };

typedef struct Numbered {
    HashEntry entry;
    size_t number, bytes;
    char key[];
} Numbered;

struct Numbering {
    Object object;
    HashTable table;
    LIST_OF(Numbered *) keys; /* the first FEW_KEYS are in `few` instead */
    Numbered *few[FEW_KEYS];
    size_t count;

    LIST_OF(void *) blocks; /* for the keys that did not fit in `first_block` */
    char *room;             /* the unused end of the newest block */
    size_t room_bytes, block_bytes;
    max_align_t first_block[FIRST_BLOCK_BYTES / sizeof(max_align_t)];
};

static void numbering_finish(void *self) {
    Numbering *numbering = self;
    hash_clear(&numbering->table);
    for (size_t k = 0; k < numbering->blocks.count; k++)
        free(numbering->blocks.items[k]);
    list_free(&numbering->blocks);
    list_free(&numbering->keys);
}

Numbering *numbering_new(void) {
    Numbering *numbering = object_new(sizeof *numbering, numbering_finish);
    if (!numbering)
        return NULL;
    numbering->keys.on_heap = numbering->blocks.on_heap = true;
    numbering->room = (char *)numbering->first_block;
    numbering->room_bytes = numbering->block_bytes = sizeof numbering->first_block;
    return numbering;
}

int64_t numbering_find(const Numbering *numbering, const void *key, size_t bytes) {
    const Numbered *found = hash_find(&numbering->table, key, bytes);
    for (size_t k = 0; !found && k < numbering->count && k < FEW_KEYS; k++)
        if (numbering->few[k]->bytes == bytes && memcmp(numbering->few[k]->key, key, bytes) == 0)
            found = numbering->few[k];
    return found ? (int64_t)found->number : -1;
}

static Numbered *take_room(Numbering *numbering, size_t key_bytes) {
    size_t bytes = (sizeof(Numbered) + key_bytes + sizeof(size_t)) & ~(sizeof(size_t) - 1);
    if (bytes > numbering->room_bytes) {
        size_t larger = 2 * numbering->block_bytes + bytes;
        char *block = list_reserve(&numbering->blocks, 1) ? NULL : memory_resize(NULL, larger);
        if (!block)
            return NULL;
        numbering->blocks.items[numbering->blocks.count++] = numbering->room = block;
        numbering->room_bytes = numbering->block_bytes = larger;
    }
    numbering->room += bytes;
    numbering->room_bytes -= bytes;
    return (Numbered *)(void *)(numbering->room - bytes);
}

clv_status numbering_add(Numbering *numbering, const void *key, size_t bytes, size_t *number) {
    int64_t found = numbering_find(numbering, key, bytes);
    *number = found < 0 ? numbering->count : (size_t)found;
    if (found >= 0)
        return CLV_OK;
    Numbered *added = take_room(numbering, bytes);
    if (!added)
        return error_status();
    added->number = *number;
    added->bytes = bytes;
    memcpy(added->key, key, bytes);
    added->key[bytes] = '\0';
    if (numbering->count < FEW_KEYS) {
        numbering->few[numbering->count++] = added;
        return CLV_OK;
    }
    TRY(list_reserve(&numbering->keys, 1));
    TRY(hash_insert(&numbering->table, &added->entry, added->key, bytes));
    numbering->count++;
    return list_append(&numbering->keys, added);
}

size_t numbering_count(const Numbering *numbering) {
    return numbering->count;
}

const void *numbering_key(const Numbering *numbering, size_t number) {
    return (number < FEW_KEYS ? numbering->few[number] : numbering->keys.items[number - FEW_KEYS])
        ->key;
}
