/* The in-order queue, kept short.
 *
 * Commands go in batches. Ending a batch waits for the one before it, so the device always has
 * work, and neither the driver's commands nor the copies behind pending writes pile up. A failure
 * that shows while waiting is kept for the next read or sync. */
#ifndef CLVIEW_DEVICE_QUEUE_H
#define CLVIEW_DEVICE_QUEUE_H

#include "device/runtime.h"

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
} Batch;

typedef struct Queue {
    cl_command_queue handle;
    Batch current, previous;
    cl_event barrier; /* behind the last events of the application that the queue waits for */
    cl_int failure;   /* the first one not yet reported */
} Queue;

/* Call after each command that was enqueued without waiting. Starts it. */
void queue_submitted(Queue *queue);

/* For when every command is known to have ended. Reports a failure among them. */
clv_status queue_drained(Queue *queue);

/* Waits for every command. */
void queue_settle(Queue *queue);

#endif
