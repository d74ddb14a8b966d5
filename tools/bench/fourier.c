/* A two-dimensional complex64 transform, through clview and by a direct call of VkFFT. The
 * harness sees each complex number as two float32. */
#include "bench.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#define VKFFT_BACKEND 3
#include <vkFFT.h>

/* VkFFT keeps pointers to the members that follow it. */
struct DirectTransform {
    VkFFTApplication application;
    cl_device_id device;
    cl_context context;
    uint64_t bytes;
};

static void shrink(Bench *b) {
    b->rows = b->columns = b->rows / 4;
    b->count = 2 * b->rows * b->columns;
    b->scale = (double)b->rows;
}

static void prepare_transform(Bench *b) {
    shrink(b);
    b->result = device_zeros(b, CLV_DIMS(b->rows, 2 * b->columns));
    b->x = clv_reinterpret(device_inputs(b, STREAM_X, CLV_DIMS(b->rows, 2 * b->columns)), CLV_C64);
    b->y = clv_reinterpret(b->result, CLV_C64);
    b->bytes = element_bytes(b, 2 * b->count);
}

static Statement build_transform(const Bench *b) {
    return assignment(b->y, clv_fftn(b->x, CLV_ALL_AXES, NULL, CLV_FFT_BACKWARD));
}

static void check_vkfft(VkFFTResult result) {
    if (result != VKFFT_SUCCESS)
        fail("VkFFT failed with code %d", (int)result);
}

/* It takes its sines from tables, as clview's plans do, so that the two are equally accurate. */
static void prepare_direct(Bench *b) {
    shrink(b);
    bare_prepare_buffers(b);
    b->bytes = element_bytes(b, 2 * b->count);
    DirectTransform *direct = b->bare.transform = allocate(1, sizeof *direct);
    direct->bytes = (uint64_t)element_bytes(b, b->count);
    cl_command_queue queue = clv_queue(b->ctx);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &direct->device, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &direct->context, NULL);
    VkFFTConfiguration configuration = {.device = &direct->device,
                                        .context = &direct->context,
                                        .FFTdim = 2,
                                        .size = {(uint64_t)b->columns, (uint64_t)b->rows, 1},
                                        .makeForwardPlanOnly = 1,
                                        .useLUT = 1,
                                        .isInputFormatted = 1,
                                        .inputBuffer = &b->bare.x,
                                        .inputBufferSize = &direct->bytes,
                                        .buffer = &b->bare.y,
                                        .bufferSize = &direct->bytes};
    check_vkfft(initializeVkFFT(&direct->application, configuration));
}

static void enqueue_direct(const Bench *b) {
    cl_command_queue queue = clv_queue(b->ctx);
    check_vkfft(VkFFTAppend(&b->bare.transform->application, -1,
                            &(VkFFTLaunchParams){.commandQueue = &queue}));
}

void direct_transform_release(DirectTransform *transform) {
    deleteVkFFT(&transform->application);
    free(transform);
}

/* Cooley and Tukey's method, by the smallest factor of the length. `out` is dense. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each factor. */
static void transform_line(const double complex *in, int64_t stride, int64_t length,
                           double complex *out) {
    if (length == 1) {
        *out = *in;
        return;
    }
    int64_t radix = 2;
    while (length % radix != 0)
        radix++;
    int64_t part = length / radix;
    double complex *parts = allocate(length, sizeof *parts);
    for (int64_t j = 0; j < radix; j++)
        transform_line(in + j * stride, stride * radix, part, parts + j * part);
    double complex turn = cexp(-2 * M_PI / (double)length * I), root = 1;
    for (int64_t k = 0; k < length; k++, root *= turn) {
        out[k] = 0;
        for (int64_t j = radix - 1; j >= 0; j--)
            out[k] = out[k] * root + parts[j * part + k % part];
    }
    free(parts);
}

/* Each pass transforms the columns and leaves them as rows. */
static void reference_transform(const Bench *b, double *expected) {
    int64_t n = b->rows;
    double complex *x = host_inputs(CLV_F64, STREAM_X, b->count);
    double complex *half_way = allocate(n * n, sizeof *half_way);
    for (int64_t k = 0; k < n; k++)
        transform_line(x + k, n, n, half_way + k * n);
    for (int64_t k = 0; k < n; k++)
        transform_line(half_way + k, n, n, (double complex *)expected + k * n);
    free(half_way);
    free(x);
}

const Workload fourier_workloads[] = {
    {"fft", "Y = fft2(X), complex64, 1024 x 1024", prepare_transform, build_transform, NULL,
     reference_transform},
    {"fft-bare", "the same by a direct VkFFT call", prepare_direct, NULL, enqueue_direct,
     reference_transform},
    {0},
};
