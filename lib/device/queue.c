#include "device/loop_guard.h"
#include "device/sharing.h"
#include "device/state.h"

#include <stdlib.h>

enum { BATCH_STAGED_BYTES = 4 << 20 };

static bool succeeded(Queue *queue, cl_int code) {
    if (queue->failure == CL_SUCCESS)
        queue->failure = code;
    return code == CL_SUCCESS;
}

static void check_event(Queue *queue, cl_event event) {
    cl_int status = CL_COMPLETE;
    succeeded(queue, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                    &status, NULL));
    if (status < 0)
        succeeded(queue, status);
    release_event(event);
}

static void empty(Batch *batch) {
    batch->commands = 0;
    batch->staged_bytes = 0;
    batch->staged = NULL;
    batch->end = NULL;
}

static void retire(Queue *queue, Batch *batch) {
    for (int i = 0; i < batch->commands; i++)
        if (batch->events[i])
            check_event(queue, batch->events[i]);
    while (batch->staged) {
        Staged *done = batch->staged;
        batch->staged = done->next;
        free(done);
    }
    release_event(batch->end);
    empty(batch);
}

static bool await_previous(Queue *queue) {
    return !queue->previous.end || succeeded(queue, clWaitForEvents(1, &queue->previous.end));
}

static void retire_all(Queue *queue) {
    if (queue->barrier)
        succeeded(queue, clWaitForEvents(1, &queue->barrier));
    release_event(queue->barrier);
    queue->barrier = NULL;
    await_previous(queue);
    retire(queue, &queue->previous);
    retire(queue, &queue->current);
    process_note_idle(&queue->live);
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
    retire(queue, &queue->previous);
    queue->previous = queue->current;
    queue->previous.end = end;
    empty(&queue->current);
}

void queue_submitted(Queue *queue, cl_event event) {
    if (event)
        runtime_acquired("an enqueue", CL_SUCCESS);
    queue->current.events[queue->current.commands] = event;
    succeeded(queue, clFlush(queue->handle));
    if (++queue->current.commands >= BATCH_COMMANDS ||
        queue->current.staged_bytes >= BATCH_STAGED_BYTES)
        end_batch(queue);
}

clv_status queue_drained(Queue *queue) {
    retire_all(queue);
    cl_int code = queue->failure;
    queue->failure = CL_SUCCESS;
    return runtime_check("work in the queue", code);
}

clv_status device_sync(Device *device) {
    queue_settle(&device->queue);
    TRY(queue_drained(&device->queue));
    return loop_guard_check(device);
}

clv_status device_await_events(Device *device, size_t count, const cl_event *events) {
    if (count == 0)
        return CLV_OK;
    Queue *queue = &device->queue;
    cl_event barrier = NULL;
    TRY(runtime_acquired(
        "clEnqueueBarrierWithWaitList",
        clEnqueueBarrierWithWaitList(queue->handle, (cl_uint)count, events, &barrier)));
    release_event(queue->barrier);
    queue->barrier = barrier;
    queue->live.gated = true;
    queue_submitted(queue, NULL);
    return CLV_OK;
}

clv_status device_record_event(Device *device, cl_event *event) {
    TRY(runtime_check("clEnqueueMarkerWithWaitList",
                      clEnqueueMarkerWithWaitList(device->queue.handle, 0, NULL, event)));
    queue_submitted(&device->queue, NULL);
    return CLV_OK;
}
