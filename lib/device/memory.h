/* Device buffers, and the pool that keeps released ones for reuse.
 *
 * The queue is in order, so a buffer can be handed out again while commands on it are pending. */
#ifndef CLVIEW_DEVICE_MEMORY_H
#define CLVIEW_DEVICE_MEMORY_H

#include "device/device.h"
#include "device/runtime.h"

enum { CLASSES_PER_DOUBLING = 8, SIZE_CLASSES = 64 * CLASSES_PER_DOUBLING };

enum { PAGE_BYTES = 4096 };

typedef struct Block Block;

typedef struct Memory {
    Block *idle;                   /* the longest idle first */
    Block *by_class[SIZE_CLASSES]; /* the same blocks, the last released first */
    int64_t idle_bytes, idle_limit;
    int64_t total_bytes; /* of all blocks, idle or not */
    unsigned huge_blocks;
    /* Changes whenever a buffer is released, since a new one may then get the same handle. */
    uint64_t generation;
} Memory;

/* Refuses a size past the largest buffer. */
clv_status memory_check_size(const Device *device, int64_t bytes);

/* device_allocate for one byte or more, in the host's memory at `*host`. */
Storage *memory_allocate_on_host(Device *device, int64_t bytes, char **host);

/* Frees idle buffers until they total at most `bytes`. */
void memory_trim(Device *device, int64_t bytes);

/* Empties the pool and waits for pending work, which may hold released buffers. */
void memory_reclaim(Device *device);

/* The condition of a loop around a call that may run out of memory. Drivers allocate late, so that
 * is any enqueue. It is tried once more after memory_reclaim. */
static inline bool memory_should_try(Device *device, int attempt, cl_int last_code) {
    if (attempt == 0)
        return true;
    if (attempt > 1 || !runtime_lacks_memory(last_code))
        return false;
    memory_reclaim(device);
    return true;
}

#endif
