/* The in-order queue, kept short.
 *
 * Commands go in batches. Ending a batch waits for the one before it, so the device always has
 * work, and neither the driver's commands nor the copies behind pending writes pile up. A failure
 * that shows while waiting is kept for the next read or sync.
 *
 * A flush can be costly: on ROCm it waits for the kernel before it. So a GPU's queue is flushed at
 * the end of a batch, and when it runs dry: see flusher.h.
 *
 * On ROCm a wait succeeds even though a kernel before it failed, and only that kernel's event
 * tells. So a batch keeps the events of its commands, and looks at each when it has ended. */
#ifndef CLVIEW_DEVICE_QUEUE_H
#define CLVIEW_DEVICE_QUEUE_H

#include "device/device.h"
#include "device/flusher.h"
#include "device/process.h"
#include "device/runtime.h"

enum { BATCH_COMMANDS = 256 };

/* A copy of host memory that a write in the queue has yet to read. */
typedef struct Staged {
    struct Staged *next;
    max_align_t bytes[];
} Staged;

typedef struct Submission {
    cl_event event;   /* NULL for a command that can't fail by itself */
    KernelTime *time; /* that it is added to, or NULL */
    bool ends_call;   /* it is the last kernel of a call to CLBlast, which hides the others */
} Submission;

typedef struct Batch {
    int commands;
    int64_t staged_bytes;
    Staged *staged;
    cl_event end;
    Submission submissions[BATCH_COMMANDS];
} Batch;

typedef struct Queue {
    cl_command_queue handle;
    Batch current, previous;
    cl_event barrier; /* behind the last events of the application that the queue waits for */
    cl_int failure;   /* the first one not yet reported */
    LiveQueue live;

    Flusher *flusher; /* NULL if each command is flushed at once */
    /* These two are events of the batches, or NULL. */
    cl_event newest;
    cl_event flushed; /* the last that is known to have been flushed */

    KernelTime *time;  /* of the launches to come; NULL without a profile */
    cl_ulong last_end; /* of the commands that were timed, on the device's clock */
} Queue;

/* Call one of these after each command that was enqueued without waiting. They see that it starts,
 * and take over its event. A command without an event is flushed at once. */
void queue_submitted(Queue *queue, cl_event event);
void queue_launched(Device *device, cl_event event, bool ends_call);

/* Keeps a failure for the next read or sync. Returns whether `code` is CL_SUCCESS. */
bool queue_note(Queue *queue, cl_int code);

/* For when every command is known to have ended. Reports a failure among them. */
clv_status queue_drained(Queue *queue);

/* Waits for every command. */
void queue_settle(Queue *queue);

#endif
