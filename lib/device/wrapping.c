/* Storage on the application's buffers and host memory. */
#include "base/integer.h"
#include "device/custody.h"
#include "device/sharing.h"
#include "device/state.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct Wrapping {
    Storage storage;
    Device *device;
} Wrapping;

typedef struct BufferFacts {
    cl_mem_object_type type;
    cl_context context;
    cl_mem parent;
    cl_mem_flags flags;
    size_t offset, bytes;
    void *host;
} BufferFacts;

#define NO_REGION ((Region){NULL, 0, 0})

static void finish_wrapping(void *self) {
    Wrapping *wrapping = self;
    storage_release_notes(&wrapping->storage);
    Loan *loan = share_forget(wrapping->device, &wrapping->storage);
    release_buffer(wrapping->storage.buffer);
    loan_release(loan);
    wrapping->device->memory.generation++;
}

/* Takes over one reference to the buffer. */
static Share *wrap(Device *device, cl_mem buffer, int64_t bytes) {
    Wrapping *wrapping = object_new(sizeof *wrapping, finish_wrapping);
    if (!wrapping) {
        release_buffer(buffer);
        return NULL;
    }
    wrapping->device = device;
    wrapping->storage.buffer = buffer;
    wrapping->storage.bytes = bytes;
    wrapping->storage.alignment = device->properties.alignment;
    return share_add(device, &wrapping->storage);
}

static clv_status read_facts(cl_mem buffer, BufferFacts *facts) {
    const struct {
        cl_mem_info name;
        size_t bytes;
        void *value;
    } queries[] = {
        {CL_MEM_TYPE, sizeof facts->type, &facts->type},
        {CL_MEM_CONTEXT, sizeof(cl_context), &facts->context},
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &facts->parent},
        {CL_MEM_FLAGS, sizeof facts->flags, &facts->flags},
        {CL_MEM_OFFSET, sizeof facts->offset, &facts->offset},
        {CL_MEM_SIZE, sizeof facts->bytes, &facts->bytes},
        {CL_MEM_HOST_PTR, sizeof facts->host, &facts->host},
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        TRY(runtime_check(
            "clGetMemObjectInfo",
            clGetMemObjectInfo(buffer, queries[i].name, queries[i].bytes, queries[i].value, NULL)));
    return CLV_OK;
}

static clv_status check_facts(const Device *device, const BufferFacts *facts) {
    if (facts->type != CL_MEM_OBJECT_BUFFER)
        return error_set(CLV_ERR_ARGUMENT, "the cl_mem is an image or a pipe, not a buffer");
    if (facts->context != device->context)
        return error_set(CLV_ERR_ARGUMENT, "the buffer belongs to another OpenCL context; open "
                                           "clview on one of its queues with clv_open_queue");
    return CLV_OK;
}

static void *overlap_error(void) {
    return error_null(CLV_ERR_ARGUMENT,
                      "this host memory overlaps some that is wrapped already, without lying "
                      "inside it; wrap the whole once, and take views of that");
}

static Share *wrap_root(Device *device, cl_mem root) {
    BufferFacts facts;
    if (read_facts(root, &facts) != CLV_OK)
        return NULL;
    if (facts.flags & CL_MEM_WRITE_ONLY)
        return error_null(CLV_ERR_ARGUMENT, "the buffer is CL_MEM_WRITE_ONLY, and every array must "
                                            "be readable; create it with CL_MEM_READ_WRITE");
    uintptr_t host = facts.flags & CL_MEM_USE_HOST_PTR ? (uintptr_t)facts.host : 0;
    if (host && share_overlapping(device, host, host + facts.bytes))
        return error_null(CLV_ERR_ARGUMENT, "the buffer uses host memory that is wrapped already "
                                            "through another buffer");
    if (runtime_acquired("clRetainMemObject", clRetainMemObject(root)) != CLV_OK)
        return NULL;
    Share *share = wrap(device, root, (int64_t)facts.bytes);
    if (!share)
        return NULL;
    share->storage->read_only = facts.flags & CL_MEM_READ_ONLY;
    share->storage->hidden_from_host =
        facts.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
    if (host) {
        share_place_on_host(device, share, host, host);
        share->storage->alignment = (int)int_gcd(share->storage->alignment, (int64_t)host);
    }
    return share;
}

