#include "baseline.h"

#include "references.h"
#include "timing.h"

#include <clview/opencl.h>
#include <stdlib.h>

static const char source[] = "kernel void copy(global const float4 *from, global float4 *to) {\n"
                             "    to[get_global_id(0)] = from[get_global_id(0)];\n"
                             "}\n"
                             "kernel void nothing(void) {}\n";

typedef struct Rig {
    const Problem *problem;
    clv_context *ctx;
    cl_command_queue queue;
    clv_array *to;
    cl_mem from_buffer, to_buffer;
    size_t bytes, group_size;
    float *host;
    cl_program program;
    cl_kernel copy, nothing;
} Rig;

static bool succeeded(cl_int code, const char *call, Note *note) {
    if (code != CL_SUCCESS)
        snprintf(note->text, sizeof note->text, "%s gave the error %d", call, code);
    return code == CL_SUCCESS;
}

#define CALLED(function, ...) succeeded(function(__VA_ARGS__), #function, note)

static bool build_kernels(Rig *rig, Note *note) {
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_int code = CL_SUCCESS;
    if (!CALLED(clGetCommandQueueInfo, rig->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                NULL) ||
        !CALLED(clGetCommandQueueInfo, rig->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                NULL))
        return false;
    rig->program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, &code);
    if (!succeeded(code, "clCreateProgramWithSource", note) ||
        !CALLED(clBuildProgram, rig->program, 1, &device, "", NULL, NULL))
        return false;
    rig->copy = clCreateKernel(rig->program, "copy", &code);
    if (code == CL_SUCCESS)
        rig->nothing = clCreateKernel(rig->program, "nothing", &code);
    size_t limit = 0;
    if (!succeeded(code, "clCreateKernel", note) ||
        !CALLED(clGetKernelWorkGroupInfo, rig->copy, device, CL_KERNEL_WORK_GROUP_SIZE,
                sizeof limit, &limit, NULL))
        return false;
    for (rig->group_size = 256; rig->group_size > limit;)
        rig->group_size /= 2;
    return CALLED(clSetKernelArg, rig->copy, 0, sizeof(cl_mem), &rig->from_buffer) &&
           CALLED(clSetKernelArg, rig->copy, 1, sizeof(cl_mem), &rig->to_buffer);
}

static bool launch(const Rig *rig, cl_kernel kernel, size_t items, Note *note) {
    return CALLED(clEnqueueNDRangeKernel, rig->queue, kernel, 1, NULL, &items, &rig->group_size, 0,
                  NULL, NULL);
}

static bool copy_by_kernel(const void *data, Note *note) {
    const Rig *rig = data;
    return launch(rig, rig->copy, rig->bytes / sizeof(cl_float4), note);
}

static bool copy_by_driver(const void *data, Note *note) {
    const Rig *rig = data;
    return CALLED(clEnqueueCopyBuffer, rig->queue, rig->from_buffer, rig->to_buffer, 0, 0,
                  rig->bytes, 0, NULL, NULL);
}

static bool launch_nothing(const void *data, Note *note) {
    const Rig *rig = data;
    return launch(rig, rig->nothing, rig->group_size, note);
}

static bool launch_and_wait(const void *data, Note *note) {
    const Rig *rig = data;
    return launch_nothing(rig, note) && CALLED(clFinish, rig->queue);
}

static bool upload(const void *data, Note *note) {
    const Rig *rig = data;
    return clv_write(rig->to, CLV_F32, rig->host, rig->bytes) == CLV_OK || note_library(note);
}

static bool download(const void *data, Note *note) {
    const Rig *rig = data;
    return clv_read(rig->to, CLV_F32, rig->host, rig->bytes) == CLV_OK || note_library(note);
}

typedef bool Step(const void *data, Note *note);

static bool time_step(const Rig *rig, Step *step, double *seconds, Note *note) {
    Timer timer = {.ctx = rig->ctx, .step = step, .data = rig};
    /* A driver may compile at the first launch, which would spoil the count of repeats. */
    return step(rig, note) && CALLED(clFinish, rig->queue) && timer_start(&timer, note) &&
           timer_median(&timer, seconds, note);
}

static bool find_rate(const Rig *rig, Step *step, double bytes, double *rate, Note *note) {
    double seconds = 0;
    if (!time_step(rig, step, &seconds, note))
        return false;
    *rate = bytes / seconds;
    return true;
}

/* Whether the step puts x in `to`. */
static bool check_step(const Rig *rig, Step *step, Note *note) {
    const Check check = {.count = rig->problem->length, .element = unchanged};
    if (clv_assign(rig->to, clv_num(rig->ctx, 0)) != CLV_OK)
        return note_library(note);
    return step(rig, note) && check_result(&check, rig->problem, rig->to, note);
}

static bool measure(Rig *rig, Baseline *baseline, Note *note) {
    double bytes = (double)rig->bytes;
    bool driver = check_step(rig, copy_by_driver, note) &&
                  find_rate(rig, copy_by_driver, 2 * bytes, &baseline->driver_copy, note);
    bool kernels = build_kernels(rig, note) && check_step(rig, copy_by_kernel, note) &&
                   find_rate(rig, copy_by_kernel, 2 * bytes, &baseline->kernel_copy, note) &&
                   time_step(rig, launch_nothing, &baseline->launch, note) &&
                   time_step(rig, launch_and_wait, &baseline->launch_and_wait, note);
    if (!(rig->host = malloc(rig->bytes)))
        return note_failure(note, "out of host memory");
    for (int k = 0; k < rig->problem->length; k++)
        rig->host[k] = (float)x_at(rig->problem, k);
    return check_step(rig, upload, note) &&
           find_rate(rig, upload, bytes, &baseline->upload, note) &&
           find_rate(rig, download, bytes, &baseline->download, note) && driver && kernels;
}

bool baseline_measure(clv_context *ctx, const Problem *problem, Baseline *baseline, Note *note) {
    *baseline = (Baseline){0};
    clv_scope scope = clv_scope_begin(ctx);
    /* An exported array is planned with more caution, so the cases must not get this one. */
    Inputs own = {.ctx = ctx, .problem = problem};
    Binding x;
    Rig rig = {.problem = problem,
               .ctx = ctx,
               .queue = clv_queue(ctx),
               .to = clv_empty(ctx, CLV_F32, CLV_DIMS(problem->length)),
               .bytes = (size_t)problem->length * sizeof(float)};
    int64_t offset = 0;
    bool measured = inputs_bind(&own, "x", &x, note);
    if (measured && (clv_export_buffer(x.arrays[0], &rig.from_buffer, &offset, NULL) ||
                     clv_export_buffer(rig.to, &rig.to_buffer, &offset, NULL)))
        measured = note_library(note);
    measured = measured && measure(&rig, baseline, note);
    clv_sync(ctx);
    clv_scope_end(scope);
    free(rig.host);
    if (rig.copy)
        clReleaseKernel(rig.copy);
    if (rig.nothing)
        clReleaseKernel(rig.nothing);
    if (rig.program)
        clReleaseProgram(rig.program);
    return measured;
}
