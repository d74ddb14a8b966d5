/* A device with the least that OpenCL allows, or less. It reports and enforces these limits. */
#include "interposed/wrap.h"
#include "support/families.h"
#include "support/support.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP_SIZE = 64,
    PARAMETER_BYTES = 1024,
    LOCAL_BYTES = 16 << 10,
    BUFFER_BYTES = 1 << 20,
    MEMORY_BYTES = 4 << 20,
    /* Less than it reports, as when another program has some. */
    FREE_BYTES = 3 << 20,
};

static size_t held_bytes;

/* A kernel that needs many registers may take smaller groups than the device does. */
static size_t kernel_group_size = GROUP_SIZE;

static cl_int answer(const void *value, size_t value_bytes, void *out, size_t *needed) {
    if (out)
        memcpy(out, value, value_bytes);
    if (needed)
        *needed = value_bytes;
    return CL_SUCCESS;
}

#define ANSWER(type, value) answer(&(type){value}, sizeof(type), out, needed)

WRAP(cl_int, clGetDeviceInfo, cl_device_id id, cl_device_info name, size_t bytes, void *out,
     size_t *needed) {
    static const char extensions[] = "cl_khr_global_int32_base_atomics";
    switch (name) {
    case CL_DEVICE_EXTENSIONS:
        return answer(extensions, sizeof extensions, out, needed);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, GROUP_SIZE);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return ANSWER(size_t, PARAMETER_BYTES);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, LOCAL_BYTES);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, BUFFER_BYTES);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, MEMORY_BYTES);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
    default:
        return REAL(clGetDeviceInfo)(id, name, bytes, out, needed);
    }
}

WRAP(cl_int, clGetKernelWorkGroupInfo, cl_kernel kernel, cl_device_id id,
     cl_kernel_work_group_info name, size_t bytes, void *out, size_t *needed) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        return ANSWER(size_t, kernel_group_size);
    return REAL(clGetKernelWorkGroupInfo)(kernel, id, name, bytes, out, needed);
}

/* The compiler underneath has doubles and 64-bit atomics, so their names are taken away. */
WRAP(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count, const char **sources,
     const size_t *lengths, cl_int *code) {
    ck_assert(count == 1 && !lengths);
    const char *parts[] = {"#undef cl_khr_fp64\n#undef cl_khr_int64_base_atomics\n"
                           "#pragma GCC poison double double2 double4 double8 double16\n"
                           "#pragma GCC poison atom_add atom_cmpxchg atom_xchg\n",
                           sources[0]};
    return REAL(clCreateProgramWithSource)(context, 2, parts, NULL, code);
}

WRAP(cl_int, clBuildProgram, cl_program program, cl_uint count, const cl_device_id *ids,
     const char *options, void (*notify)(cl_program, void *), void *data) {
    if (strstr(options, "correctly-rounded"))
        return CL_INVALID_BUILD_OPTIONS;
    return REAL(clBuildProgram)(program, count, ids, options, notify, data);
}

/* All arguments but the last are buffers. */
WRAP(cl_int, clSetKernelArg, cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    if (index * sizeof(cl_mem) + bytes > PARAMETER_BYTES)
        return CL_INVALID_ARG_SIZE;
    return REAL(clSetKernelArg)(kernel, index, bytes, value);
}

WRAP(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint rank,
     const size_t *offset, const size_t *global, const size_t *local, cl_uint count,
     const cl_event *after, cl_event *event) {
    cl_device_id id = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes,
                             NULL);
    if (rank != 1 || !local || *local > kernel_group_size || local_bytes > LOCAL_BYTES)
        return CL_INVALID_WORK_GROUP_SIZE;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, after,
                                        event);
}

WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *code) {
    if (bytes > BUFFER_BYTES || held_bytes + bytes > FREE_BYTES) {
        *code = bytes > BUFFER_BYTES ? CL_INVALID_BUFFER_SIZE : CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    held_bytes += bytes;
    return REAL(clCreateBuffer)(context, flags, bytes, host, code);
}

WRAP(cl_int, clReleaseMemObject, cl_mem buffer) {
    size_t bytes = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    held_bytes -= bytes;
    return REAL(clReleaseMemObject)(buffer);
}

static clv_array *bytes_array(int64_t bytes) {
    return clv_empty(ctx, CLV_U8, CLV_DIMS(bytes));
}

START_TEST(each_family_gives_its_answer) {
    expect_each_family(ctx, clv_from_host);
}
END_TEST

START_TEST(kernels_keep_to_their_own_group_limit) {
    kernel_group_size = 24;
    clv_context *context = clv_open(NULL);
    expect_each_family(context, clv_from_host);
    clv_close(context);
    kernel_group_size = GROUP_SIZE;
}
END_TEST

START_TEST(wide_keys_are_sorted_in_the_local_memory_there_is) {
    clv_array *x = COUNTING(CLV_I64, 1100);
    EXPECT(clv_formula(ctx, "all(sort(x[::-1]) == x)", CLV_ARGS(x)), CLV_BOOL, "()", 1);
}
END_TEST

START_TEST(totals_of_broadcast_terms_fit_there_too) {
    clv_array *x = clv_broadcast_to(COUNTING(CLV_I64, 40, 1), CLV_DIMS(40, 4));
    EXPECT(clv_formula(ctx, "argmax(x, axis=0)", CLV_ARGS(x)), CLV_I64, "(4,)", 39, 39, 39, 39);
}
END_TEST

START_TEST(single_precision_needs_no_double) {
    clv_array *x = ARRAY(CLV_F32, 1, 4, 7);
    EXPECT_NEAR(clv_formula(ctx, "x * sqrt(2) * where(x > 2, 1.0, 0.0)", CLV_ARGS(x)), 1e-6,
                CLV_F32, "(3,)", 0, 5.656854, 9.899495);
    EXPECT_NEAR(clv_formula(ctx, "mean(x) + var(x) + norm(x) + logsumexp(x)", CLV_ARGS(x)), 1e-5,
                CLV_F32, "()", 25.174984);
    EXPECT(clv_linspace(ctx, CLV_F32, 0, 1, 5, true), CLV_F32, "(5,)", 0, 0.25, 0.5, 0.75, 1);
    EXPECT(clv_arange(ctx, CLV_F32, 1, 2, 0.5), CLV_F32, "(2,)", 1, 1.5);
    EXPECT(clv_all(clv_isfinite(clv_random_normal(ctx, CLV_F32, CLV_DIMS(9), 1))), CLV_BOOL, "()",
           1);
    EXPECT(clv_searchsorted(x, clv_num(ctx, 4.5), false), CLV_I64, "()", 2);
    EXPECT(clv_searchsorted(x, clv_num(ctx, 4 + 1e-9), false), CLV_I64, "()", 2);
    EXPECT(clv_searchsorted(x, clv_num(ctx, 4 - 1e-9), true), CLV_I64, "()", 1);
    EXPECT(clv_bincount_weighted(ARRAY(CLV_I32, 1, 0, 1), x, 0), CLV_F32, "(2,)", 4, 8);
    const char *statistics =
        "nanpercentile(x, 25) + quantile(x, 0.75) + cov(x) + histogram(x, 2, (0, 8), True)[0]";
    EXPECT_NEAR(clv_formula(ctx, statistics, CLV_ARGS(x)), 1e-6, CLV_F32, "(2,)", 17.083333,
                17.166667);
    double value = 0;
    EXPECT_OK(clv_item(clv_sum(x), &value));
    ck_assert(value == 12);
    double values[] = {2, 3, 5};
    EXPECT_OK(clv_write(x, CLV_F64, values, sizeof values));
    EXPECT_OK(clv_read(clv_add(x, x), CLV_F64, values, sizeof values));
    ck_assert(values[0] == 4 && values[2] == 10);
}
END_TEST

START_TEST(double_precision_is_refused) {
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    EXPECT_ERROR(clv_copy(clv_sqrt(clv_astype(x, CLV_F64))), CLV_ERR_UNSUPPORTED, "64");
    clv_array *square = clv_broadcast_to(clv_astype(clv_at(x, 0, 0), CLV_F64), CLV_DIMS(40, 40));
    EXPECT_ERROR(clv_copy(clv_matmul(square, square)), CLV_ERR_UNSUPPORTED, "64");
    EXPECT(clv_add(x, x), CLV_F32, "(2,)", 2, 4);
}
END_TEST

START_TEST(wide_integers_accumulate_without_wide_atomics) {
    clv_array *sums = ARRAY(CLV_I64, 0, 0, 0);
    EXPECT_OK(clv_accumulate(clv_take(sums, 0, ARRAY(CLV_I32, 2, 0, 2, 2)),
                             ARRAY(CLV_I64, 4e9, 1, 4e9, -3)));
    EXPECT(sums, CLV_I64, "(3,)", 1, 0, 8e9 - 3);
}
END_TEST

START_TEST(many_operands_fit_the_arguments) {
    clv_array *sum = clv_num(ctx, 0);
    for (int k = 0; k < 200; k++)
        sum = clv_add(sum, ARRAY(CLV_F32, k, 1));
    EXPECT(sum, CLV_F32, "(2,)", 19900, 200);
}
END_TEST

START_TEST(a_full_device_first_empties_the_pool) {
    EXPECT_OK(clv_set_pool_limit(ctx, MEMORY_BYTES));
    for (int k = 0; k < 40; k++) {
        clv_array *a = bytes_array(BUFFER_BYTES - k % 8 * 64 * 1024);
        ck_assert_msg(a, "%s", clv_last_error());
        clv_release(a);
    }
    for (int k = 0; k < FREE_BYTES / BUFFER_BYTES; k++)
        ck_assert_ptr_nonnull(bytes_array(BUFFER_BYTES));
    EXPECT_ERROR(bytes_array(BUFFER_BYTES), CLV_ERR_MEMORY, "out of memory");
}
END_TEST

START_TEST(an_array_past_the_largest_buffer_is_refused) {
    EXPECT_ERROR(bytes_array(BUFFER_BYTES + 1), CLV_ERR_MEMORY, "largest buffer");
}
END_TEST

DEVICE_TESTS(each_family_gives_its_answer, kernels_keep_to_their_own_group_limit,
             wide_keys_are_sorted_in_the_local_memory_there_is,
             totals_of_broadcast_terms_fit_there_too, single_precision_needs_no_double,
             double_precision_is_refused, wide_integers_accumulate_without_wide_atomics,
             many_operands_fit_the_arguments, a_full_device_first_empties_the_pool,
             an_array_past_the_largest_buffer_is_refused)
