#include "base/epoch.h"
#include "base/integer.h"
#include "device/state.h"
#include "os/os.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    GRANULE = STORAGE_ALIGNMENT,
    HUGE_PAGE = 2 << 20,
    /* Blocks on huge pages start at different multiples of this. Otherwise the same element of
     * each operand would fall in the same cache set. */
    STAGGER_BYTES = 9 * 128,
    STAGGER_STEPS = 16,
};

struct Block {
    cl_mem buffer;
    int64_t bytes;
    int size_class;
    bool on_host;                   /* it must lie on pages of our own, */
    char *host;                     /* which are here; NULL if the driver chose the place */
    Block *prev, *next;             /* in Memory.idle */
    Block *class_prev, *class_next; /* in Memory.by_class */
};

typedef struct Allocation {
    Storage storage;
    Device *device;
    Block *block;
} Allocation;

/* Rounds a size up to its class, so that a released block suits similar sizes. Small classes are
 * GRANULE apart, and large ones at most an eighth of their size. */
static Block block_for(int64_t bytes, int64_t largest) {
    int shift = (int)int_max(int_log2_up(bytes) - int_log2_up(2L * CLASSES_PER_DOUBLING),
                             int_log2_up(GRANULE));
    int64_t steps = ((bytes - 1) >> shift) + 1;
    return (Block){.bytes = int_min(steps << shift, largest),
                   .size_class = shift * CLASSES_PER_DOUBLING + (int)steps};
}

static void free_block(Memory *memory, Block *block) {
    release_buffer(block->buffer);
    memory->total_bytes -= block->bytes;
    memory->generation++;
    free(block);
}

static void unlink_by_age(Memory *memory, Block *block) {
    DL_DELETE(memory->idle, block);
}

static void leave_pool(Memory *memory, Block *block) {
    unlink_by_age(memory, block);
    DL_DELETE2(memory->by_class[block->size_class], block, class_prev, class_next);
    memory->idle_bytes -= block->bytes;
}

static void enter_pool(Memory *memory, Block *block) {
    DL_APPEND(memory->idle, block);
    DL_PREPEND2(memory->by_class[block->size_class], block, class_prev, class_next);
    memory->idle_bytes += block->bytes;
}

void memory_trim(Device *device, int64_t bytes) {
    Memory *memory = &device->memory;
    while (memory->idle && memory->idle_bytes > bytes) {
        Block *oldest = memory->idle;
        leave_pool(memory, oldest);
        free_block(memory, oldest);
    }
}

void memory_reclaim(Device *device) {
    memory_trim(device, 0);
    queue_settle(&device->queue);
}

void device_set_pool_limit(Device *device, int64_t bytes) {
    device->memory.idle_limit = bytes;
    memory_trim(device, bytes);
}

int64_t device_pooled_bytes(const Device *device) {
    return device->memory.idle_bytes;
}

static void CL_CALLBACK free_pages(cl_mem buffer, void *pages) {
    (void)buffer;
    os_free_pages(pages);
}

static cl_int create_on_pages(Device *device, Block *block, size_t page_bytes, size_t start) {
    void *pages = os_allocate_pages(page_bytes, start + (size_t)block->bytes);
    if (!pages)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int code = CL_SUCCESS;
    block->host = (char *)pages + start;
    block->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                   (size_t)block->bytes, block->host, &code);
    if (code == CL_SUCCESS)
        code = clSetMemObjectDestructorCallback(block->buffer, free_pages, pages);
    if (code != CL_SUCCESS) {
        if (block->buffer)
            clReleaseMemObject(block->buffer);
        os_free_pages(pages);
    }
    return code;
}

/* Huge pages spare a CPU most TLB misses, and most page faults on first touch. */
static cl_int create_on_huge_pages(Device *device, Block *block) {
    int64_t step = int_round_up(STAGGER_BYTES, int_max(device->properties.alignment, GRANULE));
    size_t start = (size_t)step * (device->memory.huge_blocks++ % STAGGER_STEPS);
    return create_on_pages(device, block, HUGE_PAGE, start);
}

