/* Each kernel of CLBlast's, with the parameters that it has for the card in POSE and the type in
 * POSE_TYPE, against plain loops. */
#include "base/dtype.h"
#include "base/integer.h"
#include "base/object.h"
#include "pose/pose.h"
#include "pose/real.h"
#include "support/support.h"

#include <clblast_c.h>
#include <clview/opencl.h>
#include <complex.h>
#include <stdlib.h>
#include <string.h>

PRODUCTS_BY("clblast")

/* Products of this side and more go to the tiled kernel. A card's own may be past 1,900. */
enum { TILED_SIDE = 64 };

static uint64_t seed = 1;

/* CLBlast asks for each program's binary, and PoCL would compile every kernel to give it, which
 * takes most of the time. One context never loads it again, so a byte will do. */
cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    if (param_name == CL_PROGRAM_BINARY_SIZES)
        *(size_t *)param_value = 1;
    else if (param_name != CL_PROGRAM_BINARIES)
        return REAL(clGetProgramInfo)(program, param_name, param_value_size, param_value,
                                      param_value_size_ret);
    return CL_SUCCESS;
}

static clv_dtype dtype = CLV_F32;

static void choose_type(void) {
    const char *name = getenv("POSE_TYPE");
    for (dtype = CLV_BOOL; strcmp(dtypes[dtype].name, name ? name : "float32") != 0; dtype++)
        ck_assert_msg(dtype < CLV_C128, "POSE_TYPE names no type");
}

