#include "device/queue.h"

#include "device/state.h"

#include <stdlib.h>

enum { BATCH_STAGED_BYTES = 4 << 20 };

bool queue_note(Queue *queue, cl_int code) {
    if (queue->failure == CL_SUCCESS)
        queue->failure = code;
    return code == CL_SUCCESS;
}

static cl_int status_of(Queue *queue, cl_event event) {
    cl_int status = CL_COMPLETE;
    queue_note(queue, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                     &status, NULL));
    return status;
}

static cl_ulong clock_at(Queue *queue, cl_event event, cl_profiling_info stage) {
    cl_ulong nanoseconds = 0;
    queue_note(queue,
               clGetEventProfilingInfo(event, stage, sizeof nanoseconds, &nanoseconds, NULL));
    return nanoseconds;
}

static void add_time(Queue *queue, const Submission *done) {
    cl_ulong previous_end = queue->last_end;
    queue->last_end = clock_at(queue, done->event, CL_PROFILING_COMMAND_END);
    if (!done->time)
        return;
    /* A call's kernels are enqueued together, and start when the command before them ends. */
    cl_ulong start =
        clock_at(queue, done->event,
                 done->ends_call ? CL_PROFILING_COMMAND_QUEUED : CL_PROFILING_COMMAND_START);
    if (done->ends_call && start < previous_end)
        start = previous_end;
    done->time->launches++;
    if (start > 0 && start < queue->last_end)
        done->time->nanoseconds += (int64_t)(queue->last_end - start);
}

static void retire_command(Queue *queue, const Submission *done) {
    cl_int status = status_of(queue, done->event);
    if (status < 0)
        queue_note(queue, status);
    else if (queue->time)
        add_time(queue, done);
    release_event(done->event);
}

static void empty(Batch *batch) {
    batch->commands = 0;
    batch->staged_bytes = 0;
    batch->staged = NULL;
    batch->end = NULL;
}

/* Checks and frees what an ended batch holds. */
static void retire(Queue *queue, Batch *batch) {
    for (int i = 0; i < batch->commands; i++)
        if (batch->submissions[i].event)
            retire_command(queue, &batch->submissions[i]);
    while (batch->staged) {
        Staged *done = batch->staged;
        batch->staged = done->next;
        free(done);
    }
    release_event(batch->end);
    empty(batch);
}

static bool await_previous(Queue *queue) {
    return !queue->previous.end || queue_note(queue, clWaitForEvents(1, &queue->previous.end));
}

static void retire_all(Queue *queue) {
    if (queue->barrier)
        queue_note(queue, clWaitForEvents(1, &queue->barrier));
    release_event(queue->barrier);
    queue->barrier = NULL;
    await_previous(queue);
    retire(queue, &queue->previous);
    retire(queue, &queue->current);
    queue->newest = queue->flushed = NULL;
    flusher_disarm(queue->flusher);
    process_note_idle(&queue->live);
}

void queue_settle(Queue *queue) {
    /* A wait that failed may have waited for nothing, and the staged copies are about to go. */
    if (queue->handle && !queue_note(queue, clFinish(queue->handle)))
        clFinish(queue->handle);
    retire_all(queue);
}

static void end_batch(Queue *queue) {
    cl_event end = NULL;
    if (!await_previous(queue) ||
        !queue_note(queue, clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &end))) {
        queue_settle(queue);
        return;
    }
    runtime_acquired("clEnqueueMarkerWithWaitList", CL_SUCCESS);
    retire(queue, &queue->previous);
    queue->previous = queue->current;
    queue->previous.end = end;
    empty(&queue->current);
}

/* Returns whether the flusher will start the command that was just enqueued. It does so only behind
 * a command that is still running, since otherwise the device would stand idle. */
static bool defer_flush(Queue *queue) {
    bool armed = flusher_is_armed(queue->flusher);
    if (!armed)
        queue->flushed = queue->newest;
    return queue->flushed && status_of(queue, queue->flushed) > CL_COMPLETE &&
           (armed || queue_note(queue, flusher_arm(queue->flusher, queue->flushed)));
}

static void submit(Queue *queue, Submission submission) {
    Batch *batch = &queue->current;
    if (submission.event)
        runtime_acquired("an enqueue", CL_SUCCESS);
    batch->submissions[batch->commands++] = submission;
    bool full = batch->commands >= BATCH_COMMANDS || batch->staged_bytes >= BATCH_STAGED_BYTES;
    if (full || !submission.event || !queue->flusher || !defer_flush(queue)) {
        queue_note(queue, clFlush(queue->handle));
        queue->flushed = submission.event;
    }
    queue->newest = submission.event;
    if (full)
        end_batch(queue);
}

void queue_submitted(Queue *queue, cl_event event) {
    submit(queue, (Submission){.event = event});
}

void queue_launched(Device *device, cl_event event, bool ends_call) {
    device->counters.launches++;
    submit(&device->queue, (Submission){event, device->queue.time, ends_call});
}

void device_time_launches(Device *device, KernelTime *time) {
    device->queue.time = time;
}

clv_status queue_drained(Queue *queue) {
    retire_all(queue);
    cl_int code = queue->failure;
    queue->failure = CL_SUCCESS;
    return runtime_check("work in the queue", code);
}
