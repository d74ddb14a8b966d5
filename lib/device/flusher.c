#include "device/flusher.h"

#include "base/object.h"
#include "device/process.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A callback may come after the device has closed, so the last holder frees this. */
struct Flusher {
    cl_command_queue queue;
    atomic_bool armed, closed;
    atomic_int flushing; /* the callbacks that may be using the queue */
    atomic_int holders;  /* the device, and each callback that has yet to return */
};

Flusher *flusher_new(cl_command_queue queue) {
    Flusher *flusher = memory_resize(NULL, sizeof *flusher);
    if (flusher)
        *flusher = (Flusher){.queue = queue, .holders = 1};
    return flusher;
}

static void let_go(Flusher *flusher) {
    if (atomic_fetch_sub(&flusher->holders, 1) == 1)
        free(flusher);
}

void flusher_close(Flusher *flusher) {
    if (!flusher)
        return;
    flusher->closed = true;
    while (flusher->flushing > 0 && process_runtime_is_whole())
        continue; /* the queue is empty by now, so a flush is brief */
    let_go(flusher);
}

bool flusher_is_armed(const Flusher *flusher) {
    return flusher->armed;
}

/* A flush that fails is left to the next wait, which flushes again. */
static void CL_CALLBACK flush_from_driver(cl_event event, cl_int status, void *data) {
    (void)event, (void)status;
    Flusher *flusher = data;
    flusher->flushing++;
    flusher->armed = false;
    if (!flusher->closed && process_runtime_is_whole())
        clFlush(flusher->queue);
    flusher->flushing--;
    let_go(flusher);
}

cl_int flusher_arm(Flusher *flusher, cl_event event) {
    flusher->armed = true;
    flusher->holders++;
    cl_int code = clSetEventCallback(event, CL_COMPLETE, flush_from_driver, flusher);
    if (code != CL_SUCCESS) {
        flusher->armed = false;
        flusher->holders--;
    }
    return code;
}

void flusher_disarm(Flusher *flusher) {
    if (flusher)
        flusher->armed = false;
}
