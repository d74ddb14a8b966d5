#include "device/discovery.h"

#include "base/list.h"
#include "base/text.h"
#include "device/choice.h"
#include "device/device.h"
#include "device/process.h"
#include "device/settings.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* In the pool. */
typedef struct DeviceList {
    LIST_OF(Properties) found;
    cl_int failure; /* of a platform or device that was passed over */
} DeviceList;

/* Loaders and drivers set themselves up in the first query, and not all of them do so safely. */
static pthread_mutex_t discovery_lock = PTHREAD_MUTEX_INITIALIZER;

static clv_status none_installed(const char *what) {
    return error_set(CLV_ERR_NO_DEVICE, "no OpenCL %s was found. %s", what, os_driver_advice);
}

/* A device that is too old, or whose driver can't answer, doesn't hide the others. */
static bool takes_our_kernels(DeviceList *list, cl_device_id id) {
    char version[1024] = "";
    cl_int code = clGetDeviceInfo(id, CL_DEVICE_OPENCL_C_VERSION, sizeof version, version, NULL);
    list->failure = code == CL_SUCCESS ? list->failure : code;
    return strcmp(version, "OpenCL C 1.2") >= 0;
}

static clv_status add_device(DeviceList *list, cl_device_id id) {
    if (!takes_our_kernels(list, id))
        return CLV_OK;
    TRY(list_reserve(&list->found, 1));
    cl_int code = properties_read(id, &list->found.items[list->found.count]);
    if (code == CL_OUT_OF_HOST_MEMORY)
        return runtime_failure("describing a device", code);
    list->failure = code == CL_SUCCESS ? list->failure : code;
    list->found.count += code == CL_SUCCESS && list->found.items[list->found.count].usable;
    return CLV_OK;
}

static clv_status add_devices(DeviceList *list, cl_platform_id platform, cl_uint count) {
    cl_device_id *ids = pool_array(count, sizeof(cl_device_id));
    if (!ids)
        return error_status();
    TRY(runtime_check("clGetDeviceIDs",
                      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL)));
    for (cl_uint i = 0; i < count; i++)
        TRY(add_device(list, ids[i]));
    return CLV_OK;
}

/* A platform that can't list its devices doesn't hide those of the others. */
static clv_status add_platforms(DeviceList *list, const cl_platform_id *platforms, cl_uint count) {
    for (cl_uint i = 0; i < count; i++) {
        cl_uint devices = 0;
        cl_int code = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices);
        if (code == CL_SUCCESS && devices > 0)
            TRY(add_devices(list, platforms[i], devices));
        else if (code != CL_SUCCESS && code != CL_DEVICE_NOT_FOUND)
            list->failure = code;
    }
    if (list->found.count > 0)
        return CLV_OK;
    return list->failure ? runtime_failure("listing the devices", list->failure)
                         : none_installed("1.2 device");
}

static clv_status find_platforms(DeviceList *list) {
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs(0, NULL, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return none_installed("platform");
    TRY(runtime_check("clGetPlatformIDs", code));
    cl_platform_id *platforms = pool_array(count, sizeof(cl_platform_id));
    if (!platforms)
        return error_status();
    TRY(runtime_check("clGetPlatformIDs", clGetPlatformIDs(count, platforms, NULL)));
    return add_platforms(list, platforms, count);
}

/* Empty after a failure. */
static DeviceList list_devices(void) {
    DeviceList list = {0};
    if (process_start_runtime() != CLV_OK)
        return list;
    pthread_mutex_lock(&discovery_lock);
    clv_status status = find_platforms(&list);
    pthread_mutex_unlock(&discovery_lock);
    return status == CLV_OK ? list : (DeviceList){0};
}

static clv_status no_match(const DeviceList *list, const char *choice, const char *origin) {
    Text devices = {0};
    for (size_t i = 0; i < list->found.count; i++)
        text_format(&devices, "\n  %zu: %s (%s)", i, properties_title(&list->found.items[i]).text,
                    list->found.items[i].info.type);
    if (!text_string(&devices))
        return error_status();
    return error_set(CLV_ERR_NO_DEVICE, "no OpenCL device matches \"%.200s\"%s. The devices are:%s",
                     choice, origin, text_string(&devices));
}

static clv_status choose(const char *choice, const char *origin, Properties *chosen) {
    DeviceList list = list_devices();
    if (list.found.count == 0)
        return error_status();
    const Properties *found = choice_find(list.found.items, list.found.count, choice);
    if (!found)
        return no_match(&list, choice, origin);
    *chosen = *found;
    return CLV_OK;
}

clv_status discovery_choose(const char *choice, Properties *chosen) {
    PoolMark mark = pool_mark();
    clv_status status = choice && *choice
                            ? choose(choice, "", chosen)
                            : choose(getenv("CLVIEW_DEVICE"), " (from CLVIEW_DEVICE)", chosen);
    pool_drain(mark);
    return status;
}

int discovery_index(cl_device_id id) {
    PoolMark mark = pool_mark();
    DeviceList list = list_devices();
    int index = (int)list.found.count - 1;
    while (index > 0 && list.found.items[index].id != id)
        index--;
    pool_drain(mark);
    return index;
}

int device_count(void) {
    PoolMark mark = pool_mark();
    size_t count = list_devices().found.count;
    pool_drain(mark);
    return (int)count;
}

clv_status device_describe(int index, clv_device_info *info) {
    PoolMark mark = pool_mark();
    DeviceList list = list_devices();
    clv_status status = CLV_OK;
    if (list.found.count == 0)
        status = error_status();
    else if (index < 0 || (size_t)index >= list.found.count)
        status = error_set(CLV_ERR_NO_DEVICE, "there is no device %d: the last is %zu", index,
                           list.found.count - 1);
    else if ((status = settings_apply(&list.found.items[index], &(clv_options){0})) == CLV_OK)
        *info = list.found.items[index].info;
    pool_drain(mark);
    return status;
}
