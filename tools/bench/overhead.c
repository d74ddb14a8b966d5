/* What clview adds to a launch or a CLBlast call: each workload here has a twin that does the same
 * work with no clview in between, on the same queue. All are float32. */
#include "bench.h"

#include <clblast_c.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_COUNT = 1024, SMALL_REPEATS = 2000, CPU_COPY_BLOCK = 4096, GPU_GROUP = 256 };

static const char kernels[] =
    "kernel void copy(global float4 *y, global const float4 *x, int block) {\n"
    "    size_t start = get_global_id(0) * block;\n"
    "    for (size_t k = start; k < start + block; k++)\n"
    "        y[k] = x[k];\n"
    "}\n"
    "kernel void triad(global float *y, global const float *x, global const float *z, float a) {\n"
    "    size_t k = get_global_id(0);\n"
    "    y[k] = a * x[k] + z[k];\n"
    "}\n";

static void check_cl(int code, const char *call) {
    if (code != 0)
        fail("%s failed with code %d", call, code);
}

static cl_context opencl_context(const Bench *b) {
    cl_context context = NULL;
    check_cl(clGetCommandQueueInfo(clv_queue(b->ctx), CL_QUEUE_CONTEXT, sizeof(cl_context),
                                   &context, NULL),
             "clGetCommandQueueInfo");
    return context;
}

static cl_mem bare_inputs(const Bench *b, int stream) {
    cl_int code = 0;
    void *values = host_inputs(CLV_F32, stream, b->count);
    cl_mem buffer = clCreateBuffer(opencl_context(b), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   (size_t)b->count * sizeof(float), values, &code);
    free(values);
    check_cl(code, "clCreateBuffer");
    return buffer;
}

void bare_prepare_buffers(Bench *b) {
    b->bare.x = bare_inputs(b, STREAM_X);
    b->bare.z = bare_inputs(b, STREAM_Z);
    b->bare.y = bare_inputs(b, STREAM_U);
    b->bytes = element_bytes(b, 3 * b->count);
}

static void prepare_kernel(Bench *b, const char *name) {
    cl_int code = 0;
    cl_program program =
        clCreateProgramWithSource(opencl_context(b), 1, (const char *[]){kernels}, NULL, &code);
    check_cl(code, "clCreateProgramWithSource");
    check_cl(clBuildProgram(program, 0, NULL, "-cl-std=CL1.2", NULL, NULL), "clBuildProgram");
    b->bare.kernel = clCreateKernel(program, name, &code);
    check_cl(code, "clCreateKernel");
    clReleaseProgram(program);
    bare_prepare_buffers(b);
}

static void set_argument(const Bench *b, cl_uint index, size_t size, const void *value) {
    check_cl(clSetKernelArg(b->bare.kernel, index, size, value), "clSetKernelArg");
}

static void launch(const Bench *b) {
    set_argument(b, 0, sizeof(cl_mem), &b->bare.y);
    set_argument(b, 1, sizeof(cl_mem), &b->bare.x);
    check_cl(clEnqueueNDRangeKernel(clv_queue(b->ctx), b->bare.kernel, 1, NULL,
                                    &b->bare.global_size, &b->bare.local_size, 0, NULL, NULL),
             "clEnqueueNDRangeKernel");
}

void bare_read(const Bench *b, float *out, size_t bytes) {
    check_cl(
        clEnqueueReadBuffer(clv_queue(b->ctx), b->bare.y, CL_TRUE, 0, bytes, out, 0, NULL, NULL),
        "clEnqueueReadBuffer");
}

void bare_release(Bare *bare) {
    if (!bare->y)
        return;
    clReleaseMemObject(bare->x);
    clReleaseMemObject(bare->y);
    clReleaseMemObject(bare->z);
    if (bare->kernel)
        clReleaseKernel(bare->kernel);
    else if (bare->transform)
        direct_transform_release(bare->transform);
    else
        CLBlastClearCache(); /* it holds the context */
}

static clv_device_info describe(const Bench *b) {
    clv_device_info info;
    check(clv_context_describe(b->ctx, &info));
    return info;
}

