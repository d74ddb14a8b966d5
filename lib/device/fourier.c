/* Each axis is a plan for complex numbers, out of place. VkFFT's real transforms are left alone:
 * they refuse long odd lengths, and pack two lines into one, so that a NaN spoils its neighbour. */
#include "device/fourier.h"

#include "base/dtype.h"
#include "base/integer.h"
#include "device/custody.h"
#include "device/state.h"
#include "device/vkfft_calls.h"
#include "os/os.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#define clGetDeviceInfo vkfft_describe
#define clCreateProgramWithSource vkfft_build
#define clBuildProgram(...) CL_SUCCESS
#define clCreateKernel vkfft_create_kernel
#define clCreateBuffer vkfft_create_buffer
#define clCreateCommandQueue vkfft_create_queue
#define clEnqueueNDRangeKernel vkfft_launch
#define clSetKernelArg(...) vkfft_checked("clSetKernelArg", clSetKernelArg(__VA_ARGS__))
#define clEnqueueWriteBuffer(...) \
    vkfft_checked("clEnqueueWriteBuffer", clEnqueueWriteBuffer(__VA_ARGS__))
#define clFinish(...) vkfft_checked("clFinish", clFinish(__VA_ARGS__))
#define clReleaseProgram vkfft_release
#define clReleaseKernel vkfft_release
#define clReleaseMemObject vkfft_release
#define clReleaseCommandQueue vkfft_release
#define malloc(bytes) vkfft_allocate(1, bytes)
#define calloc vkfft_allocate
#define free vkfft_release
/* setlocale would change every thread's locale. `initialise` changes only the calling thread's. */
#define setlocale(category, name) NULL
/* Each launch rounds a limit of UINT64_MAX groups to a power of two, which would overflow. */
#define log2(x) fmin(log2(x), 62)
#define VKFFT_BACKEND 3
#include <vkFFT.h>

enum { MAX_PLANS = 128 };
enum { SOURCE, RESULT, SCRATCH, BUFFERS };

typedef struct FourierPlan {
    Object object;
    Holding *holdings;
    VkFFTApplication application;
    /* VkFFT keeps pointers to these, and reads the buffers at each launch. */
    cl_mem buffers[BUFFERS];
    uint64_t array_bytes, scratch_bytes;
} FourierPlan;

static void plan_finish(void *self) {
    vkfft_release_all(&((FourierPlan *)self)->holdings);
}

static clv_status lack_of_memory(void) {
    return error_set(CLV_ERR_MEMORY, "out of host memory while planning a Fourier transform");
}

/* Ends the calls that gave `result`. */
static clv_status check_result(const Device *device, const FourierPass *pass, VkFFTResult result) {
    TRY(vkfft_calls_end());
    if (result == VKFFT_SUCCESS)
        return CLV_OK;
    if (result == VKFFT_ERROR_MALLOC_FAILED)
        return lack_of_memory();
    bool has_no_plan =
        result == VKFFT_ERROR_UNSUPPORTED_RADIX || result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH;
    return error_set(has_no_plan ? CLV_ERR_UNSUPPORTED : CLV_ERR_DEVICE,
                     "VkFFT can't transform %s lines of length %" PRId64 " on %s (its code is %d)",
                     dtypes[pass->dtype].name, pass->length, device->properties.info.name,
                     (int)result);
}

static VkFFTConfiguration configure(Device *device, const FourierPass *pass, FourierPlan *plan) {
    bool strided = pass->inner > 1;
    return (VkFFTConfiguration){.device = &device->properties.id,
                                .context = &device->context,
                                .FFTdim = strided ? 2 : 1,
                                .size = {(uint64_t)(strided ? pass->inner : pass->length),
                                         (uint64_t)(strided ? pass->length : 1), 1},
                                .omitDimension = {strided},
                                .numberBatches = (uint64_t)pass->outer,
                                .doublePrecision = pass->dtype == CLV_C128,
                                .useUint64 = pass->wide != 0,
                                .makeForwardPlanOnly = !pass->inverse,
                                .makeInversePlanOnly = pass->inverse != 0,
                                .normalize = 1,
                                .useLUT = 1, /* or it calls native_sin, which may have any error */
                                .fixMaxRadixBluestein =
                                    2, /* lib/command counts on that for the size of the scratch */
                                .specifyOffsetsAtLaunch = 1,
                                .isInputFormatted = 1,
                                .inputBuffer = &plan->buffers[SOURCE],
                                .inputBufferSize = &plan->array_bytes,
                                .buffer = &plan->buffers[RESULT],
                                .bufferSize = &plan->array_bytes,
                                .userTempBuffer = 1,
                                .tempBuffer = &plan->buffers[SCRATCH],
                                .tempBufferSize = &plan->scratch_bytes};
}

