/* What a posed device says about itself. */
#include "pose.h"
#include "real.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Pose *common;

/* The id of each of several devices is the address of its pose. */
static const Pose *several;
static size_t several_count;
static cl_platform_id real_platform;
static cl_device_id real_device;

__attribute__((constructor)) static void read_environment(void) {
    const char *card = getenv("POSE");
    if (card && *card && !(common = pose_card(card))) {
        fprintf(stderr, "POSE names no card of tests/pose/cards.c: %s\n", card);
        exit(EXIT_FAILURE);
    }
}

void pose_as(const Pose *pose) {
    common = pose;
}

void pose_as_several(const Pose *poses, size_t count) {
    clGetPlatformIDs(1, &real_platform, NULL);
    REAL(clGetDeviceIDs)(real_platform, CL_DEVICE_TYPE_ALL, 1, &real_device, NULL);
    several = poses;
    several_count = count;
}

static bool is_one_of_several(cl_device_id id) {
    return (uintptr_t)id - (uintptr_t)several < several_count * sizeof *several;
}

static cl_device_id real_id(cl_device_id id) {
    return is_one_of_several(id) ? real_device : id;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    if (several_count == 0)
        return REAL(clGetDeviceIDs)(platform, device_type, num_entries, devices, num_devices);
    if (platform != real_platform)
        return CL_DEVICE_NOT_FOUND;
    for (size_t k = 0; k < num_entries && k < several_count; k++)
        devices[k] = (cl_device_id)&several[k];
    if (num_devices)
        *num_devices = (cl_uint)several_count;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices,
                           void (*pfn_notify)(const char *, const void *, size_t, void *),
                           void *user_data, cl_int *errcode_ret) {
    if (num_devices == 1 && is_one_of_several(*devices))
        devices = &real_device;
    return REAL(clCreateContext)(properties, num_devices, devices, pfn_notify, user_data,
                                 errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    return REAL(clCreateCommandQueue)(context, real_id(device), properties, errcode_ret);
}

/* No bytes: the pose has no answer of its own. */
typedef struct Answer {
    size_t bytes;
    char value[256];
} Answer;

static Answer answer_of(bool given, const void *value, size_t bytes) {
    Answer answer = {.bytes = given ? bytes : 0};
    memcpy(answer.value, value, answer.bytes);
    return answer;
}

static Answer text(const char *value) {
    return value ? answer_of(true, value, strlen(value) + 1) : (Answer){0};
}

#define NUMBER(type, given, value) answer_of(given, &(type){value}, sizeof(type))

static Answer extensions_of(const Pose *pose) {
    Answer answer = {0};
    answer.bytes = 1 + (size_t)snprintf(answer.value, sizeof answer.value,
                                        "cl_khr_fp64 cl_khr_int64_base_atomics%s%s",
                                        pose->capability ? " cl_nv_device_attribute_query" : "",
                                        pose->board ? " cl_amd_device_attribute_query" : "");
    return answer;
}

static Answer look_up(const Pose *pose, cl_device_info query) {
    switch (query) {
    case CL_DEVICE_NAME:
        return text(pose->name);
    case CL_DRIVER_VERSION:
        return text(pose->driver);
    case CL_DEVICE_VENDOR:
        return text(pose->vendor);
    case CL_DEVICE_OPENCL_C_VERSION:
        return text(pose->language);
    case CL_DEVICE_BOARD_NAME_AMD:
        return text(pose->board);
    case CL_DEVICE_EXTENSIONS:
        return extensions_of(pose);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        return NUMBER(cl_uint, pose->capability, pose->capability / 10);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
        return NUMBER(cl_uint, pose->capability, pose->capability % 10);
    case CL_DEVICE_TYPE:
        return NUMBER(cl_device_type, true, pose->type ? pose->type : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return NUMBER(cl_bool, true, pose->integrated || pose->type == CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return NUMBER(cl_uint, pose->units, pose->units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return NUMBER(size_t, pose->group_size, pose->group_size);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return NUMBER(cl_ulong, pose->local_bytes, pose->local_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return NUMBER(cl_ulong, pose->buffer_bytes, pose->buffer_bytes);
    default:
        return (Answer){0};
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const Pose *pose = is_one_of_several(device) ? (const Pose *)device : common;
    if (pose && pose->silent_on == param_name)
        return CL_INVALID_DEVICE;
    Answer answer = pose ? look_up(pose, param_name) : (Answer){0};
    if (answer.bytes == 0)
        return REAL(clGetDeviceInfo)(real_id(device), param_name, param_value_size, param_value,
                                     param_value_size_ret);
    if (param_value && param_value_size < answer.bytes)
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, answer.value, answer.bytes);
    if (param_value_size_ret)
        *param_value_size_ret = answer.bytes;
    return CL_SUCCESS;
}
