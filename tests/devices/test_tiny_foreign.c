/* Each family of kernel on the application's buffers. Unlike the library's own, they have no
 * padding, and their elements may lie at any byte. Oclgrind reports an access that forgets either.
 */
#include "support/families.h"
#include "support/support.h"

#include <clview/opencl.h>

static size_t offset;

static clv_array *wrap_tightly(clv_context *context, clv_dtype dtype, int rank, const int64_t *dims,
                               const void *data) {
    cl_command_queue queue = clv_queue(context);
    cl_context owner = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    size_t bytes = (size_t)dims[0] * (size_t)clv_dtype_size(dtype);
    cl_mem buffer = clCreateBuffer(owner, CL_MEM_READ_WRITE, offset + bytes, NULL, NULL);
    ck_assert_int_eq(
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, bytes, data, 0, NULL, NULL),
        CL_SUCCESS);
    clv_array *a = clv_wrap_buffer(context, buffer, dtype, rank, dims, (int64_t)offset, NULL);
    clReleaseMemObject(buffer);
    return a;
}

START_TEST(kernels_stop_at_the_end_of_a_buffer) {
    offset = 0;
    expect_each_family(ctx, wrap_tightly);
    test_plan_as_large();
    expect_each_family(ctx, wrap_tightly);
}
END_TEST

START_TEST(elements_may_be_misaligned) {
    offset = 3;
    expect_each_family(ctx, wrap_tightly);
}
END_TEST

DEVICE_TESTS(kernels_stop_at_the_end_of_a_buffer, elements_may_be_misaligned)