static void prepare_bare_copy(Bench *b) {
    prepare_kernel(b, "copy");
    bool cpu = strcmp(describe(b).type, "cpu") == 0;
    cl_int block = cpu ? CPU_COPY_BLOCK : 1;
    set_argument(b, 2, sizeof block, &block);
    b->bare.global_size = (size_t)(b->count / 4 / block);
    b->bare.local_size = cpu ? 1 : GPU_GROUP;
    b->bytes = element_bytes(b, 2 * b->count);
}

static void prepare_small(Bench *b) {
    b->count = SMALL_COUNT;
    b->repeats = SMALL_REPEATS;
    prepare_vectors(b);
}

static void enqueue_formula(const Bench *b) {
    clv_array *x = b->x, *y = b->y, *z = b->z;
    check(clv_run(b->ctx, "y = 0.5*x + z", CLV_ARGS(x, y, z)));
}

static void prepare_replay(Bench *b) {
    prepare_small(b);
    check(clv_capture_begin(b->ctx));
    enqueue_formula(b);
    b->program = clv_capture_end(b->ctx);
}

static void enqueue_replay(const Bench *b) {
    check(clv_program_run(b->program));
}

static void prepare_bare_small(Bench *b) {
    b->count = SMALL_COUNT;
    b->repeats = SMALL_REPEATS;
    prepare_kernel(b, "triad");
    b->bare.global_size = SMALL_COUNT;
    /* One group is the cheapest launch on a CPU device: it wakes one thread. */
    b->bare.local_size = describe(b).group_size >= SMALL_COUNT ? SMALL_COUNT : GPU_GROUP;
}

static void enqueue_bare_triad(const Bench *b) {
    set_argument(b, 2, sizeof(cl_mem), &b->bare.z);
    set_argument(b, 3, sizeof(float), &(float){0.5F});
    launch(b);
}

static void shrink_for_product(Bench *b) {
    b->rows = b->columns = b->rows / 4;
    b->count = b->rows * b->columns;
    b->scale = sqrt((double)b->rows);
}

static void prepare_matmul(Bench *b) {
    shrink_for_product(b);
    prepare_matrices(b);
}

static Statement build_matmul(const Bench *b) {
    return assignment(b->y, clv_matmul(clv_transpose(b->x), clv_transpose(b->z)));
}

static void prepare_bare_matmul(Bench *b) {
    shrink_for_product(b);
    bare_prepare_buffers(b);
}

static void enqueue_bare_matmul(const Bench *b) {
    cl_command_queue queue = clv_queue(b->ctx);
    size_t n = (size_t)b->rows;
    check_cl(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeYes, CLBlastTransposeYes, n, n, n,
                          1, b->bare.x, 0, n, b->bare.z, 0, n, 0, b->bare.y, 0, n, &queue, NULL),
             "CLBlastSgemm");
}

static void reference_matmul(const Bench *b, double *expected) {
    int64_t n = b->rows;
    double *column = allocate(n, sizeof *column), *z = host_inputs(CLV_F64, STREAM_Z, b->count);
    for (int64_t i = 0; i < n; i++) {
        for (int64_t k = 0; k < n; k++)
            column[k] = input(STREAM_X, k * n + i);
        for (int64_t j = 0; j < n; j++)
            for (int64_t k = 0; k < n; k++)
                expected[i * n + j] += column[k] * z[j * n + k];
    }
    free(column);
    free(z);
}

const Workload overhead_workloads[] = {
    {"copy-bare", "y = x, by a hand-written kernel", prepare_bare_copy, NULL, launch,
     reference_copy},
    {"small", "a triad of 1,024 elements, by calls", prepare_small, build_triad, NULL,
     reference_triad},
    {"small-formula", "the same by clv_run", prepare_small, NULL, enqueue_formula, reference_triad},
    {"small-replay", "the same by a captured program", prepare_replay, NULL, enqueue_replay,
     reference_triad},
    {"small-bare", "the same by a bare OpenCL launch", prepare_bare_small, NULL, enqueue_bare_triad,
     reference_triad},
    {"matmul", "Y = X.T @ Z.T, 1024 x 1024", prepare_matmul, build_matmul, NULL, reference_matmul},
    {"matmul-bare", "the same by a direct CLBlast call", prepare_bare_matmul, NULL,
     enqueue_bare_matmul, reference_matmul},
    {0},
};