static clv_status initialise(Device *device, const FourierPass *pass, FourierPlan *plan) {
    /* VkFFT prints numbers into its sources. */
    void *locale = os_plain_locale_begin();
    if (!locale)
        return lack_of_memory();
    vkfft_calls_begin(device, &plan->holdings);
    VkFFTResult result = initializeVkFFT(&plan->application, configure(device, pass, plan));
    os_plain_locale_end(locale);
    return check_result(device, pass, result);
}

/* The plan lasts until the pool is drained. */
static FourierPlan *plan_for(Device *device, const FourierPass *pass) {
    size_t limit = (size_t)device->properties.info.memory_bytes / 8;
    if (!device->fourier_plans)
        device->fourier_plans = object_retain(cache_new(MAX_PLANS, limit));
    if (!device->fourier_plans)
        return NULL;
    FourierPlan *plan = cache_find(device->fourier_plans, pass, sizeof *pass);
    if (plan)
        return pool_hold(plan);
    if (process_check_compiler() || !(plan = object_new(sizeof *plan, plan_finish)))
        return NULL;
    int64_t size = dtypes[pass->dtype].size, lines = pass->outer * pass->inner;
    int64_t padded = fourier_padded_length(pass->length);
    plan->array_bytes = (uint64_t)(lines * pass->length * size);
    plan->scratch_bytes = (uint64_t)(lines * padded * size);
    /* Its tables hold about one line, or three for a length with a large prime factor. */
    int64_t table_bytes = (padded == pass->length ? 1 : 3) * padded * size;
    if (initialise(device, pass, plan) || cache_add(device->fourier_plans, pass, sizeof *pass, plan,
                                                    (size_t)int_min(table_bytes, (int64_t)limit)))
        return NULL;
    return plan;
}

static bool needs_scratch(const FourierPlan *plan) {
    const VkFFTApplication *application = &plan->application;
    const VkFFTPlan *steps =
        application->localFFTPlan ? application->localFFTPlan : application->localFFTPlan_inverse;
    return steps->numAxisUploads[application->lastAxis] > 1;
}

static clv_status run_passes(Device *device, const Fourier *fourier, cl_mem source, cl_mem result,
                             cl_mem scratch) {
    FourierPlan *plans[MAX_AXES];
    for (int k = 0; k < fourier->pass_count; k++) {
        if (!(plans[k] = plan_for(device, &fourier->passes[k])))
            return error_status();
        if (needs_scratch(plans[k]) && !scratch)
            return error_set(CLV_ERR_UNSUPPORTED, "VkFFT needs more local memory than %s has",
                             device->properties.info.name);
    }
    for (int k = 0; k < fourier->pass_count; k++) {
        const FourierPass *pass = &fourier->passes[k];
        plans[k]->buffers[SOURCE] = k == 0 ? source : result;
        plans[k]->buffers[RESULT] = result;
        plans[k]->buffers[SCRATCH] = scratch;
        VkFFTLaunchParams launch = {
            .commandQueue = &device->queue.handle,
            .inputBufferOffset =
                (uint64_t)(k == 0 ? fourier->source_offset : fourier->result_offset),
            .bufferOffset = (uint64_t)fourier->result_offset};
        vkfft_calls_begin(device, &plans[k]->holdings);
        TRY(check_result(device, pass,
                         VkFFTAppend(&plans[k]->application, pass->inverse ? 1 : -1, &launch)));
    }
    return CLV_OK;
}

clv_status fourier_run(Device *device, const Fourier *fourier, int buffer_count,
                       Storage *const *buffers) {
    TRY(custody_to_device(device, buffer_count, buffers));
    /* The pool must not keep a plan, or the cache, past the device's closing. */
    PoolMark mark = pool_mark();
    clv_status status =
        run_passes(device, fourier, buffers[SOURCE]->buffer, buffers[RESULT]->buffer,
                   buffer_count > SCRATCH ? buffers[SCRATCH]->buffer : NULL);
    pool_drain(mark);
    return status;
}
