#include "device/blas.h"

#include "base/dtype.h"
#include "base/integer.h"
#include "device/blas_parameters.h"
#include "device/custody.h"
#include "device/loop_guard.h"
#include "device/state.h"

#include <clblast_c.h>
#include <pthread.h>

enum { LARGEST_BATCH = 65535 }; /* a batch is the grid's third dimension, which GPUs limit */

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

/* Each routine enqueues on `queue`, and gives the event of its last kernel. */
typedef struct Target {
    cl_command_queue queue;
    cl_event event;
} Target;

#define TARGET(target) &(target)->queue, &(target)->event

static CLBlastStatusCode gemm(const BlasProduct *p, bool adds, Target *target) {
#define GEMM(letter, one, zero)                                                            \
    CLBlast##letter##gemm(FORM(p), one, MATRIX(p->a), MATRIX(p->b), adds ? (one) : (zero), \
                          MATRIX(p->c), TARGET(target))
    return BY_PRECISION(p->dtype, GEMM);
}

static CLBlastStatusCode batched_gemm(const BlasProduct *p, Target *target) {
#define BATCHED(letter, one, zero)                                                                 \
    CLBlast##letter##gemmStridedBatched(FORM(p), one, STACK(p->a), STACK(p->b), zero, STACK(p->c), \
                                        (size_t)p->batch, TARGET(target))
    return BY_PRECISION(p->dtype, BATCHED);
}

static BlasMatrix transposed(BlasMatrix matrix) {
    matrix.column_major = !matrix.column_major;
    return matrix;
}

static CLBlastStatusCode gemv(BlasProduct p, Target *target) {
    if (p.n != 1)
        p = (BlasProduct){p.dtype,        1, p.n, 1, p.k, transposed(p.b), transposed(p.a),
                          transposed(p.c)};
#define GEMV(letter, one, zero)                                                               \
    CLBlast##letter##gemv(layout_of(&p.a), CLBlastTransposeNo, (size_t)p.m, (size_t)p.k, one, \
                          MATRIX(p.a), COLUMN(p.b), zero, COLUMN(p.c), TARGET(target))
    return BY_PRECISION(p.dtype, GEMV);
}

typedef enum BlasRoutine { ROUTINE_GEMV, ROUTINE_GEMM, ROUTINE_GEMM_ADDING } BlasRoutine;

