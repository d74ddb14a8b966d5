/* The in-order queue, kept short.
 *
 * Commands go in batches. Ending a batch waits for the one before it, so the device always has
 * work, and neither the driver's commands nor the copies behind pending writes pile up. A failure
 * that shows while waiting is kept for the next read or sync.
 *
 * On ROCm a wait succeeds even though a kernel before it failed, and only that kernel's event
 * tells. So a batch keeps the events of its commands, and looks at each when it has ended. */
#ifndef CLVIEW_DEVICE_QUEUE_H
#define CLVIEW_DEVICE_QUEUE_H

#include "device/process.h"
#include "device/runtime.h"

enum { BATCH_COMMANDS = 256 };

/* A copy of host memory that a write in the queue has yet to read. */
typedef struct Staged {
    struct Staged *next;
    max_align_t bytes[];
} Staged;

typedef struct Batch {
    int commands;
    int64_t staged_bytes;
    Staged *staged;
    cl_event end;
    cl_event events[BATCH_COMMANDS]; /* of each command, or NULL */
} Batch;

typedef struct Queue {
    cl_command_queue handle;
    Batch current, previous;
    cl_event barrier; /* behind the last events of the application that the queue waits for */
    cl_int failure;   /* the first one not yet reported */
    LiveQueue live;
} Queue;

/* Call after each command that was enqueued without waiting. Starts it, and takes over its event,
 * which is NULL for a command that can't fail by itself. */
void queue_submitted(Queue *queue, cl_event event);

/* For when every command is known to have ended. Reports a failure among them. */
clv_status queue_drained(Queue *queue);

/* Waits for every command. */
void queue_settle(Queue *queue);

#endif