static cl_int create_buffer(Device *device, Block *block) {
    if (block->on_host)
        return create_on_pages(device, block, PAGE_BYTES, 0);
    if (device->properties.host_cpu && block->bytes >= HUGE_PAGE && os_has_huge_pages())
        return create_on_huge_pages(device, block);
    cl_int code = CL_SUCCESS;
    block->buffer =
        clCreateBuffer(device->context, CL_MEM_READ_WRITE, (size_t)block->bytes, NULL, &code);
    return code;
}

/* Drivers that allocate late would promise more than the device has, and fail at some launch. */
static clv_status make_room(Device *device, int64_t bytes) {
    int64_t capacity = device->properties.info.memory_bytes;
    if (device->memory.total_bytes + bytes > capacity)
        memory_reclaim(device);
    if (device->memory.total_bytes + bytes <= capacity)
        return CLV_OK;
    return error_set(CLV_ERR_MEMORY,
                     "out of device memory: %" PRId64 " bytes are wanted, and arrays hold %" PRId64
                     " of the device's %" PRId64,
                     bytes, device->memory.total_bytes, capacity);
}

static Block *new_block(Device *device, const Block *wanted) {
    Block *block = make_room(device, wanted->bytes) ? NULL : memory_resize(NULL, sizeof *block);
    if (!block)
        return NULL;
    *block = *wanted;
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = create_buffer(device, block);
    if (runtime_acquired("clCreateBuffer", code) != CLV_OK) {
        free(block);
        return error_null(error_status(), "%s, for %" PRId64 " bytes", error_message(),
                          wanted->bytes);
    }
    device->memory.total_bytes += block->bytes;
    return block;
}

static int64_t largest_block(const Device *device) {
    return device->properties.info.buffer_bytes / GRANULE * GRANULE;
}

clv_status memory_check_size(const Device *device, int64_t bytes) {
    if (bytes <= largest_block(device))
        return CLV_OK;
    return error_set(CLV_ERR_MEMORY,
                     "an array of %" PRId64 " bytes does not fit in device memory: the largest "
                     "buffer on %s is %" PRId64 " bytes",
                     bytes, device->properties.info.name, largest_block(device));
}

static Block *take_block(Device *device, int64_t bytes, bool on_host) {
    if (memory_check_size(device, bytes) != CLV_OK)
        return NULL;
    Block wanted = block_for(bytes, largest_block(device));
    wanted.on_host = on_host;
    Block *idle = device->memory.by_class[wanted.size_class];
    if (!idle || on_host)
        return new_block(device, &wanted);
    leave_pool(&device->memory, idle);
    return idle;
}

static void finish_allocation(void *self) {
    Allocation *allocation = self;
    storage_release_notes(&allocation->storage);
    if (!allocation->block)
        return;
    Device *device = allocation->device;
    Memory *memory = &device->memory;
    device->counters.device_bytes -= allocation->storage.bytes;
    loan_release(share_forget(device, &allocation->storage));
    if (allocation->storage.foreign || allocation->block->bytes > memory->idle_limit) {
        free_block(memory, allocation->block);
        return;
    }
    enter_pool(memory, allocation->block);
    memory_trim(device, memory->idle_limit);
}

static Storage *allocate(Device *device, int64_t bytes, bool on_host) {
    Allocation *allocation = object_new(sizeof *allocation, finish_allocation);
    if (!allocation)
        return NULL;
    allocation->device = device;
    allocation->storage.alignment = GRANULE;
    allocation->storage.epoch = epoch_now();
    if (bytes == 0)
        return &allocation->storage;
    allocation->block = take_block(device, bytes, on_host);
    if (!allocation->block)
        return NULL;
    allocation->storage.bytes = bytes;
    allocation->storage.buffer = allocation->block->buffer;
    device->counters.device_bytes += bytes;
    device->counters.bytes_allocated += bytes;
    return &allocation->storage;
}

Storage *device_allocate(Device *device, int64_t bytes) {
    return allocate(device, bytes, false);
}

Storage *memory_allocate_on_host(Device *device, int64_t bytes, char **host) {
    Storage *storage = allocate(device, bytes, true);
    *host = storage ? ((Allocation *)storage)->block->host : NULL;
    return storage;
}

void device_exchange(Storage *a, Storage *b) {
    Allocation *first = (Allocation *)a, *second = (Allocation *)b;
    Allocation held = *first;
    first->block = second->block;
    a->buffer = b->buffer;
    second->block = held.block;
    b->buffer = held.storage.buffer;
}
