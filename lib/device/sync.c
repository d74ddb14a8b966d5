/* Waiting: the host for the device, and the device and the application's queues for each other. */
#include "device/custody.h"
#include "device/loop_guard.h"
#include "device/sharing.h"
#include "device/state.h"

clv_status device_sync(Device *device) {
    queue_settle(&device->queue);
    /* After a failed kernel too, since the host may go on to use its memory. */
    clv_status mapped = custody_to_host(device);
    TRY(queue_drained(&device->queue));
    TRY(mapped);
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