/* Each object of a driver starts with the address of its table of functions. The loader jumps
 * through that word unchecked, so anything else would crash the first call. A device's own
 * pointer may have no memory on the host at all. */
static clv_status check_handle(const Device *device, cl_mem buffer) {
    if (os_is_readable(buffer) && memcmp(buffer, device->context, sizeof(void *)) == 0)
        return CLV_OK;
    return error_set(CLV_ERR_ARGUMENT,
                     "the buffer is not a cl_mem of this device's driver. A tensor from TVM has a "
                     "descriptor in its place, whose first member is the cl_mem");
}

Region sharing_wrap_buffer(Device *device, cl_mem buffer) {
    BufferFacts facts;
    if (check_handle(device, buffer) != CLV_OK || read_facts(buffer, &facts) != CLV_OK ||
        check_facts(device, &facts) != CLV_OK)
        return NO_REGION;
    cl_mem root = facts.parent ? facts.parent : buffer;
    Share *share = share_of_buffer(&device->shares, root);
    if (!share && !(share = wrap_root(device, root)))
        return NO_REGION;
    /* A buffer that the library exported may be longer than its storage. */
    int64_t start = (int64_t)facts.offset, available = int_max(0, share->storage->bytes - start);
    return (Region){share->storage, start, int_min((int64_t)facts.bytes, available)};
}

/* Drivers copy memory that is not aligned, and those of GPUs want whole pages and cache lines. So
 * the buffer reaches a little past the memory, though never onto another page. */
static Share *wrap_host_range(Device *device, char *memory, int64_t bytes) {
    bool cpu = device->properties.host_cpu;
    int64_t lead =
        (int64_t)((uintptr_t)memory % (uintptr_t)(cpu ? device->properties.alignment : PAGE_BYTES));
    int64_t padded = int_round_up(lead + bytes, cpu ? 1 : STORAGE_ALIGNMENT);
    if (memory_check_size(device, padded) != CLV_OK)
        return NULL;
    cl_int code = CL_SUCCESS;
    cl_mem buffer = NULL;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                (size_t)padded, memory - lead, &code);
    if (runtime_acquired("clCreateBuffer", code) != CLV_OK)
        return NULL;
    Share *share = wrap(device, buffer, lead + bytes);
    if (share)
        share_place_on_host(device, share, (uintptr_t)(memory - lead), (uintptr_t)memory);
    return share;
}

Region sharing_wrap_host(Device *device, void *memory, int64_t bytes) {
    if (shares_require_host_memory(device) != CLV_OK)
        return NO_REGION;
    if (bytes == 0)
        return (Region){device_allocate(device, 0), 0, 0};
    uintptr_t begin = (uintptr_t)memory, end = begin + (uintptr_t)bytes;
    Share *share = share_overlapping(device, begin, end);
    if (!share)
        share = wrap_host_range(device, memory, bytes);
    else if (begin < share->used.low || end > share->used.high)
        share = overlap_error();
    if (!share)
        return NO_REGION;
    custody_start(device, share);
    return (Region){share->storage, (int64_t)(begin - share->base), bytes};
}

clv_status sharing_adopt(Device *device, Storage *storage, void (*give_back)(void *), void *owner) {
    Share *share = share_of_buffer(&device->shares, storage->buffer);
    if (!share) { /* it is empty */
        give_back(owner);
        return CLV_OK;
    }
    Loan *loan = memory_resize(NULL, sizeof *loan);
    if (!loan)
        return error_status();
    *loan = (Loan){1, give_back, owner, share->loan};
    share->loan = loan;
    return CLV_OK;
}