static void set_parameters(const char *kernel, size_t count, const char **names,
                           const size_t *values) {
    cl_device_id id = NULL;
    clGetCommandQueueInfo(clv_queue(ctx), CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    const CLBlastPrecision precisions[] = {[CLV_F32] = CLBlastPrecisionSingle,
                                           [CLV_F64] = CLBlastPrecisionDouble,
                                           [CLV_C64] = CLBlastPrecisionComplexSingle,
                                           [CLV_C128] = CLBlastPrecisionComplexDouble};
    ck_assert_int_eq(CLBlastOverrideParameters(id, kernel, precisions[dtype], count, names, values),
                     0);
}

/* A stack of matrices inside a stored array, and the same on the host. */
typedef struct Stack {
    clv_array *stored, *view;
    double complex *values; /* of the stored array */
    int64_t size, first, between, down, across;
} Stack;

/* How a stack lies: the bits of a number. */
enum { TRANSPOSED = 1, INSET = 2 };

/* The host converts, so that no transfer needs a kernel or a wider copy. */
static void store(void *elements, int64_t k, double complex value) {
    if (dtype == CLV_F32)
        ((float *)elements)[k] = (float)creal(value);
    else if (dtype == CLV_F64)
        ((double *)elements)[k] = creal(value);
    else if (dtype == CLV_C64)
        ((float complex *)elements)[k] = (float complex)value;
    else
        ((double complex *)elements)[k] = value;
}

static size_t bytes_of(int64_t count) {
    return (size_t)count * (size_t)dtypes[dtype].size;
}

static void *elements_of(const Stack *stack) {
    void *elements = pool_array(bytes_of(stack->size), 1);
    for (int64_t k = 0; k < stack->size; k++)
        store(elements, k, stack->values[k]);
    return elements;
}

/* Of small whole numbers, so that every product is exact. */
static Stack new_stack(clv_context *context, int64_t batch, int64_t rows, int64_t columns,
                       int form) {
    int64_t margin = form & INSET ? 1 : 0;
    int64_t outer = (form & TRANSPOSED ? columns : rows) + margin;
    int64_t inner = (form & TRANSPOSED ? rows : columns) + 3 * margin;
    Stack stack = {.size = batch * outer * inner,
                   .first = margin * (inner + 3),
                   .between = outer * inner,
                   .down = form & TRANSPOSED ? 1 : inner,
                   .across = form & TRANSPOSED ? inner : 1};
    stack.values = pool_array((size_t)stack.size, sizeof *stack.values);
    bool imaginary = dtypes[dtype].kind == KIND_COMPLEX;
    for (int64_t k = 0; k < stack.size; k++) {
        stack.values[k] = (double)test_random(&seed, 9) - 4;
        stack.values[k] += imaginary ? I * ((double)test_random(&seed, 9) - 4) : 0;
    }
    clv_array *stored =
        clv_from_host(context, dtype, CLV_DIMS(batch, outer, inner), elements_of(&stack));
    clv_array *a = margin ? clv_formula(context, "stored[:, 1:, 3:]", CLV_ARGS(stored)) : stored;
    stack.stored = stored;
    stack.view = form & TRANSPOSED ? clv_formula(context, "swapaxes(a, 1, 2)", CLV_ARGS(a)) : a;
    return stack;
}

static double complex *element(const Stack *stack, int64_t matrix, int64_t row, int64_t column) {
    return &stack->values[stack->first + matrix * stack->between + row * stack->down +
                          column * stack->across];
}

typedef struct Case {
    int64_t batch, m, k, n;
    int a, b, c; /* their forms */
} Case;

/* Checks all of the destination's array, so that a stray write shows too. */
static void multiply_on(clv_context *context, Case p) {
    Stack a = new_stack(context, p.batch, p.m, p.k, p.a),
          b = new_stack(context, p.batch, p.k, p.n, p.b);
    Stack c = new_stack(context, p.batch, p.m, p.n, p.c);
    EXPECT_OK(clv_assign(c.view, clv_matmul(a.view, b.view)));
    for (int64_t at = 0; at < p.batch * p.m * p.n; at++) {
        int64_t matrix = at / p.n / p.m, row = at / p.n % p.m, column = at % p.n;
        double complex sum = 0;
        for (int64_t inner = 0; inner < p.k; inner++)
            sum += *element(&a, matrix, row, inner) * *element(&b, matrix, inner, column);
        *element(&c, matrix, row, column) = sum;
    }
    char *expected = elements_of(&c), *found = pool_array(bytes_of(c.size), 1);
    EXPECT_OK(clv_read(c.stored, dtype, found, bytes_of(c.size)));
    int64_t wrong = 0;
    for (size_t at = 0; at < bytes_of(c.size); at += bytes_of(1))
        wrong += memcmp(found + at, expected + at, bytes_of(1)) != 0;
    ck_assert_msg(wrong == 0,
                  "%ld of (%ld, %ld) @ (%ld, %ld), in forms %d, %d and %d: %ld elements are wrong",
                  (long)p.batch, (long)p.m, (long)p.k, (long)p.k, (long)p.n, p.a, p.b, p.c,
                  (long)wrong);
}

static size_t launches_of(const char *kernel) {
    return pose_count(POSE_LAUNCH, kernel);
}

static void begin(void) {
    choose_type();
    set_parameters("GemmRoutine", 1, (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"},
                   (size_t[]){TILED_SIDE});
    pose_clear_log();
}

#define MULTIPLY(...) multiply_on(ctx, (Case){__VA_ARGS__})

START_TEST(the_direct_kernel) {
    begin();
    MULTIPLY(1, 67, 35, 71, 0, 0, 0);
    MULTIPLY(1, 64, 48, 64, 0, 0, 0); /* whole tiles, read as vectors */
    MULTIPLY(1, 65, 37, 69, INSET, INSET, INSET);
    MULTIPLY(1, 37, 69, 65, TRANSPOSED | INSET, TRANSPOSED, INSET);
    ck_assert_uint_eq(launches_of("XgemmDirect"), 4);
}
END_TEST

START_TEST(the_tiled_kernel) {
    begin();
    MULTIPLY(1, 131, 99, 77, 0, 0, 0);
    MULTIPLY(1, 33, 70, 301, INSET, TRANSPOSED, TRANSPOSED | INSET);
    MULTIPLY(1, 128, 512, 128, 0, 0, 0);
    MULTIPLY(1, 256, 64, 128, TRANSPOSED, 0, TRANSPOSED); /* read in place */
    ck_assert_uint_eq(launches_of("Xgemm") - launches_of("XgemmDirect"), 4);
}
END_TEST

START_TEST(the_batched_kernels) {
    begin();
    MULTIPLY(3, 35, 37, 67, 0, 0, 0);
    MULTIPLY(5, 65, 33, 37, INSET, INSET, INSET);
    ck_assert_uint_eq(launches_of("XgemmDirectStridedBatched"), 2);
    MULTIPLY(2, 96, 99, 96, 0, 0, 0);
    MULTIPLY(3, 131, 67, 45, 0, 0, 0);
    ck_assert_uint_eq(launches_of("XgemmStridedBatched"), 2);
    MULTIPLY(2, 128, 64, 128, TRANSPOSED | INSET, INSET, TRANSPOSED | INSET);
}
END_TEST

START_TEST(the_vector_kernels) {
    begin();
    MULTIPLY(1, 301, 263, 1, INSET, INSET, INSET);
    MULTIPLY(1, 1, 263, 301, 0, 0, 0);
    ck_assert_uint_eq(launches_of("Xgemv") - launches_of("XgemvFast"), 2);
    MULTIPLY(1, 1024, 256, 1, TRANSPOSED, 0, 0);
    ck_assert_uint_eq(launches_of("XgemvFast"), 1);
    MULTIPLY(1, 4096, 128, 1, 0, 0, 0);
    ck_assert_uint_eq(launches_of("XgemvFastRot"), 1);
}
END_TEST

/* Each operand fits a buffer, but their padded copies together don't. */
START_TEST(products_too_large_to_pad_go_in_parts) {
    begin();
    static Pose small;
    const Pose *card = pose_card(getenv("POSE") ? getenv("POSE") : "unknown");
    small = *card;
    small.buffer_bytes = bytes_of(100000);
    pose_as(&small);
    clv_context *context = clv_open_queue(clv_queue(ctx));
    pose_as(card);
    const Case cases[] = {{1, 901, 67, 65, INSET, 0, INSET},
                          {1, 65, 67, 901, 0, TRANSPOSED, TRANSPOSED | INSET},
                          {1, 67, 901, 65, TRANSPOSED, INSET, 0},
                          {4, 131, 129, 133, 0, 0, 0}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        pose_clear_log();
        multiply_on(context, cases[k]);
        ck_assert_uint_ge(launches_of("Xgemm"), 2);
    }
    clv_close(context);
}
END_TEST

/* After clview's own first products, and with the inner tile that breaks the batched routine. */
START_TEST(the_applications_faulty_parameters_are_replaced_too) {
    begin();
    const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                           "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
    set_parameters("Xgemm", COUNT_OF(names), names,
                   (size_t[]){1, 4, 1, 1, 8, 8, 32, 8, 8, 32, 0, 0, 0, 0, 1, 1});
    MULTIPLY(2, 96, 99, 96, 0, 0, 0);
}
END_TEST

/* Closing a second context empties CLBlast's cache of programs, so that test comes late. */
DEVICE_TESTS(the_direct_kernel, the_tiled_kernel, the_batched_kernels, the_vector_kernels,
             the_applications_faulty_parameters_are_replaced_too,
             products_too_large_to_pad_go_in_parts)
