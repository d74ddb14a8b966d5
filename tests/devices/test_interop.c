/* Queues, buffers, events, host memory and tensors that belong to the application. */
#include "api/dlpack_versioned.h"
#include "device/device.h"
#include "support/support.h"

#include <clview/opencl.h>
#include <string.h>

typedef struct Point {
    float x;
    int16_t tag;
} Point;

static const clv_member point_members[] = {CLV_MEMBER(Point, x, CLV_F32),
                                           CLV_MEMBER(Point, tag, CLV_I16)};
static const clv_struct point_type = CLV_STRUCT(Point, point_members);

#define STRIDES(...) ((const int64_t[]){__VA_ARGS__})

static cl_context opencl_context(void) {
    cl_context context = NULL;
    clGetCommandQueueInfo(clv_queue(ctx), CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

static cl_device_id opencl_device(void) {
    cl_device_id id = NULL;
    clGetCommandQueueInfo(clv_queue(ctx), CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    return id;
}

static void release_test_buffer(void *holder) {
    clReleaseMemObject(*(cl_mem *)((Object *)holder + 1));
}

/* Released at the end of the test. */
static cl_mem temporary(cl_mem buffer) {
    ck_assert_ptr_nonnull(buffer);
    Object *holder = object_new(sizeof *holder + sizeof(cl_mem), release_test_buffer);
    return *(cl_mem *)(holder + 1) = buffer;
}

/* Floats 0, 1, 2 ... */
static cl_mem counting_buffer(size_t count, cl_mem_flags flags) {
    float *values = pool_array(count, sizeof *values);
    for (size_t k = 0; k < count; k++)
        values[k] = (float)k;
    return temporary(clCreateBuffer(opencl_context(), flags | CL_MEM_COPY_HOST_PTR,
                                    count * sizeof *values, values, NULL));
}

static float float_at(cl_mem buffer, size_t index) {
    float value = -1;
    clEnqueueReadBuffer(clv_queue(ctx), buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                        0, NULL, NULL);
    return value;
}

static clv_array *floats(cl_mem buffer, int64_t count, int64_t offset) {
    return clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(count), offset, NULL);
}

static bool shares_memory(void) {
    clv_device_info info;
    EXPECT_OK(clv_context_describe(ctx, &info));
    if (!info.shares_memory)
        EXPECT_ERROR(clv_wrap_host(ctx, CLV_U8, 0, NULL, &info, NULL), CLV_ERR_UNSUPPORTED,
                     "share");
    return info.shares_memory;
}

START_TEST(a_context_retains_the_applications_queue) {
    cl_command_queue queue = clCreateCommandQueue(opencl_context(), opencl_device(), 0, NULL);
    clv_context *guest = clv_open_queue(queue);
    ck_assert_ptr_eq(clv_queue(guest), queue);
    clReleaseCommandQueue(queue);
    double value = 0;
    cl_mem buffer = counting_buffer(4, 0);
    EXPECT_OK(clv_item(clv_wrap_buffer(guest, buffer, CLV_F32, 0, NULL, 12, NULL), &value));
    ck_assert(value == 3);
    clv_close(guest);

    queue = clCreateCommandQueue(opencl_context(), opencl_device(),
                                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (queue) {
        EXPECT_ERROR(clv_open_queue(queue), CLV_ERR_ARGUMENT, "in-order");
        clReleaseCommandQueue(queue);
    }
    EXPECT_ERROR(clv_open_queue(NULL), CLV_ERR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(strides_describe_a_column_major_matrix) {
    cl_mem buffer = counting_buffer(11, 0);
    clv_array *a = clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(2, 3), 4, STRIDES(4, 16));
    EXPECT(a, CLV_F32, "(2, 3)", 1, 5, 9, 2, 6, 10);
    EXPECT(clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(3), 40, STRIDES(-20)), CLV_F32, "(3,)",
           10, 5, 0);
    EXPECT_OK(clv_assign(a, clv_add(a, a)));
    ck_assert(float_at(buffer, 10) == 20 && float_at(buffer, 3) == 3);
}
END_TEST

START_TEST(wraps_must_fit_the_buffer) {
    cl_mem buffer = counting_buffer(8, 0);
    EXPECT_ERROR(floats(buffer, 9, 0), CLV_ERR_ARGUMENT, "buffer of 32 bytes");
    EXPECT_ERROR(floats(buffer, 8, 1), CLV_ERR_ARGUMENT, "bytes 1 to 33");
    EXPECT_ERROR(floats(buffer, 1, -4), CLV_ERR_ARGUMENT, "offset");
    EXPECT_ERROR(floats(buffer, 1, INT64_MAX), CLV_ERR_ARGUMENT, "offset");
    EXPECT_ERROR(floats(NULL, 1, 0), CLV_ERR_ARGUMENT, "NULL");
    EXPECT_ERROR(clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(2), 0, STRIDES(-4)),
                 CLV_ERR_ARGUMENT, "bytes -4 to 4");
    EXPECT_ERROR(clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(5), 0, STRIDES(INT64_C(1) << 62)),
                 CLV_ERR_LIMIT, "overflow");
    EXPECT_EMPTY(floats(buffer, 0, 32), CLV_F32, "(0,)");
    EXPECT_EMPTY(floats(NULL, 0, 0), CLV_F32, "(0,)");

    clv_context *other = clv_open(NULL);
    EXPECT_ERROR(clv_wrap_buffer(other, buffer, CLV_F32, 0, NULL, 0, NULL), CLV_ERR_ARGUMENT,
                 "another OpenCL context");
    clv_close(other);
}
END_TEST

START_TEST(a_buffers_flags_apply) {
    clv_array *constant = floats(counting_buffer(3, CL_MEM_READ_ONLY), 3, 0);
    EXPECT(constant, CLV_F32, "(3,)", 0, 1, 2);
    EXPECT_ERROR(clv_assign(constant, clv_num(ctx, 1)), CLV_ERR_READ_ONLY, "");
    EXPECT_ERROR(clv_write(constant, CLV_F32, (float[]){1, 2, 3}, 12), CLV_ERR_READ_ONLY, "");
    EXPECT_ERROR(floats(counting_buffer(3, CL_MEM_WRITE_ONLY), 3, 0), CLV_ERR_ARGUMENT,
                 "CL_MEM_READ_WRITE");
    clv_array *hidden = floats(counting_buffer(3, CL_MEM_HOST_NO_ACCESS), 2, 4);
    EXPECT(hidden, CLV_F32, "(2,)", 1, 2);
    EXPECT_OK(clv_write(hidden, CLV_F32, (float[]){7, 8}, 8));
    EXPECT(hidden, CLV_F32, "(2,)", 7, 8);
}
END_TEST

START_TEST(wraps_and_sub_buffers_alias) {
    enum { SHIFT = 1024, COUNT = 3000 };
    cl_mem buffer = counting_buffer(SHIFT + COUNT, 0);
    cl_buffer_region region = {SHIFT * sizeof(float), COUNT * sizeof(float)};
    cl_mem tail =
        temporary(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
    EXPECT_ERROR(floats(tail, COUNT + 1, 0), CLV_ERR_ARGUMENT, "12000 bytes");
    clv_array *later = floats(tail, COUNT, 0), *earlier = floats(buffer, COUNT, 0);
    clv_array *doubled = clv_add(earlier, earlier);
    EXPECT_OK(clv_assign(later, earlier));
    ck_assert(float_at(buffer, SHIFT + COUNT - 1) == COUNT - 1);
    EXPECT_ERROR(clv_copy(doubled), CLV_ERR_STALE, "clv_copy");
}
END_TEST

START_TEST(structs_are_wrapped_with_their_layout) {
    Point points[] = {{1, 10}, {2, 20}, {3, 30}};
    cl_mem buffer = temporary(
        clCreateBuffer(opencl_context(), CL_MEM_COPY_HOST_PTR, sizeof points, points, NULL));
    clv_array *p = clv_wrap_buffer_structs(ctx, buffer, &point_type, CLV_DIMS(2), 0, STRIDES(16));
    EXPECT_OK(clv_run(ctx, "p.x += p.tag", CLV_ARGS(p)));
    ck_assert(float_at(buffer, 0) == 11 && float_at(buffer, 2) == 2 && float_at(buffer, 4) == 33);
    EXPECT_ERROR(clv_wrap_buffer_structs(ctx, buffer, &point_type, CLV_DIMS(3), 1, NULL),
                 CLV_ERR_ARGUMENT, "24 bytes");
}
END_TEST

START_TEST(an_exported_buffer_is_the_array) {
    clv_array *a = COUNTING(CLV_F32, 3, 4);
    cl_mem buffer = NULL;
    int64_t offset = 0, strides[2];
    clv_array *part = clv_formula(ctx, "a.T[1:, ::-1]", CLV_ARGS(a));
    EXPECT_OK(clv_export_buffer(part, &buffer, &offset, strides));
    ck_assert(offset == 36 && strides[0] == 4 && strides[1] == -16);
    EXPECT_ERROR(clv_export_buffer(part, &buffer, &offset, NULL), CLV_ERR_ARGUMENT, "not dense");
    clv_array *doubled = clv_add(a, a);
    EXPECT_OK(clv_write(floats(buffer, 1, 4), CLV_F32, &(float){50}, 4));
    EXPECT(clv_at(a, 0, 0), CLV_F32, "(4,)", 0, 50, 2, 3);
    EXPECT_ERROR(clv_copy(doubled), CLV_ERR_STALE, "");

    EXPECT_ERROR(clv_export_buffer(doubled, &buffer, &offset, strides), CLV_ERR_TYPE, "expression");
    EXPECT_ERROR(clv_export_buffer(clv_roll(a, 0, 1), &buffer, &offset, strides), CLV_ERR_TYPE,
                 "clv_copy");
    EXPECT_ERROR(clv_export_buffer(clv_columns(CLV_ARGS(a)), &buffer, &offset, strides),
                 CLV_ERR_TYPE, "each field");
}
END_TEST

START_TEST(an_exported_buffer_is_never_pooled) {
    clv_array *a = ARRAY(CLV_F32, 1, 2);
    cl_mem buffer = NULL;
    int64_t offset = 0;
    EXPECT_OK(clv_export_buffer(a, &buffer, &offset, NULL));
    clRetainMemObject(temporary(buffer));
    clv_release(a);
    for (int k = 0; k < 50; k++)
        ck_assert_ptr_nonnull(ARRAY(CLV_F32, 8, 9));
    ck_assert(float_at(buffer, 1) == 2);
}
END_TEST

START_TEST(foreign_indices_are_captured_each_time) {
    clv_array *x = ARRAY(CLV_F32, 10, 20, 30), *indices = ARRAY(CLV_I32, 0, 1);
    clv_array *first = clv_take(x, 0, indices);
    cl_mem buffer = NULL;
    int64_t offset = 0;
    EXPECT_OK(clv_export_buffer(indices, &buffer, &offset, NULL));
    clEnqueueWriteBuffer(clv_queue(ctx), buffer, CL_TRUE, 0, 8, (int32_t[]){2, 0}, 0, NULL, NULL);
    EXPECT(clv_take(x, 0, indices), CLV_F32, "(2,)", 30, 10);
    EXPECT(first, CLV_F32, "(2,)", 10, 20);
}
END_TEST

static cl_int status_of(cl_event event) {
    cl_int status = 0;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

START_TEST(events_order_work_without_blocking) {
    clv_array *a = ARRAY(CLV_F32, 1, 2);
    cl_event gate = clCreateUserEvent(opencl_context(), NULL), done = NULL;
    EXPECT_OK(clv_wait_for_events(ctx, 1, &gate));
    EXPECT_OK(clv_write(a, CLV_F32, (float[]){3, 4}, 8));
    EXPECT_OK(clv_assign(a, clv_add(a, a)));
    EXPECT_OK(clv_record_event(ctx, &done));
    cl_int held = status_of(done);
    clSetUserEventStatus(gate, CL_COMPLETE);
    ck_assert_int_gt(held, CL_COMPLETE);
    ck_assert_int_eq(clWaitForEvents(1, &done), CL_SUCCESS);
    EXPECT(a, CLV_F32, "(2,)", 6, 8);
    clReleaseEvent(gate);
    clReleaseEvent(done);
    EXPECT_ERROR(clv_wait_for_events(ctx, 1, NULL), CLV_ERR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(sync_reports_work_that_failed_later) {
    cl_command_queue queue = clCreateCommandQueue(opencl_context(), opencl_device(), 0, NULL);
    clv_context *guest = clv_open_queue(queue);
    cl_event gate = clCreateUserEvent(opencl_context(), NULL);
    EXPECT_OK(clv_wait_for_events(guest, 1, &gate));
    clSetUserEventStatus(gate, -1);
    EXPECT_ERROR(clv_sync(guest), CLV_ERR_DEVICE, "work in the queue");
    clv_close(guest);
    clReleaseEvent(gate);
    clReleaseCommandQueue(queue);
}
END_TEST

START_TEST(host_memory_is_used_in_place) {
    if (!shares_memory())
        return;
    static float values[100];
    static Point points[] = {{1, 10}, {2, 20}};
    for (int k = 0; k < 100; k++)
        values[k] = (float)k;
    int64_t traffic = clv_counter(ctx, "bytes_to_device") + clv_counter(ctx, "bytes_to_host");
    clv_array *a = clv_wrap_host(ctx, CLV_F32, CLV_DIMS(97), values + 1, NULL);
    clv_array *backwards = clv_wrap_host(ctx, CLV_F32, CLV_DIMS(97), values + 97, STRIDES(-4));
    clv_array *p = clv_wrap_host_structs(ctx, &point_type, CLV_DIMS(2), points, NULL);
    EXPECT_OK(clv_run(ctx, "a[...] = backwards; p.x += p.tag", CLV_ARGS(a, backwards, p)));
    EXPECT_OK(clv_sync(ctx));
    for (int k = 0; k < 100; k++)
        ck_assert(values[k] == (float)(k >= 1 && k <= 97 ? 98 - k : k));
    ck_assert(points[1].x == 22);
    ck_assert_int_eq(clv_counter(ctx, "bytes_to_device") + clv_counter(ctx, "bytes_to_host"),
                     traffic);
    values[1] = -5;
    EXPECT(clv_at(a, 0, 0), CLV_F32, "()", -5);
    EXPECT_ERROR(clv_wrap_host(ctx, CLV_F32, CLV_DIMS(2), values, NULL), CLV_ERR_ARGUMENT,
                 "overlaps");
}
END_TEST

static int deletions;

static void count_deletion(DLManagedTensor *tensor) {
    (void)tensor;
    deletions++;
}

static DLManagedTensor tensor_of(void *data, DLDeviceType device, int64_t *shape) {
    deletions = 0;
    return (DLManagedTensor){{data, {device, 0}, 2, {kDLFloat, 32, 1}, shape, NULL, 0},
                             .deleter = count_deletion};
}

START_TEST(an_imported_tensor_lasts_as_long_as_its_views) {
    DLManagedTensor tensor = tensor_of(counting_buffer(8, 0), kDLOpenCL, (int64_t[]){2, 2});
    tensor.dl_tensor.strides = (int64_t[]){1, 4};
    tensor.dl_tensor.byte_offset = 8;
    clv_array *a = clv_from_dlpack(ctx, &tensor), *row = clv_at(a, 0, 1);
    clv_release(a);
    EXPECT(row, CLV_F32, "(2,)", 3, 7);
    ck_assert_int_eq(deletions, 0);
    clv_release(row);
    ck_assert_int_eq(deletions, 1);
}
END_TEST

START_TEST(tensors_on_one_buffer_last_as_long_as_any_of_them) {
    DLManagedTensor first = tensor_of(counting_buffer(8, 0), kDLOpenCL, (int64_t[]){2, 2});
    DLManagedTensor second = first;
    second.dl_tensor.byte_offset = 16;
    clv_array *a = clv_from_dlpack(ctx, &first), *b = clv_from_dlpack(ctx, &second);
    clv_release(a);
    EXPECT(b, CLV_F32, "(2, 2)", 4, 5, 6, 7);
    ck_assert_int_eq(deletions, 0);
    clv_release(b);
    ck_assert_int_eq(deletions, 2);
}
END_TEST

START_TEST(a_refused_tensor_stays_the_callers) {
    DLManagedTensor tensor = tensor_of(counting_buffer(3, 0), kDLOpenCL, (int64_t[]){2, 2});
    EXPECT_ERROR(clv_from_dlpack(ctx, &tensor), CLV_ERR_ARGUMENT, "12 bytes");
    tensor.dl_tensor.device.device_type = kDLCUDA;
    EXPECT_ERROR(clv_from_dlpack(ctx, &tensor), CLV_ERR_UNSUPPORTED, "device type 2");
    tensor.dl_tensor.dtype.code = kDLBfloat;
    EXPECT_ERROR(clv_from_dlpack(ctx, &tensor), CLV_ERR_TYPE, "code 4");
    EXPECT_ERROR(clv_from_dlpack(ctx, NULL), CLV_ERR_ARGUMENT, "NULL");
    ck_assert_int_eq(deletions, 0);
}
END_TEST

START_TEST(what_is_not_a_buffer_is_refused) {
    struct {
        cl_mem buffer;
        void *host;
    } descriptor = {counting_buffer(4, 0), NULL};
    float numbers[4] = {0};
    void *others[] = {&descriptor, numbers, (void *)64}; /* NOLINT(performance-no-int-to-ptr) */
    for (size_t k = 0; k < sizeof others / sizeof *others; k++) {
        DLManagedTensor tensor = tensor_of(others[k], kDLOpenCL, (int64_t[]){2, 2});
        EXPECT_ERROR(clv_from_dlpack(ctx, &tensor), CLV_ERR_ARGUMENT, "not a cl_mem");
        EXPECT_ERROR(clv_wrap_buffer(ctx, others[k], CLV_F32, CLV_DIMS(4), 0, NULL),
                     CLV_ERR_ARGUMENT, "not a cl_mem");
        ck_assert_int_eq(deletions, 0);
    }
}
END_TEST

static void count_versioned_deletion(struct DLManagedTensorVersioned *tensor) {
    (void)tensor;
    deletions++;
}

START_TEST(versioned_tensors_keep_their_flag) {
    struct DLManagedTensorVersioned tensor = {
        {2, 0},
        NULL,
        count_versioned_deletion,
        DLPACK_READ_ONLY,
        tensor_of(counting_buffer(4, 0), kDLOpenCL, (int64_t[]){2, 2}).dl_tensor};
    EXPECT_ERROR(clv_from_dlpack_versioned(ctx, &tensor), CLV_ERR_UNSUPPORTED, "version 2.0");
    EXPECT_ERROR(clv_from_dlpack_versioned(ctx, NULL), CLV_ERR_ARGUMENT, "NULL");
    tensor.version.major = 1;
    tensor.version.minor = 7;
    clv_array *a = clv_from_dlpack_versioned(ctx, &tensor);
    EXPECT(a, CLV_F32, "(2, 2)", 0, 1, 2, 3);
    EXPECT_ERROR(clv_assign(a, clv_num(ctx, 1)), CLV_ERR_READ_ONLY, "read-only");
    EXPECT_ERROR(clv_to_dlpack(a), CLV_ERR_READ_ONLY, "versioned");
    struct DLManagedTensorVersioned *again = clv_to_dlpack_versioned(a);
    ck_assert(again && again->version.major == 1 && again->flags == DLPACK_READ_ONLY);
    ck_assert_ptr_eq(again->dl_tensor.data, tensor.dl_tensor.data);
    clv_release(a);
    ck_assert_int_eq(deletions, 0);
    again->deleter(again);
    ck_assert_int_eq(deletions, 1);
}
END_TEST

START_TEST(a_writable_versioned_tensor_is_the_array) {
    clv_array *a = ARRAY(CLV_F32, 1, 2);
    struct DLManagedTensorVersioned *tensor =
        shares_memory() ? clv_to_dlpack_host_versioned(a) : clv_to_dlpack_versioned(a);
    ck_assert(tensor && tensor->flags == 0 && tensor->dl_tensor.shape[0] == 2);
    tensor->flags = DLPACK_READ_ONLY;
    EXPECT_ERROR(clv_from_dlpack_versioned(ctx, tensor), CLV_ERR_READ_ONLY, "a writable array");
    tensor->flags = 0;
    EXPECT_OK(clv_write(clv_from_dlpack_versioned(ctx, tensor), CLV_F32, (float[]){3, 4}, 8));
    EXPECT(a, CLV_F32, "(2,)", 3, 4);
}
END_TEST

START_TEST(every_type_makes_the_round_trip) {
    for (clv_dtype dtype = CLV_BOOL; dtype < CLV_RECORD; dtype++) {
        clv_array *a = clv_transpose(clv_empty(ctx, dtype, CLV_DIMS(2, 3)));
        DLManagedTensor *tensor = clv_to_dlpack(a);
        ck_assert_msg(tensor, "%s", clv_last_error());
        const DLTensor *t = &tensor->dl_tensor;
        ck_assert(t->device.device_type == kDLOpenCL && t->dtype.bits == 8 * clv_dtype_size(dtype));
        ck_assert(t->shape[0] == 3 && t->strides[0] == 1 && t->strides[1] == 3);
        ck_assert_int_eq(clv_dtype_of(clv_from_dlpack(ctx, tensor)), dtype);
    }
    clv_array *points = clv_structs_from_host(ctx, &point_type, 0, NULL, &(Point){0});
    EXPECT_ERROR(clv_to_dlpack(points), CLV_ERR_TYPE, "each field");
    cl_mem buffer = counting_buffer(4, 0);
    EXPECT_ERROR(clv_to_dlpack(clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(2), 0, STRIDES(6))),
                 CLV_ERR_TYPE, "stride of 6 bytes");
}
END_TEST

START_TEST(host_tensors_outlive_their_context) {
    if (!shares_memory())
        return;
    float values[] = {1, 2, 3, 4};
    DLManagedTensor lent = tensor_of(values, kDLCPU, (int64_t[]){2, 2});
    int64_t objects = device_live_objects();
    clv_context *other = clv_open(NULL);
    clv_array *a = clv_from_dlpack(other, &lent);
    DLManagedTensor *same = clv_to_dlpack_host(clv_at(a, 0, 1));
    DLManagedTensor *doubled = clv_to_dlpack_host(clv_copy(clv_add(a, a)));
    clv_close(other);
    ck_assert_msg(same && doubled, "%s", clv_last_error());
    ck_assert_ptr_eq(same->dl_tensor.data, values + 2);
    ck_assert(((float *)doubled->dl_tensor.data)[3] == 8);
    ck_assert_int_eq(deletions, 0);
    same->deleter(same);
    doubled->deleter(doubled);
    ck_assert_int_eq(deletions, 1);
    ck_assert_int_eq(device_live_objects(), objects);
}
END_TEST

DEVICE_TESTS(a_context_retains_the_applications_queue, strides_describe_a_column_major_matrix,
             wraps_must_fit_the_buffer, a_buffers_flags_apply, wraps_and_sub_buffers_alias,
             structs_are_wrapped_with_their_layout, an_exported_buffer_is_the_array,
             an_exported_buffer_is_never_pooled, foreign_indices_are_captured_each_time,
             events_order_work_without_blocking, sync_reports_work_that_failed_later,
             host_memory_is_used_in_place, an_imported_tensor_lasts_as_long_as_its_views,
             tensors_on_one_buffer_last_as_long_as_any_of_them, a_refused_tensor_stays_the_callers,
             what_is_not_a_buffer_is_refused, versioned_tensors_keep_their_flag,
             a_writable_versioned_tensor_is_the_array, every_type_makes_the_round_trip,
             host_tensors_outlive_their_context)
