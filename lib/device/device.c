#include "device/discovery.h"
#include "device/state.h"

#include <stdlib.h>
#include <string.h>

static Device *device_new(const Properties *properties) {
    Device *device = memory_resize(NULL, sizeof *device);
    if (!device)
        return NULL;
    memset(device, 0, sizeof *device);
    device->properties = *properties;
    device->memory.idle_limit = properties->info.memory_bytes / 8;
    return device;
}

static clv_status create_queue(Device *device) {
    const Properties *properties = &device->properties;
    cl_context_properties platform[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)properties->platform, 0};
    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(platform, 1, &properties->id, NULL, NULL, &code);
    TRY(runtime_acquired("clCreateContext", code));
    device->queue.handle = clCreateCommandQueue(device->context, properties->id, 0, &code);
    return runtime_acquired("clCreateCommandQueue", code);
}

Device *device_open(const char *choice) {
    Properties properties;
    Device *device = discovery_choose(choice, &properties) ? NULL : device_new(&properties);
    if (device && create_queue(device) != CLV_OK) {
        device_close(device);
        return NULL;
    }
    return device;
}

void device_close(Device *device) {
    if (!device)
        return;
    queue_settle(&device->queue);
    programs_release(device);
    memory_trim(device, 0);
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
