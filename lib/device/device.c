/* Opening and closing a device. */
#include "device/blas.h"
#include "device/discovery.h"
#include "device/loop_guard.h"
#include "device/process.h"
#include "device/settings.h"
#include "device/sharing.h"
#include "device/state.h"

#include <stdlib.h>
#include <string.h>

static Device *device_new(const Properties *properties, const clv_options *options) {
    Device *device = memory_resize(NULL, sizeof *device);
    if (!device)
        return NULL;
    memset(device, 0, sizeof *device);
    device->properties = *properties;
    device->memory.idle_limit = properties->info.memory_bytes / 8;
    device->log = (Log){options->log, options->log_data};
    if (settings_apply(&device->properties, options) == CLV_OK &&
        binaries_configure(&device->binaries, options) == CLV_OK &&
        tuning_apply(device, options) == CLV_OK)
        return device;
    free(device);
    return NULL;
}

static clv_status create_queue(Device *device, bool profiles) {
    const Properties *properties = &device->properties;
    cl_context_properties platform[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)properties->platform, 0};
    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(platform, 1, &properties->id, NULL, NULL, &code);
    TRY(runtime_acquired("clCreateContext", code));
    device->queue.handle = clCreateCommandQueue(device->context, properties->id,
                                                profiles ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return runtime_acquired("clCreateCommandQueue", code);
}

static clv_status query_queue(cl_command_queue queue, cl_command_queue_info name, size_t bytes,
                              void *value) {
    return runtime_check("clGetCommandQueueInfo",
                         clGetCommandQueueInfo(queue, name, bytes, value, NULL));
}

static clv_status describe_queue(cl_command_queue queue, bool profiles, Properties *properties) {
    TRY(process_start_runtime());
    cl_command_queue_properties flags = 0;
    TRY(query_queue(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags));
    if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return error_set(CLV_ERR_ARGUMENT, "the queue is out-of-order; clview needs an in-order "
                                           "queue, and clv_wait_for_events links it to others");
    if (profiles && !(flags & CL_QUEUE_PROFILING_ENABLE))
        return error_set(CLV_ERR_ARGUMENT,
                         "a profile was asked for, by the option or by CLVIEW_PROFILE, "
                         "but the queue was made without CL_QUEUE_PROFILING_ENABLE");
    cl_device_id id = NULL;
    TRY(query_queue(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id));
    return runtime_check("describing the device", properties_read(id, properties));
}

static clv_status adopt_queue(Device *device, cl_command_queue queue) {
    cl_context context = NULL;
    TRY(query_queue(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context));
    TRY(runtime_acquired("clRetainContext", clRetainContext(context)));
    device->context = context;
    TRY(runtime_acquired("clRetainCommandQueue", clRetainCommandQueue(queue)));
    device->queue.handle = queue;
    device->queue.live.gated = true;
    return CLV_OK;
}

/* On a CPU a flush at most wakes threads that have nothing else to do, so none is put off. */
static clv_status start_flusher(Device *device) {
    if (device->properties.host_cpu || device->tuning.flushes_each)
        return CLV_OK;
    device->queue.flusher = flusher_new(device->queue.handle);
    return device->queue.flusher ? CLV_OK : error_status();
}

Device *device_open(const clv_options *options) {
    static const clv_options defaults;
    options = options ? options : &defaults;
    Properties properties;
    clv_status status = options->queue
                            ? describe_queue(options->queue, options->profile, &properties)
                            : discovery_choose(options->device, &properties);
    Device *device = status == CLV_OK ? device_new(&properties, options) : NULL;
    if (!device)
        return NULL;
    if ((options->queue ? adopt_queue(device, options->queue)
                        : create_queue(device, options->profile)) != CLV_OK ||
        start_flusher(device) != CLV_OK || loop_guard_start(device) != CLV_OK) {
        device_close(device);
        return NULL;
    }
    process_add_queue(&device->queue.live, device->queue.handle);
    log_write(&device->log, CLV_LOG_INFO, "opened %s on %s, with the %s schedule",
              properties_title(&properties).text, properties.info.platform,
              device->properties.info.schedule);
    return device;
}

cl_command_queue device_queue(Device *device) {
    device->queue.live.gated = true;
    return device->queue.handle;
}

int device_index(const Device *device) {
    return discovery_index(device->properties.id);
}

void device_close(Device *device) {
    if (!device)
        return;
    pinned_release(device);
    queue_settle(&device->queue);
    flusher_close(device->queue.flusher);
    process_remove_queue(&device->queue.live);
    object_release(device->fourier_plans);
    programs_release(device);
    process_note_build(&device->queue.live); /* saving a binary may compile */
    blas_forget(device);
    memory_trim(device, 0);
    release_buffer(device->loop_flag);
    release_queue(device->queue.handle);
    release_context(device->context);
    free(device);
}

const Capabilities *device_capabilities(const Device *device) {
    return &device->properties.capabilities;
}

const Counters *device_counters(const Device *device) {
    return &device->counters;
}

const clv_device_info *device_description(const Device *device) {
    return &device->properties.info;
}