static cl_int call_routine(const BlasProduct *product, BlasRoutine routine, Target *target) {
    pthread_mutex_lock(&blas_lock);
    CLBlastStatusCode code = routine == ROUTINE_GEMV ? gemv(*product, target)
                             : product->batch == 1
                                 ? gemm(product, routine == ROUTINE_GEMM_ADDING, target)
                                 : batched_gemm(product, target);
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

static clv_status run(Device *device, const BlasProduct *product, BlasRoutine routine) {
    Target target = {device->queue.handle, NULL};
    device->used_blas = true;
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = call_routine(product, routine, &target);
    process_note_build(&device->queue.live);
    TRY(check_routine(device, code));
    queue_launched(device, target.event, true);
    return CLV_OK;
}

/* The elements that the tiled kernel's padded copies of one product take, or 0 for a product that
 * goes to the direct kernel. */
static clv_status measure_padded(Device *device, const BlasProduct *p, int64_t *elements) {
    pthread_mutex_lock(&blas_lock);
    cl_int code = blas_padded_elements(device, p, elements);
    pthread_mutex_unlock(&blas_lock);
    return runtime_check("CLBlast", code);
}

/* The padded copies share one buffer, which CLBlast indexes with int. */
static int64_t padded_limit(const Device *device, clv_dtype dtype) {
    return int_min(BLAS_MAX_INDEX, device->properties.info.buffer_bytes / dtypes[dtype].size);
}

static void skip(BlasMatrix *matrix, int64_t rows, int64_t columns) {
    matrix->offset +=
        matrix->column_major ? rows + columns * matrix->leading : rows * matrix->leading + columns;
}

static bool is_too_deep(const Device *device, const BlasProduct *product) {
    return device->loop_flag && product->k > GUARDED_INNER_LENGTH;
}

/* Splits `first` in two along an axis of this length. Returns whether that is the inner axis, in
 * which case the second half must be added to the first. */
static bool halve(BlasProduct *first, BlasProduct *second, int64_t length) {
    int64_t half = length / 2;
    *second = *first;
    if (first->m == length) {
        first->m = half;
        second->m -= half;
        skip(&second->a, half, 0);
        skip(&second->c, half, 0);
        return false;
    }
    if (first->n == length) {
        first->n = half;
        second->n -= half;
        skip(&second->b, 0, half);
        skip(&second->c, 0, half);
        return false;
    }
    first->k = half;
    second->k -= half;
    skip(&second->a, 0, half);
    skip(&second->b, half, 0);
    return true;
}

/* Halves the product until it fits, since padding can make a thin one many times larger than its
 * operands. */
static clv_status multiply_one(Device *device, BlasProduct product, BlasRoutine routine) {
    int64_t padded = 0;
    TRY(measure_padded(device, &product, &padded));
    int64_t longest = int_max(product.k, int_max(product.m, product.n));
    bool fits = padded <= padded_limit(device, product.dtype) || longest == 1;
    if (fits && !is_too_deep(device, &product))
        return run(device, &product, routine);
    BlasProduct second;
    bool adds = halve(&product, &second, fits ? product.k : longest);
    TRY(multiply_one(device, product, routine));
    return multiply_one(device, second, adds ? ROUTINE_GEMM_ADDING : routine);
}

static bool fills_its_buffer(const BlasMatrix *stack, int64_t rows, int64_t columns) {
    return stack->offset == 0 && stack->batch_stride == rows * columns;
}

/* The batched routine's tiled kernel ignores the offsets and strides of matrices that need no
 * padding, so it gets only a whole, dense stack. Other such products are large enough to go one by
 * one. */
static clv_status find_batch_per_call(Device *device, const BlasProduct *p, int64_t *step) {
    int64_t padded = 0;
    TRY(measure_padded(device, p, &padded));
    bool whole = p->batch <= LARGEST_BATCH && padded <= padded_limit(device, p->dtype) / p->batch &&
                 fills_its_buffer(&p->a, p->m, p->k) && fills_its_buffer(&p->b, p->k, p->n) &&
                 fills_its_buffer(&p->c, p->m, p->n);
    *step = whole || padded == 0 ? LARGEST_BATCH : 1;
    return CLV_OK;
}

clv_status blas_multiply(Device *device, const BlasProduct *product) {
    if (dtype_needs_fp64(product->dtype) && !device->properties.info.fp64)
        return error_set(CLV_ERR_UNSUPPORTED, "a product of %s matrices needs fp64, which %s lacks",
                         dtypes[product->dtype].name, device->properties.info.name);
    TRY(process_check_compiler());
    Storage *matrices[] = {product->a.storage, product->b.storage, product->c.storage};
    TRY(custody_to_device(device, COUNT_OF(matrices), matrices));
    bool too_deep = is_too_deep(device, product);
    if (blas_uses_gemv(product) && !too_deep)
        return run(device, product, ROUTINE_GEMV);
    int64_t step = 1;
    if (product->batch > 1 && !too_deep)
        TRY(find_batch_per_call(device, product, &step));
    for (int64_t first = 0; first < product->batch; first += step) {
        BlasProduct part = *product;
        part.batch = int_min(step, product->batch - first);
        part.a.offset += first * part.a.batch_stride;
        part.b.offset += first * part.b.batch_stride;
        part.c.offset += first * part.c.batch_stride;
        TRY(part.batch == 1 ? multiply_one(device, part, ROUTINE_GEMM)
                            : run(device, &part, ROUTINE_GEMM));
    }
    return CLV_OK;
}

void blas_forget(Device *device) {
    if (!device->used_blas || !process_runtime_is_whole())
        return;
    pthread_mutex_lock(&blas_lock);
    CLBlastClearCache();
    pthread_mutex_unlock(&blas_lock);
}
