#include "device/state.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_COMMANDS = 256, BATCH_STAGED_BYTES = 4 << 20, LARGEST_STAGED_WRITE = 256 << 10 };

static bool succeeded(Queue *queue, cl_int code) {
    if (queue->failure == CL_SUCCESS)
        queue->failure = code;
    return code == CL_SUCCESS;
}

static void retire(Batch *batch) {
    while (batch->staged) {
        Staged *done = batch->staged;
        batch->staged = done->next;
        free(done);
    }
    release_event(batch->end);
    *batch = (Batch){0};
}

static bool await_previous(Queue *queue) {
    return !queue->previous.end || succeeded(queue, clWaitForEvents(1, &queue->previous.end));
}

/* For when every command is known to have ended. */
static void retire_all(Queue *queue) {
    await_previous(queue);
    retire(&queue->previous);
    retire(&queue->current);
}

void queue_settle(Queue *queue) {
    /* A wait that failed may have waited for nothing, and the staged copies are about to go. */
    if (queue->handle && !succeeded(queue, clFinish(queue->handle)))
        clFinish(queue->handle);
    retire_all(queue);
}

static void end_batch(Queue *queue) {
    cl_event end = NULL;
    if (!await_previous(queue) ||
        !succeeded(queue, clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &end))) {
        queue_settle(queue);
        return;
    }
    runtime_acquired("clEnqueueMarkerWithWaitList", CL_SUCCESS);
    retire(&queue->previous);
    queue->previous = queue->current;
    queue->previous.end = end;
    queue->current = (Batch){0};
}

void queue_submitted(Queue *queue) {
    succeeded(queue, clFlush(queue->handle));
    if (++queue->current.commands >= BATCH_COMMANDS ||
        queue->current.staged_bytes >= BATCH_STAGED_BYTES)
        end_batch(queue);
}

static clv_status report_failure(Queue *queue) {
    cl_int code = queue->failure;
    queue->failure = CL_SUCCESS;
    return runtime_check("work in the queue", code);
}

clv_status device_sync(Device *device) {
    queue_settle(&device->queue);
    return report_failure(&device->queue);
}

clv_status device_read(Device *device, Storage *from, int64_t offset, void *to, int64_t bytes) {
    if (bytes == 0)
        return device_sync(device);
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = clEnqueueReadBuffer(device->queue.handle, from->buffer, CL_TRUE, (size_t)offset,
                                   (size_t)bytes, to, 0, NULL, NULL);
    TRY(runtime_check("clEnqueueReadBuffer", code));
    device->counters.bytes_to_host += bytes;
    retire_all(&device->queue);
    return report_failure(&device->queue);
}

static clv_status enqueue_write(Device *device, Storage *to, int64_t offset, const void *from,
                                int64_t bytes, cl_bool blocking) {
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = clEnqueueWriteBuffer(device->queue.handle, to->buffer, blocking, (size_t)offset,
                                    (size_t)bytes, from, 0, NULL, NULL);
    TRY(runtime_check("clEnqueueWriteBuffer", code));
    device->counters.bytes_to_device += bytes;
    return CLV_OK;
}

/* Copying a little is cheaper than waiting for all the work ahead of it. */
static clv_status write_staged(Device *device, Storage *to, int64_t offset, const void *from,
                               int64_t bytes) {
    Staged *staged = memory_resize(NULL, sizeof *staged + (size_t)bytes);
    if (!staged)
        return error_status();
    memcpy(staged->bytes, from, (size_t)bytes);
    if (enqueue_write(device, to, offset, staged->bytes, bytes, CL_FALSE) != CLV_OK) {
        free(staged);
        return error_status();
    }
    Batch *batch = &device->queue.current;
    staged->next = batch->staged;
    batch->staged = staged;
    batch->staged_bytes += bytes;
    queue_submitted(&device->queue);
    return CLV_OK;
}

clv_status device_write(Device *device, Storage *to, int64_t offset, const void *from,
                        int64_t bytes) {
    if (bytes == 0)
        return CLV_OK;
    if (bytes <= LARGEST_STAGED_WRITE)
        return write_staged(device, to, offset, from, bytes);
    TRY(enqueue_write(device, to, offset, from, bytes, CL_TRUE));
    queue_submitted(&device->queue);
    return CLV_OK;
}
