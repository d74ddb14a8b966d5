#include "device/process.h"

#include "device/device.h"

#include <pthread.h>
#include <utlist.h>

enum {
    GATED_MILLISECONDS = 5000, /* how long exit() waits for a queue that may never move */
    MAX_EXIT_HANDLERS = 1024,  /* each takes memory, and a compiler has long settled by then */
};

/* Written only in a new child, which has one thread. */
static bool inherited;
static atomic_bool ending;
static atomic_int handlers;

static pthread_mutex_t queues_lock = PTHREAD_MUTEX_INITIALIZER;
static LiveQueue *queues;

bool device_runtime_is_inherited(void) {
    return inherited;
}

bool process_runtime_is_whole(void) {
    return !inherited && !atomic_load_explicit(&ending, memory_order_relaxed);
}

clv_status device_check_process(void) {
    if (!inherited)
        return CLV_OK;
    return error_set(CLV_ERR_DEVICE,
                     "this process was forked after its parent started OpenCL, which does not "
                     "survive a fork; fork before the first clv_open, or exec a new program");
}

clv_status process_check_compiler(void) {
    TRY(device_check_process());
    if (!ending)
        return CLV_OK;
    return error_set(CLV_ERR_DEVICE, "the process is exiting, and the OpenCL driver can no longer "
                                     "compile; do this work before main returns");
}

static bool is_pending(cl_event event) {
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status > CL_COMPLETE;
}

/* Another thread may still be using the queue, so this touches nothing of it but the handle. */
static void finish_queue(LiveQueue *queue) {
    cl_event end = NULL;
    if (queue->abandoned || clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &end) != CL_SUCCESS)
        return;
    clFlush(queue->handle);
    for (int waited = 0; waited < GATED_MILLISECONDS && is_pending(end); waited += queue->gated)
        os_sleep(1);
    queue->abandoned = is_pending(end);
    clReleaseEvent(end);
}

static void finish_queues(void) {
    pthread_mutex_lock(&queues_lock);
    for (LiveQueue *queue = queues; queue; queue = queue->next) {
        finish_queue(queue);
        process_note_idle(queue);
    }
    pthread_mutex_unlock(&queues_lock);
}

static void end_runtime(void) {
    if (!inherited && !atomic_exchange(&ending, true))
        finish_queues();
}

static void renew_exit_handler(void) {
    if (!ending && handlers < MAX_EXIT_HANDLERS) {
        handlers++;
        os_on_exit(end_runtime);
    }
}

static void before_exit_handlers(void) {
    if (inherited)
        return;
    handlers = 0; /* there is always room for the last ones */
    finish_queues();
}

__attribute__((constructor)) static void watch_main_thread(void) {
    os_before_exit_handlers(before_exit_handlers);
}

static void note_fork(void) {
    inherited = true;
}

static void watch_forks(void) {
    os_on_fork(note_fork);
}

clv_status process_start_runtime(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(process_check_compiler());
    pthread_once(&once, watch_forks);
    return CLV_OK;
}

void process_add_queue(LiveQueue *queue, cl_command_queue handle) {
    queue->handle = handle;
    pthread_mutex_lock(&queues_lock);
    DL_APPEND(queues, queue);
    pthread_mutex_unlock(&queues_lock);
    renew_exit_handler();
}

void process_remove_queue(LiveQueue *queue) {
    if (!queue->handle)
        return;
    pthread_mutex_lock(&queues_lock);
    DL_DELETE(queues, queue);
    pthread_mutex_unlock(&queues_lock);
}

void process_note_build(LiveQueue *queue) {
    if (!atomic_exchange(&queue->compiling, true))
        renew_exit_handler();
}

void process_note_idle(LiveQueue *queue) {
    if (atomic_load_explicit(&queue->compiling, memory_order_relaxed)) {
        queue->compiling = false;
        renew_exit_handler();
    }
}
