#include "device/vkfft_calls.h"

#include "base/fourier.h"
#include "base/text.h"
#include "device/state.h"

#include <stdlib.h>

enum { LARGEST_GROUP = 1024 };

typedef enum Resource { HOST_MEMORY, BUFFER, KERNEL, PROGRAM, QUEUE } Resource;

struct Holding {
    Holding *next; /* taken earlier */
    Resource kind;
    void *thing;
};

static _Thread_local struct {
    Device *device;
    Holding **holdings;
    clv_status failure;
} current;

void vkfft_calls_begin(Device *device, Holding **holdings) {
    current.device = device;
    current.holdings = holdings;
    current.failure = CLV_OK;
}

clv_status vkfft_calls_end(void) {
    current.device = NULL;
    current.holdings = NULL;
    return current.failure;
}

static bool succeeded(clv_status status) {
    if (current.failure == CLV_OK)
        current.failure = status;
    return status == CLV_OK;
}

cl_int vkfft_checked(const char *call, cl_int code) {
    succeeded(runtime_check(call, code));
    return code;
}

static void release(Resource kind, void *thing) {
    switch (kind) {
    case HOST_MEMORY:
        free(thing);
        break;
    case BUFFER:
        release_buffer(thing);
        break;
    case KERNEL:
        release_kernel(thing);
        break;
    case PROGRAM:
        release_program(thing);
        break;
    case QUEUE:
        release_queue(thing);
        break;
    }
}

static void release_first(Holding **link) {
    Holding *first = *link;
    *link = first->next;
    release(first->kind, first->thing);
    free(first);
}

void vkfft_release_all(Holding **holdings) {
    while (*holdings)
        release_first(holdings);
}

cl_int vkfft_release(const void *thing) {
    Holding **link = current.holdings;
    while (*link && (*link)->thing != thing)
        link = &(*link)->next;
    if (*link)
        release_first(link);
    return CL_SUCCESS;
}

/* Gives `thing`, or releases it and gives NULL. */
static void *hold(Resource kind, void *thing) {
    Holding *holding = memory_resize(NULL, sizeof *holding);
    if (!holding) {
        succeeded(error_status());
        release(kind, thing);
        return NULL;
    }
    *holding = (Holding){*current.holdings, kind, thing};
    *current.holdings = holding;
    return thing;
}

/* The same for what an OpenCL call gave, with this code. */
static void *hold_object(Resource kind, void *object, const char *call, cl_int *code) {
    if (!succeeded(runtime_acquired(call, *code)))
        return NULL;
    object = hold(kind, object);
    *code = object ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    return object;
}

void *vkfft_allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count, item_bytes);
    return memory ? hold(HOST_MEMORY, memory) : NULL;
}

cl_int vkfft_describe(cl_device_id id, cl_device_info name, size_t bytes, void *value,
                      size_t *needed) {
    cl_int code = clGetDeviceInfo(id, name, bytes, value, needed);
    if (!succeeded(runtime_check("clGetDeviceInfo", code)))
        return code;
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && *(cl_ulong *)value > FOURIER_LOCAL_BYTES)
        *(cl_ulong *)value = FOURIER_LOCAL_BYTES;
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && *(size_t *)value > LARGEST_GROUP)
        *(size_t *)value = LARGEST_GROUP;
    return code;
}

/* Starts with a letter, which the key of a generated kernel never does. */
typedef struct SourceKey {
    char tag[8];
    Digest digest;
} SourceKey;

static Program *program_of(const char *source, size_t length) {
    SourceKey key = {"VkFFT", XXH3_128bits(source, length)};
    Program *program = device_find_program(current.device, &key, sizeof key);
    if (program)
        return program;
    Text text = {0};
    text_append(&text, "#define VkFFT_main run\n");
    text_append_bytes(&text, source, length);
    return device_build_program(current.device, &key, sizeof key, text_string(&text));
}

cl_program vkfft_build(cl_context context, cl_uint count, const char **sources,
                       const size_t *lengths, cl_int *code) {
    (void)context, (void)count;
    Program *program = program_of(sources[0], lengths[0]);
    if (!program) {
        succeeded(error_status());
        *code = CL_BUILD_PROGRAM_FAILURE;
        return NULL;
    }
    *code = clRetainProgram(program->build->program);
    return hold_object(PROGRAM, program->build->program, "clRetainProgram", code);
}

cl_kernel vkfft_create_kernel(cl_program program, const char *name, cl_int *code) {
    (void)name;
    cl_kernel kernel = clCreateKernel(program, "run", code);
    return hold_object(KERNEL, kernel, "clCreateKernel", code);
}

cl_mem vkfft_create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *contents,
                           cl_int *code) {
    cl_mem buffer = NULL;
    *code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(current.device, attempt, *code); attempt++)
        buffer = clCreateBuffer(context, flags, bytes, contents, code);
    return hold_object(BUFFER, buffer, "clCreateBuffer", code);
}

cl_command_queue vkfft_create_queue(cl_context context, cl_device_id id,
                                    cl_command_queue_properties properties, cl_int *code) {
    cl_command_queue queue = clCreateCommandQueue(context, id, properties, code);
    return hold_object(QUEUE, queue, "clCreateCommandQueue", code);
}

cl_int vkfft_launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offsets,
                    const size_t *global, const size_t *local, cl_uint wait_count,
                    const cl_event *waits, cl_event *unused) {
    (void)unused;
    Device *device = current.device;
    /* A plan fills its tables in a queue of its own, and waits for that. */
    bool is_ours = queue == device->queue.handle;
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = clEnqueueNDRangeKernel(queue, kernel, rank, offsets, global, local, wait_count,
                                      waits, is_ours ? &event : NULL);
    if (succeeded(runtime_check("clEnqueueNDRangeKernel", code)) && is_ours)
        queue_launched(device, event, false);
    return code;
}
