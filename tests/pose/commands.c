/* The log of commands, and the kernel that fails. */
#include "pose.h"
#include "real.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static PoseCommand commands[POSE_LOG_CAPACITY];
static size_t command_count;
static int launches_before_failure = -1;
static bool skips_launches;

static const char *log_path;

__attribute__((constructor)) static void read_environment(void) {
    log_path = getenv("POSE_LOG");
}

/* The driver's threads flush, so even a test with one thread needs the lock. */
const PoseCommand *pose_log(size_t *count) {
    pthread_mutex_lock(&lock);
    *count = command_count;
    pthread_mutex_unlock(&lock);
    return commands;
}

void pose_clear_log(void) {
    pthread_mutex_lock(&lock);
    command_count = 0;
    pthread_mutex_unlock(&lock);
}

size_t pose_count(PoseKind kind, const char *kernel) {
    size_t count = 0, logged = 0;
    pose_log(&logged);
    for (size_t k = 0; k < logged; k++)
        count += commands[k].kind == kind &&
                 (!kernel || strncmp(commands[k].kernel, kernel, strlen(kernel)) == 0);
    return count;
}

void pose_fail_launch(int skipped) {
    launches_before_failure = skipped;
}

void pose_skip_launches(bool skipping) {
    skips_launches = skipping;
}

static void print_command(FILE *file, const PoseCommand *command) {
    static const char *const names[] = {
        [POSE_READ] = "read",     [POSE_WRITE] = "write", [POSE_FLUSH] = "flush",
        [POSE_FINISH] = "finish", [POSE_MAP] = "map",     [POSE_HOST_BUFFER] = "host buffer",
        [POSE_UNMAP] = "unmap"};
    if (command->kind == POSE_LAUNCH)
        fprintf(file, "launch %s: %zu groups of %zu\n", command->kernel, command->groups,
                command->group_size);
    else if (command->bytes)
        fprintf(file, "%s %zu bytes%s\n", names[command->kind], command->bytes,
                command->blocking ? ", blocking" : "");
    else
        fprintf(file, "%s\n", names[command->kind]);
}

static void record(PoseCommand command) {
    pthread_mutex_lock(&lock);
    if (command_count < POSE_LOG_CAPACITY)
        commands[command_count++] = command;
    FILE *file = log_path ? fopen(log_path, "ae") : NULL;
    if (file) {
        print_command(file, &command);
        fclose(file);
    }
    pthread_mutex_unlock(&lock);
}

static cl_int pretend_to_launch(cl_command_queue queue, cl_event *event) {
    if (!event)
        return CL_SUCCESS;
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    *event = clCreateUserEvent(context, NULL);
    return clSetUserEventStatus(*event, CL_INVALID_OPERATION);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    PoseCommand command = {.kind = POSE_LAUNCH, .groups = 1, .group_size = 1};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof command.kernel, command.kernel, NULL);
    for (cl_uint axis = 0; axis < work_dim; axis++) {
        size_t local = local_work_size ? local_work_size[axis] : 1;
        command.groups *= global_work_size[axis] / local;
        command.group_size *= local;
    }
    record(command);
    if (launches_before_failure >= 0 && launches_before_failure-- == 0)
        return pretend_to_launch(command_queue, event);
    if (skips_launches)
        return clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event);
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    record((PoseCommand){.kind = POSE_READ, .bytes = size, .host = ptr, .blocking = blocking_read});
    return REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr,
                                     num_events_in_wait_list, event_wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event) {
    record(
        (PoseCommand){.kind = POSE_WRITE, .bytes = size, .host = ptr, .blocking = blocking_write});
    return REAL(clEnqueueWriteBuffer)(command_queue, buffer, blocking_write, offset, size, ptr,
                                      num_events_in_wait_list, event_wait_list, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR))
        record((PoseCommand){
            .kind = POSE_HOST_BUFFER, .bytes = size, .host = host_ptr, .flags = flags});
    return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
    void *host =
        REAL(clEnqueueMapBuffer)(command_queue, buffer, blocking_map, map_flags, offset, size,
                                 num_events_in_wait_list, event_wait_list, event, errcode_ret);
    record((PoseCommand){.kind = POSE_MAP, .bytes = size, .host = host, .blocking = blocking_map});
    return host;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
    record((PoseCommand){.kind = POSE_UNMAP, .host = mapped_ptr});
    return REAL(clEnqueueUnmapMemObject)(command_queue, memobj, mapped_ptr, num_events_in_wait_list,
                                         event_wait_list, event);
}

cl_int clFlush(cl_command_queue command_queue) {
    record((PoseCommand){.kind = POSE_FLUSH});
    return REAL(clFlush)(command_queue);
}

cl_int clFinish(cl_command_queue command_queue) {
    record((PoseCommand){.kind = POSE_FINISH});
    return REAL(clFinish)(command_queue);
}
