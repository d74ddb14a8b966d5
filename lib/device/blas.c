#include "device/blas.h"

#include "base/dtype.h"
#include "base/integer.h"
#include "device/state.h"

#include <clblast_c.h>
#include <pthread.h>

enum {
    LARGEST_BATCH = 65535, /* it is the grid's third dimension, which GPUs limit */
    SMALLEST_TILED_PRODUCT = 64 * 64 * 64,
};

/* CLBlast's caches are shared by all threads, and concurrent first calls crash. */
static pthread_mutex_t blas_lock = PTHREAD_MUTEX_INITIALIZER;

/* The value of ROUTINE(its precision's letter, one, zero) for a type. */
#define BY_PRECISION(dtype, ROUTINE)                                                 \
    ((dtype) == CLV_F32   ? ROUTINE(S, 1.0F, 0.0F)                                   \
     : (dtype) == CLV_F64 ? ROUTINE(D, 1.0, 0.0)                                     \
     : (dtype) == CLV_C64 ? ROUTINE(C, ((cl_float2){{1, 0}}), ((cl_float2){{0, 0}})) \
                          : ROUTINE(Z, ((cl_double2){{1, 0}}), ((cl_double2){{0, 0}})))

#define PLACE(matrix) (matrix).storage->buffer, (size_t)(matrix).offset
#define MATRIX(matrix) PLACE(matrix), (size_t)(matrix).leading
#define STACK(matrix) MATRIX(matrix), (size_t)(matrix).batch_stride
#define COLUMN(matrix) PLACE(matrix), (size_t)((matrix).column_major ? 1 : (matrix).leading)

static CLBlastLayout layout_of(const BlasMatrix *matrix) {
    return matrix->column_major ? CLBlastLayoutColMajor : CLBlastLayoutRowMajor;
}

static CLBlastTranspose transpose_of(const BlasMatrix *input, const BlasMatrix *output) {
    return input->column_major == output->column_major ? CLBlastTransposeNo : CLBlastTransposeYes;
}

#define FORM(p)                                                                         \
    layout_of(&(p)->c), transpose_of(&(p)->a, &(p)->c), transpose_of(&(p)->b, &(p)->c), \
        (size_t)(p)->m, (size_t)(p)->n, (size_t)(p)->k

static CLBlastStatusCode gemm(const BlasProduct *p, cl_command_queue queue) {
#define GEMM(letter, one, zero)                                                                 \
    CLBlast##letter##gemm(FORM(p), one, MATRIX(p->a), MATRIX(p->b), zero, MATRIX(p->c), &queue, \
                          NULL)
    return BY_PRECISION(p->dtype, GEMM);
}

static CLBlastStatusCode batched_gemm(const BlasProduct *p, cl_command_queue queue) {
#define BATCHED(letter, one, zero)                                                                 \
    CLBlast##letter##gemmStridedBatched(FORM(p), one, STACK(p->a), STACK(p->b), zero, STACK(p->c), \
                                        (size_t)p->batch, &queue, NULL)
    return BY_PRECISION(p->dtype, BATCHED);
}

static BlasMatrix transposed(BlasMatrix matrix) {
    matrix.column_major = !matrix.column_major;
    return matrix;
}

static CLBlastStatusCode gemv(BlasProduct p, cl_command_queue queue) {
    if (p.n != 1)
        p = (BlasProduct){p.dtype,        1, p.n, 1, p.k, transposed(p.b), transposed(p.a),
                          transposed(p.c)};
#define GEMV(letter, one, zero)                                                               \
    CLBlast##letter##gemv(layout_of(&p.a), CLBlastTransposeNo, (size_t)p.m, (size_t)p.k, one, \
                          MATRIX(p.a), COLUMN(p.b), zero, COLUMN(p.c), &queue, NULL)
    return BY_PRECISION(p.dtype, GEMV);
}

static cl_int call_routine(Device *device, const BlasProduct *product, bool use_gemv) {
    cl_command_queue queue = device->queue.handle;
    device->used_blas = true;
    pthread_mutex_lock(&blas_lock);
    CLBlastStatusCode code = use_gemv              ? gemv(*product, queue)
                             : product->batch == 1 ? gemm(product, queue)
                                                   : batched_gemm(product, queue);
    pthread_mutex_unlock(&blas_lock);
    return code == CLBlastTempBufferAllocFailure ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code;
}

static clv_status check_routine(const Device *device, cl_int code) {
    if (code == CLBlastInvalidLocalThreadsTotal || code == CLBlastInvalidLocalThreadsDim ||
        code == CLBlastInvalidLocalMemUsage)
        return error_set(CLV_ERR_UNSUPPORTED,
                         "CLBlast's kernels need larger work-groups or more local memory than %s "
                         "has; sum(a[..., None] * b[..., None, :, :], axis=-2) avoids them",
                         device->properties.info.name);
    return runtime_check("CLBlast", code);
}

static bool fills_its_buffer(const BlasMatrix *stack, int64_t rows, int64_t columns) {
    return stack->offset == 0 && stack->batch_stride == rows * columns;
}

/* Past a size, the batched routine switches to a tiled kernel that ignores the offsets and strides
 * of matrices that need no padding. Such products are large enough to go one by one. */
static int64_t batch_per_call(const BlasProduct *p) {
    bool plain = p->batch <= LARGEST_BATCH && fills_its_buffer(&p->a, p->m, p->k) &&
                 fills_its_buffer(&p->b, p->k, p->n) && fills_its_buffer(&p->c, p->m, p->n);
    return plain || p->m * p->n * p->k < SMALLEST_TILED_PRODUCT ? LARGEST_BATCH : 1;
}

clv_status blas_multiply(Device *device, const BlasProduct *product) {
    if (dtype_needs_fp64(product->dtype) && !device->properties.info.fp64)
        return error_set(CLV_ERR_UNSUPPORTED, "a product of %s matrices needs fp64, which %s lacks",
                         dtypes[product->dtype].name, device->properties.info.name);
    int64_t step = batch_per_call(product);
    for (int64_t first = 0; first < product->batch; first += step) {
        BlasProduct part = *product;
        part.batch = int_min(step, product->batch - first);
        part.a.offset += first * part.a.batch_stride;
        part.b.offset += first * part.b.batch_stride;
        part.c.offset += first * part.c.batch_stride;
        cl_int code = CL_SUCCESS;
        for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
            code = call_routine(device, &part, blas_uses_gemv(product));
        TRY(check_routine(device, code));
        device->counters.launches++;
        queue_submitted(&device->queue);
    }
    return CLV_OK;
}

void blas_forget(Device *device) {
    if (!device->used_blas)
        return;
    pthread_mutex_lock(&blas_lock);
    CLBlastClearCache();
    pthread_mutex_unlock(&blas_lock);
}
