#include "interposed/faults.h"

#include "interposed/wrap.h"

#include <CL/cl_ext.h>
#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static FaultKind armed_kind;
/* The driver's threads call in too, and nobody could hear of their failures. */
static _Thread_local int64_t remaining = -1;
static const char *failed_call;

void faults_arm(FaultKind kind, int64_t skipped) {
    armed_kind = kind;
    remaining = skipped;
    failed_call = NULL;
}

const char *faults_disarm(void) {
    remaining = -1;
    return failed_call;
}

static bool fails(FaultKind kind, const char *call) {
    if (remaining < 0 || kind != armed_kind || remaining-- > 0)
        return false;
    failed_call = call;
    return true;
}

/* The runtime's threads free the memory behind buffers. */
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks;
static int64_t block_count;
static bool tracking;

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void *tracked(void *block) {
    pthread_mutex_lock(&blocks_lock);
    if (block && tracking && tsearch(block, &blocks, compare_addresses))
        block_count++;
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

/* Returns the blocks that remain. */
static int64_t untrack(const void *block) {
    pthread_mutex_lock(&blocks_lock);
    block_count -= tdelete(block, &blocks, compare_addresses) != NULL;
    int64_t count = block_count;
    pthread_mutex_unlock(&blocks_lock);
    return count;
}

void faults_track_blocks(void) {
    tracking = true;
}

int64_t faults_leaked_blocks(void) {
    tracking = false;
    for (int waits = 0; waits < 5000 && untrack(NULL) > 0; waits++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return untrack(NULL);
}

static bool allocation_fails(const char *call) {
    bool failing = fails(FAULT_ALLOCATION, call);
    if (failing)
        errno = ENOMEM;
    return failing;
}

WRAP(void *, malloc, size_t bytes) {
    return allocation_fails("malloc") ? NULL : tracked(REAL(malloc)(bytes));
}

WRAP(void *, calloc, size_t count, size_t bytes) {
    return allocation_fails("calloc") ? NULL : tracked(REAL(calloc)(count, bytes));
}

WRAP(void *, realloc, void *block, size_t bytes) {
    if (allocation_fails("realloc"))
        return NULL;
    untrack(block);
    return tracked(REAL(realloc)(block, bytes));
}

WRAP(char *, strdup, const char *text) {
    return allocation_fails("strdup") ? NULL : tracked(REAL(strdup)(text));
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t bytes) {
    int code =
        allocation_fails("posix_memalign") ? ENOMEM : REAL(posix_memalign)(block, alignment, bytes);
    tracked(code == 0 ? *block : NULL);
    return code;
}

WRAP(void, free, void *block) {
    untrack(block);
    REAL(free)(block);
}

static cl_int injected(const char *call) {
    if (fails(FAULT_OPENCL, call))
        return CL_INVALID_OPERATION;
    bool allocates = strstr("clCreateBuffer clEnqueueNDRangeKernel clEnqueueReadBuffer "
                            "clEnqueueWriteBuffer clEnqueueCopyBuffer CLBlastSgemm",
                            call);
    return allocates && fails(FAULT_DEVICE_MEMORY, call) ? CL_MEM_OBJECT_ALLOCATION_FAILURE : 0;
}

static bool creation_fails(const char *call, cl_int *code) {
    cl_int fault = injected(call);
    if (fault && code)
        *code = fault;
    return fault;
}

/* A function that returns a code: its parameters, and the same as arguments. */
#define FAIL(type, name, arguments, ...)             \
    WRAP(type, name, __VA_ARGS__) {                  \
        cl_int fault = injected(#name);              \
        return fault ? fault : REAL(name) arguments; \
    }

#define EVENTS cl_uint n, const cl_event *after, cl_event *event
#define QUERY cl_uint name, size_t bytes, void *out, size_t *needed

/* clang-format off */
FAIL(cl_int, clGetPlatformIDs, (n, ids, count), cl_uint n, cl_platform_id *ids, cl_uint *count)
FAIL(cl_int, clGetDeviceIDs, (p, type, n, ids, count), cl_platform_id p, cl_device_type type, cl_uint n, cl_device_id *ids, cl_uint *count)
FAIL(cl_int, clGetPlatformInfo, (of, name, bytes, out, needed), cl_platform_id of, QUERY)
FAIL(cl_int, clGetCommandQueueInfo, (of, name, bytes, out, needed), cl_command_queue of, QUERY)
FAIL(cl_int, clGetMemObjectInfo, (of, name, bytes, out, needed), cl_mem of, QUERY)
FAIL(cl_int, clGetEventInfo, (of, name, bytes, out, needed), cl_event of, QUERY)
FAIL(cl_int, clGetEventProfilingInfo, (of, name, bytes, out, needed), cl_event of, QUERY)
FAIL(cl_int, clSetEventCallback, (event, status, call, data), cl_event event, cl_int status, void (*call)(cl_event, cl_int, void *), void *data)
FAIL(cl_int, clGetProgramInfo, (of, name, bytes, out, needed), cl_program of, QUERY)
FAIL(cl_int, clGetKernelWorkGroupInfo, (of, on, name, bytes, out, needed), cl_kernel of, cl_device_id on, QUERY)
FAIL(cl_int, clRetainContext, (context), cl_context context)
FAIL(cl_int, clRetainCommandQueue, (queue), cl_command_queue queue)
FAIL(cl_int, clRetainMemObject, (buffer), cl_mem buffer)
FAIL(cl_int, clSetMemObjectDestructorCallback, (buffer, call, data), cl_mem buffer, void (*call)(cl_mem, void *), void *data)
FAIL(cl_int, clSetKernelArg, (kernel, index, bytes, value), cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
FAIL(cl_int, clFlush, (queue), cl_command_queue queue)
FAIL(cl_int, clFinish, (queue), cl_command_queue queue)
FAIL(cl_int, clWaitForEvents, (n, events), cl_uint n, const cl_event *events)
FAIL(cl_int, clEnqueueMarkerWithWaitList, (queue, n, after, event), cl_command_queue queue, EVENTS)
FAIL(cl_int, clEnqueueBarrierWithWaitList, (queue, n, after, event), cl_command_queue queue, EVENTS)
FAIL(cl_int, clEnqueueUnmapMemObject, (queue, buffer, host, n, after, event), cl_command_queue queue, cl_mem buffer, void *host, EVENTS)
FAIL(cl_int, clEnqueueReadBuffer, (queue, from, wait, offset, bytes, to, n, after, event),
     cl_command_queue queue, cl_mem from, cl_bool wait, size_t offset, size_t bytes, void *to, EVENTS)
FAIL(cl_int, clEnqueueWriteBuffer, (queue, to, wait, offset, bytes, from, n, after, event),
     cl_command_queue queue, cl_mem to, cl_bool wait, size_t offset, size_t bytes, const void *from, EVENTS)
FAIL(cl_int, clEnqueueCopyBuffer, (queue, from, to, at, to_at, bytes, n, after, event),
     cl_command_queue queue, cl_mem from, cl_mem to, size_t at, size_t to_at, size_t bytes, EVENTS)
FAIL(cl_int, clEnqueueNDRangeKernel, (queue, kernel, rank, offset, global, local, n, after, event),
     cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset, const size_t *global, const size_t *local, EVENTS)
FAIL(int, CLBlastSgemm, (layout, ta, tb, m, n, k, alpha, a, a_at, lda, b, b_at, ldb, beta, c, c_at, ldc, queue, event),
     int layout, int ta, int tb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_at, size_t lda,
     cl_mem b, size_t b_at, size_t ldb, float beta, cl_mem c, size_t c_at, size_t ldc, cl_command_queue *queue, cl_event *event)
/* clang-format on */

static Disguise disguise;

void faults_disguise(Disguise next) {
    disguise = next;
}

WRAP(cl_int, clGetDeviceInfo, cl_device_id of, QUERY) {
    /* The library does without a board's name, and reports nothing. */
    cl_int code = name == CL_DEVICE_BOARD_NAME_AMD ? CL_SUCCESS : injected("clGetDeviceInfo");
    code = code ? code : REAL(clGetDeviceInfo)(of, name, bytes, out, needed);
    if (disguise != DISGUISE_NONE && out && name == CL_DEVICE_TYPE)
        *(cl_device_type *)out = CL_DEVICE_TYPE_GPU;
    if (disguise != DISGUISE_NONE && out && name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)out = disguise == DISGUISE_INTEGRATED;
    return code;
}

WRAP(cl_context, clCreateContext, const cl_context_properties *properties, cl_uint count,
     const cl_device_id *ids, void (*notify)(const char *, const void *, size_t, void *),
     void *data, cl_int *code) {
    return creation_fails("clCreateContext", code)
               ? NULL
               : REAL(clCreateContext)(properties, count, ids, notify, data, code);
}

WRAP(cl_command_queue, clCreateCommandQueue, cl_context context, cl_device_id id,
     cl_command_queue_properties flags, cl_int *code) {
    return creation_fails("clCreateCommandQueue", code)
               ? NULL
               : REAL(clCreateCommandQueue)(context, id, flags, code);
}

WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *code) {
    return creation_fails("clCreateBuffer", code)
               ? NULL
               : REAL(clCreateBuffer)(context, flags, bytes, host, code);
}

WRAP(cl_kernel, clCreateKernel, cl_program program, const char *name, cl_int *code) {
    return creation_fails("clCreateKernel", code) ? NULL
                                                  : REAL(clCreateKernel)(program, name, code);
}

WRAP(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool wait,
     cl_map_flags flags, size_t offset, size_t bytes, EVENTS, cl_int *code) {
    return creation_fails("clEnqueueMapBuffer", code)
               ? NULL
               : REAL(clEnqueueMapBuffer)(queue, buffer, wait, flags, offset, bytes, n, after,
                                          event, code);
}

enum { MAX_KNOWN_PROGRAMS = 1024 };

static struct {
    char *source;
    cl_program program;
} known[MAX_KNOWN_PROGRAMS];
static int known_count;

WRAP(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count, const char **sources,
     const size_t *lengths, cl_int *code) {
    if (creation_fails("clCreateProgramWithSource", code))
        return NULL;
    int k = 0;
    while (k < known_count && strcmp(known[k].source, sources[0]) != 0)
        k++;
    if (k == MAX_KNOWN_PROGRAMS)
        abort();
    if (k == known_count) {
        known[k].source = REAL(strdup)(sources[0]);
        known[k].program = REAL(clCreateProgramWithSource)(context, count, sources, lengths, code);
        known_count++;
    }
    *code = clRetainProgram(known[k].program);
    return known[k].program;
}

WRAP(cl_int, clBuildProgram, cl_program program, cl_uint count, const cl_device_id *ids,
     const char *options, void (*notify)(cl_program, void *), void *data) {
    cl_int fault = injected("clBuildProgram");
    cl_build_status status = CL_BUILD_NONE;
    clGetProgramBuildInfo(program, ids[0], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    if (fault || status == CL_BUILD_SUCCESS)
        return fault;
    return REAL(clBuildProgram)(program, count, ids, options, notify, data);
}

WRAP(int, CLBlastClearCache, void) {
    return 0;
}

void faults_forget_programs(void) {
    REAL(CLBlastClearCache)();
    while (known_count > 0) {
        free(known[--known_count].source);
        clReleaseProgram(known[known_count].program);
    }
}
