/* The OpenCL runtime's place in the life of the process: forks, and the way out.
 *
 * A driver's compiler creates static objects as it goes, in its own threads too, and exit()
 * destroys them, newest first, among the application's handlers. So pending work is finished before
 * any handler runs, and a handler of ours, registered again after each compilation, marks the point
 * from which the compiler is unsafe. */
#ifndef CLVIEW_DEVICE_PROCESS_H
#define CLVIEW_DEVICE_PROCESS_H

#include "base/error.h"

#include <CL/cl.h>
#include <stdatomic.h>

/* A queue whose work must end before the process does. The exiting thread reads it. */
typedef struct LiveQueue {
    cl_command_queue handle;
    atomic_bool gated;     /* the application can hold it up, perhaps for ever */
    atomic_bool compiling; /* it may hold a kernel that the driver has yet to finish compiling */
    bool abandoned;        /* exit() has given up waiting for it */
    struct LiveQueue *prev, *next;
} LiveQueue;

/* Call before the first use of OpenCL on any path. Fails as process_check_compiler does. */
clv_status process_start_runtime(void);

/* False in a child that inherited the runtime, and once exit() has begun to destroy it. Nothing is
 * then compiled, and nothing is given back to the driver. */
bool process_runtime_is_whole(void);

/* The same, with the error. Call before anything that may compile. */
clv_status process_check_compiler(void);

void process_add_queue(LiveQueue *queue, cl_command_queue handle);
/* Accepts a queue that was never added. */
void process_remove_queue(LiveQueue *queue);

/* Call after a build for this queue, and whenever all of its commands are known to have ended. */
void process_note_build(LiveQueue *queue);
void process_note_idle(LiveQueue *queue);

#endif
