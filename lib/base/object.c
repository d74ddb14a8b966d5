#include "base/object.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct Pool {
    Object *newest;
    Object *dying;
    bool freeing;
} Pool;

typedef struct PoolArray {
    Object object;
    max_align_t items[];
} PoolArray;

typedef struct Hold {
    Object object;
    void *held;
} Hold;

static _Thread_local Pool pool;

static void *out_of_memory(size_t bytes) {
    return error_null(CLV_ERR_MEMORY, "out of host memory (%zu bytes wanted)", bytes);
}

void *memory_resize(void *memory, size_t bytes) {
    void *resized = realloc(memory, bytes ? bytes : 1);
    return resized ? resized : out_of_memory(bytes);
}

void *object_new(size_t bytes, void (*finish)(void *self)) {
    Object *object = malloc(bytes);
    if (!object)
        return out_of_memory(bytes);
    *object = (Object){.references = 1, .finish = finish, .next = pool.newest};
    memset(object + 1, 0, bytes - sizeof *object);
    pool.newest = object;
    return object;
}

void *object_retain(const void *object) {
    Object *header = (Object *)object;
    if (header)
        header->references++;
    return header;
}

void object_release(const void *object) {
    Object *header = (Object *)object;
    if (!header || --header->references > 0)
        return;
    Pool *own = &pool;
    header->next = own->dying;
    own->dying = header;
    if (own->freeing)
        return;
    own->freeing = true;
    while (own->dying) {
        Object *dead = own->dying;
        own->dying = dead->next;
        if (dead->finish)
            dead->finish(dead);
        free(dead);
    }
    own->freeing = false;
}

PoolMark pool_mark(void) {
    return (PoolMark){pool.newest};
}

void pool_drain(PoolMark mark) {
    Pool *own = &pool;
    while (own->newest != mark.newest) {
        Object *object = own->newest;
        own->newest = object->next;
        object_release(object);
    }
}

static void release_held(void *self) {
    object_release(((Hold *)self)->held);
}

void *pool_hold(void *object) {
    Hold *hold = object_new(sizeof *hold, release_held);
    if (!hold)
        return NULL;
    hold->held = object_retain(object);
    return object;
}

void *pool_array(size_t count, size_t item_bytes) {
    if (item_bytes && count > (size_t)PTRDIFF_MAX / 2 / item_bytes)
        return out_of_memory(SIZE_MAX);
    PoolArray *array = object_new(sizeof *array + count * item_bytes, NULL);
    return array ? array->items : NULL;
}
