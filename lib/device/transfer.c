/* Moving bytes between the host and a buffer. */
#include "device/custody.h"
#include "device/loop_guard.h"
#include "device/state.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SMALL_TRANSFER = 256 << 10 };

clv_status device_copy(Device *device, Storage *from, int64_t from_offset, Storage *to,
                       int64_t to_offset, int64_t bytes) {
    if (!from || !to)
        return error_status();
    TRY(custody_to_device(device, 2, (Storage *[]){from, to}));
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code =
            clEnqueueCopyBuffer(device->queue.handle, from->buffer, to->buffer, (size_t)from_offset,
                                (size_t)to_offset, (size_t)bytes, 0, NULL, &event);
    TRY(runtime_check("clEnqueueCopyBuffer", code));
    queue_submitted(&device->queue, event);
    return CLV_OK;
}

static clv_status read_directly(Device *device, Storage *from, int64_t offset, void *to,
                                int64_t bytes) {
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = clEnqueueReadBuffer(device->queue.handle, from->buffer, CL_TRUE, (size_t)offset,
                                   (size_t)bytes, to, 0, NULL, NULL);
    return runtime_check("clEnqueueReadBuffer", code);
}

clv_status device_read(Device *device, Storage *from, int64_t offset, void *to, int64_t bytes) {
    if (bytes == 0)
        return device_sync(device);
    if (from->hidden_from_host) {
        Storage *relay = device_allocate(device, bytes);
        TRY(device_copy(device, from, offset, relay, 0, bytes));
        return device_read(device, relay, 0, to, bytes);
    }
    TRY(custody_to_device(device, 1, &from));
    bool pinned = false;
    if (bytes > LARGEST_SMALL_TRANSFER)
        TRY(pinned_prepare(device, &pinned));
    TRY(pinned ? pinned_transfer(device, &(Transfer){from->buffer, offset, bytes, to, NULL})
               : read_directly(device, from, offset, to, bytes));
    device->counters.bytes_to_host += bytes;
    TRY(queue_drained(&device->queue));
    return loop_guard_check(device);
}

static clv_status enqueue_write(Device *device, Storage *to, int64_t offset, const void *from,
                                int64_t bytes, cl_bool blocking, cl_event *event) {
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = clEnqueueWriteBuffer(device->queue.handle, to->buffer, blocking, (size_t)offset,
                                    (size_t)bytes, from, 0, NULL, event);
    return runtime_check("clEnqueueWriteBuffer", code);
}

/* The caller gets its memory back at once. For a small write, a copy that the queue reads later
 * costs less than waiting for all the work ahead of it. */
static clv_status write_staged(Device *device, Storage *to, int64_t offset, const void *from,
                               int64_t bytes) {
    Staged *staged = memory_resize(NULL, sizeof *staged + (size_t)bytes);
    if (!staged)
        return error_status();
    memcpy(staged->bytes, from, (size_t)bytes);
    cl_event event = NULL;
    if (enqueue_write(device, to, offset, staged->bytes, bytes, CL_FALSE, &event) != CLV_OK) {
        free(staged);
        return error_status();
    }
    Batch *batch = &device->queue.current;
    staged->next = batch->staged;
    batch->staged = staged;
    batch->staged_bytes += bytes;
    queue_submitted(&device->queue, event);
    return CLV_OK;
}

static clv_status write_and_wait(Device *device, Storage *to, int64_t offset, const void *from,
                                 int64_t bytes) {
    bool pinned = false;
    TRY(pinned_prepare(device, &pinned));
    if (pinned)
        return pinned_transfer(device, &(Transfer){to->buffer, offset, bytes, NULL, from});
    cl_event event = NULL;
    TRY(enqueue_write(device, to, offset, from, bytes, CL_TRUE, &event));
    queue_submitted(&device->queue, event);
    return CLV_OK;
}

clv_status device_write(Device *device, Storage *to, int64_t offset, const void *from,
                        int64_t bytes) {
    if (bytes == 0)
        return CLV_OK;
    if (to->hidden_from_host) {
        Storage *relay = device_allocate(device, bytes);
        TRY(relay ? device_write(device, relay, 0, from, bytes) : error_status());
        return device_copy(device, relay, 0, to, offset, bytes);
    }
    TRY(custody_to_device(device, 1, &to));
    TRY(bytes <= LARGEST_SMALL_TRANSFER ? write_staged(device, to, offset, from, bytes)
                                        : write_and_wait(device, to, offset, from, bytes));
    device->counters.bytes_to_device += bytes;
    return CLV_OK;
}
