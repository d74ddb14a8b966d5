/* Counted objects, and the pool that owns them while a call builds with them.
 *
 * A new object's one reference belongs to the calling thread's pool, so constructors nest freely
 * and a failure half way leaks nothing. Whatever outlives the call is retained by its holder. Each
 * public function takes a mark on entry and drains to it before it returns. */
#ifndef CLVIEW_BASE_OBJECT_H
#define CLVIEW_BASE_OBJECT_H

#include <stddef.h>

typedef struct Object Object;

/* The first member of every counted struct. */
struct Object {
    size_t references;
    void (*finish)(void *self); /* releases what the object holds; may be NULL */
    Object *next;               /* in the pool, or among the objects being freed */
};

/* A zeroed object of `bytes`, header included. */
void *object_new(size_t bytes, void (*finish)(void *self));

/* Both accept NULL. Releasing a long chain uses no recursion. */
void *object_retain(const void *object);
void object_release(const void *object);

typedef struct PoolMark {
    Object *newest;
} PoolMark;

PoolMark pool_mark(void);
void pool_drain(PoolMark mark);

/* Keeps `object` alive until the pool is drained, and returns it. */
void *pool_hold(void *object);

/* A zeroed array that lasts until the pool is drained. */
void *pool_array(size_t count, size_t item_bytes);

/* realloc that records its failure. Free the result with free(). */
void *memory_resize(void *memory, size_t bytes);

#endif
