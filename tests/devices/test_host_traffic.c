/* Flushes, transfers and wrapped memory, as the driver of a GPU sees them. */
#include "base/integer.h"
#include "device/pinned.h"
#include "pose/pose.h"
#include "support/support.h"

#include <clview/opencl.h>
#include <dlpack/dlpack.h>
#include <string.h>
#include <time.h>

static clv_context *open_as(const char *card) {
    pose_as(pose_card(card));
    clv_context *context = clv_open(NULL);
    ck_assert_msg(context, "%s", clv_last_error());
    return context;
}

static void close_cleanly(clv_context *context) {
    clv_close(context);
    pose_as(NULL);
    ck_assert_int_eq(device_live_objects(), 0);
}

/* Until this event is set, the device seems busy. */
static cl_event hold_up(clv_context *context) {
    cl_context owner = NULL;
    clGetCommandQueueInfo(clv_queue(context), CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    cl_event gate = clCreateUserEvent(owner, NULL);
    EXPECT_OK(clv_wait_for_events(context, 1, &gate));
    return gate;
}

static void let_through(cl_event gate) {
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
}

static clv_array *counter(clv_context *context) {
    clv_array *x = clv_from_host(context, CLV_F32, CLV_DIMS(2), (float[]){0, 0});
    EXPECT_OK(clv_sync(context));
    return x;
}

static void count_up(clv_context *context, clv_array *x, int steps) {
    for (int step = 0; step < steps; step++)
        EXPECT_OK(clv_run(context, "x += 1", CLV_ARGS(x)));
}

static void expect_count(clv_array *x, float count) {
    float values[2];
    EXPECT_OK(clv_read(x, CLV_F32, values, sizeof values));
    ck_assert(values[0] == count && values[1] == count);
}

static PoseKind last_kind(void) {
    size_t count = 0;
    const PoseCommand *log = pose_log(&count);
    ck_assert_uint_gt(count, 0);
    return log[count - 1].kind;
}

START_TEST(an_idle_device_gets_each_command_at_once) {
    clv_context *context = open_as("rx6800xt");
    clv_array *x = counter(context);
    for (int step = 0; step < 3; step++) {
        count_up(context, x, 1);
        ck_assert_int_eq(last_kind(), POSE_FLUSH);
        clFinish(clv_queue(context)); /* so that clview does not know */
    }
    close_cleanly(context);
}
END_TEST

START_TEST(a_tuning_can_have_each_command_flushed) {
    pose_as(pose_card("rx6800xt"));
    clv_context *context = clv_open_with(&(clv_options){.tuning = "flush=each"});
    clv_array *x = counter(context);
    cl_event gate = hold_up(context);
    pose_clear_log();
    count_up(context, x, 5);
    size_t flushes = pose_count(POSE_FLUSH, NULL);
    let_through(gate);
    ck_assert_uint_eq(flushes, 5);
    expect_count(x, 5);
    close_cleanly(context);
}
END_TEST

START_TEST(a_busy_device_is_flushed_once_a_batch_and_when_it_runs_dry) {
    enum { STEPS = 400, MOST_POLLS = 60000 };
    clv_context *context = open_as("rx6800xt");
    clv_array *x = counter(context);
    cl_event gate = hold_up(context);
    pose_clear_log();
    count_up(context, x, STEPS);
    size_t launches = pose_count(POSE_LAUNCH, NULL), flushes = pose_count(POSE_FLUSH, NULL);
    PoseKind last = last_kind();
    let_through(gate);
    ck_assert_uint_eq(launches, STEPS);
    ck_assert_uint_eq(flushes, 2); /* after the first launch, and at the end of the first batch */
    ck_assert_int_eq(last, POSE_LAUNCH);
    /* No call of clview's comes before the flush that starts the rest. */
    for (int polls = 0; polls < MOST_POLLS && last_kind() != POSE_FLUSH; polls++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    ck_assert_int_eq(last_kind(), POSE_FLUSH);
    expect_count(x, STEPS);
    close_cleanly(context);
}
END_TEST

START_TEST(an_event_for_other_queues_is_flushed_at_once) {
    clv_context *context = open_as("rx6800xt");
    clv_array *x = counter(context);
    cl_event gate = hold_up(context), done = NULL;
    count_up(context, x, 3);
    PoseKind before = last_kind();
    EXPECT_OK(clv_record_event(context, &done));
    PoseKind after = last_kind();
    let_through(gate);
    ck_assert(before == POSE_LAUNCH && after == POSE_FLUSH);
    close_cleanly(context); /* with a callback that may be yet to come */
    ck_assert_int_eq(clWaitForEvents(1, &done), CL_SUCCESS);
    clReleaseEvent(done);
}
END_TEST

static const PoseCommand *only(PoseKind kind) {
    size_t count = 0;
    const PoseCommand *command = pose_log(&count);
    ck_assert_uint_eq(pose_count(kind, NULL), 1);
    while (command->kind != kind)
        command++;
    return command;
}

enum { LARGE = 2 * PINNED_PIECE_BYTES + 12345, SKIPPED = 77 };

static uint8_t sent[LARGE], received[LARGE];

/* Through a slice, so that the transfers start within the buffer. */
static void send_and_receive(clv_context *context) {
    uint64_t state = 1;
    for (size_t k = 0; k < LARGE; k += 61)
        sent[k] = (uint8_t)test_random(&state, 256);
    sent[LARGE - 1] = 1;
    memset(received, 0, LARGE);
    clv_array *whole = clv_empty(context, CLV_U8, CLV_DIMS(LARGE + SKIPPED));
    clv_array *part = clv_slice(whole, 0, SKIPPED, CLV_NONE, 1);
    EXPECT_OK(clv_write(part, CLV_U8, sent, LARGE));
    EXPECT_OK(clv_read(part, CLV_U8, received, LARGE));
    ck_assert(memcmp(sent, received, LARGE) == 0);
    uint8_t last = 0;
    EXPECT_OK(clv_read(clv_at(whole, 0, -1), CLV_U8, &last, 1));
    ck_assert_uint_eq(last, 1);
}

static void expect_pieces(PoseKind kind, const char *pinned) {
    size_t count = 0, pieces = 0, bytes = 0;
    const PoseCommand *log = pose_log(&count);
    for (size_t k = 0; k < count; k++) {
        if (log[k].kind != kind || log[k].bytes == 1)
            continue;
        ck_assert(!log[k].blocking && log[k].bytes <= PINNED_PIECE_BYTES);
        ck_assert_ptr_eq(log[k].host, pinned + pieces++ % 2 * PINNED_PIECE_BYTES);
        bytes += log[k].bytes;
    }
    ck_assert(pieces == 3 && bytes == LARGE);
}

START_TEST(a_cards_large_transfers_go_through_pinned_memory_in_pieces) {
    clv_context *context = open_as("h100");
    pose_clear_log();
    expect_count(counter(context), 0);
    ck_assert_uint_eq(pose_count(POSE_HOST_BUFFER, NULL), 0);
    send_and_receive(context);
    ck_assert(only(POSE_HOST_BUFFER)->flags & CL_MEM_ALLOC_HOST_PTR);
    const char *pinned = only(POSE_MAP)->host;

    pose_clear_log();
    send_and_receive(context);
    ck_assert_uint_eq(pose_count(POSE_HOST_BUFFER, NULL) + pose_count(POSE_MAP, NULL), 0);
    expect_pieces(POSE_WRITE, pinned);
    expect_pieces(POSE_READ, pinned);
    EXPECT_ERROR(clv_wrap_host(context, CLV_U8, CLV_DIMS(4), sent, NULL), CLV_ERR_UNSUPPORTED,
                 "share");
    close_cleanly(context);
    ck_assert_ptr_eq(only(POSE_UNMAP)->host, pinned);
}
END_TEST

START_TEST(an_integrated_gpu_copies_once) {
    clv_context *context = open_as("skylake");
    pose_clear_log();
    send_and_receive(context);
    ck_assert_uint_eq(pose_count(POSE_HOST_BUFFER, NULL), 0);
    ck_assert_ptr_eq(only(POSE_WRITE)->host, sent);
    close_cleanly(context);
}
END_TEST

static void expect_whole_pages(const PoseCommand *buffer) {
    ck_assert(buffer->flags & CL_MEM_USE_HOST_PTR);
    ck_assert((uintptr_t)buffer->host % 4096 == 0 && buffer->bytes % 64 == 0);
}

START_TEST(an_integrated_gpu_works_in_the_hosts_memory) {
    static float values[4], unused[4];
    clv_context *context = open_as("skylake");
    clv_array *idle = clv_wrap_host(context, CLV_F32, CLV_DIMS(4), unused, NULL);
    EXPECT_OK(clv_sync(context));
    pose_clear_log();
    clv_array *x = clv_wrap_host(context, CLV_F32, CLV_DIMS(2), values + 1, NULL);
    expect_whole_pages(only(POSE_HOST_BUFFER));
    count_up(context, x, 2);
    EXPECT_OK(clv_sync(context));
    ck_assert(only(POSE_MAP)->host == values + 1 && only(POSE_MAP)->bytes == 2 * sizeof(float));
    ck_assert(values[0] == 0 && values[1] == 2 && values[2] == 2 && values[3] == 0);
    ck_assert_uint_eq(pose_count(POSE_READ, NULL) + pose_count(POSE_WRITE, NULL), 0);

    values[1] = 10;
    pose_clear_log();
    count_up(context, x, 1);
    ck_assert(only(POSE_UNMAP)->host == values + 1 && only(POSE_UNMAP) < only(POSE_LAUNCH));
    pose_clear_log();
    clv_release(x);
    ck_assert(only(POSE_MAP) < only(POSE_UNMAP) && values[1] == 11);
    pose_clear_log();
    clv_release(idle);
    ck_assert_ptr_eq(only(POSE_UNMAP)->host, unused);
    close_cleanly(context);
}
END_TEST

START_TEST(an_integrated_gpu_exports_host_tensors) {
    clv_context *context = open_as("skylake");
    clv_array *x = counter(context), *taken = counter(context);
    count_up(context, x, 1);
    pose_clear_log();
    DLManagedTensor *tensor = clv_to_dlpack_host(x);
    ck_assert_msg(tensor, "%s", clv_last_error());
    expect_whole_pages(only(POSE_HOST_BUFFER));
    float *values = tensor->dl_tensor.data;
    ck_assert(only(POSE_MAP)->host == values && values[1] == 1);
    values[1] = 5;
    count_up(context, x, 1);
    EXPECT_OK(clv_export_buffer(taken, &(cl_mem){0}, &(int64_t){0}, NULL));
    EXPECT_ERROR(clv_to_dlpack_host(taken), CLV_ERR_UNSUPPORTED, "export a clv_copy");
    clv_close(context);
    ck_assert(values[0] == 2 && values[1] == 6);
    tensor->deleter(tensor);
    close_cleanly(NULL);
}
END_TEST

HOST_TESTS(a_tuning_can_have_each_command_flushed, an_idle_device_gets_each_command_at_once,
           a_busy_device_is_flushed_once_a_batch_and_when_it_runs_dry,
           an_event_for_other_queues_is_flushed_at_once,
           a_cards_large_transfers_go_through_pinned_memory_in_pieces,
           an_integrated_gpu_copies_once, an_integrated_gpu_works_in_the_hosts_memory,
           an_integrated_gpu_exports_host_tensors)
