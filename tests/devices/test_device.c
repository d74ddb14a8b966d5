/* Choosing devices, the pool, the program cache and the queue. */
#include "api/context.h"
#include "device/state.h"
#include "support/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char add_source[] = "typedef struct { int amount; } Parameters;\n"
                                 "kernel void run(global int *a, Parameters p) {\n"
                                 "    a[get_global_id(0)] += p.amount;\n"
                                 "}\n";

static clv_status add(Storage *buffer, int32_t amount, int64_t groups, int group_size) {
    Program *program = device_find_program(ctx->device, "add", 3);
    if (!program)
        program = device_build_program(ctx->device, "add", 3, add_source);
    return device_launch(ctx->device, program,
                         &(Launch){&buffer, 1, &amount, sizeof amount, groups, group_size});
}

static Storage *holding(int32_t value, int64_t bytes) {
    Storage *buffer = device_allocate(ctx->device, bytes);
    ck_assert_ptr_nonnull(buffer);
    EXPECT_OK(device_write(ctx->device, buffer, 0, &value, sizeof value));
    return buffer;
}

static int32_t first_of(Storage *buffer) {
    int32_t value = 0;
    EXPECT_OK(device_read(ctx->device, buffer, 0, &value, sizeof value));
    return value;
}

/* Opens the default device with one variable changed. */
static clv_context *open_with(const char *name, const char *value) {
    char saved[256];
    snprintf(saved, sizeof saved, "%s", getenv(name) ? getenv(name) : "");
    setenv(name, value, 1);
    clv_context *context = clv_open(NULL);
    setenv(name, saved, 1);
    return context;
}

static void expect_opens(clv_context *context, const char *name) {
    ck_assert_msg(context, "%s", clv_last_error());
    ck_assert_str_eq(clv_device_name(context), name);
    clv_close(context);
}

START_TEST(devices_are_chosen_by_index_name_or_type) {
    clv_device_info info;
    ck_assert_int_ge(clv_device_count(), 1);
    EXPECT_OK(clv_device_describe(0, &info));
    ck_assert(info.buffer_bytes > 0 && info.buffer_bytes <= info.memory_bytes);
    expect_opens(clv_open("0"), info.name);
    expect_opens(open_with("CLVIEW_DEVICE", "0"), info.name);
    char part[sizeof info.name] = "";
    for (size_t k = 1; info.name[k]; k++)
        part[k - 1] = (char)toupper(info.name[k]);
    expect_opens(clv_open(part), info.name);

    EXPECT_OK(clv_context_describe(ctx, &info));
    clv_context *same_type = clv_open(info.type);
    clv_device_info chosen;
    EXPECT_OK(clv_context_describe(same_type, &chosen));
    clv_close(same_type);
    ck_assert_str_eq(chosen.type, info.type);
}
END_TEST

START_TEST(bad_choices_list_the_devices) {
    clv_device_info info;
    EXPECT_ERROR(clv_open("abacus"), CLV_ERR_NO_DEVICE, clv_device_name(ctx));
    EXPECT_ERROR(clv_open("99"), CLV_ERR_NO_DEVICE, "\"99\"");
    EXPECT_ERROR(open_with("CLVIEW_DEVICE", "abacus"), CLV_ERR_NO_DEVICE, "CLVIEW_DEVICE");
    EXPECT_ERROR(clv_device_describe(-1, &info), CLV_ERR_NO_DEVICE, "no device -1");
    EXPECT_ERROR(clv_device_describe(0, NULL), CLV_ERR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(variables_force_the_schedule_and_index_width) {
    for (Schedule schedule = SCHEDULE_CPU; schedule <= SCHEDULE_GPU; schedule++) {
        clv_context *forced =
            open_with("CLVIEW_SCHEDULE", schedule == SCHEDULE_CPU ? "cpu" : "gpu");
        ck_assert_int_eq(device_capabilities(forced->device)->schedule, schedule);
        clv_close(forced);
    }
    clv_context *wide = open_with("CLVIEW_INDEX_BITS", "64");
    ck_assert(device_capabilities(wide->device)->wide_indices);
    clv_close(wide);
    EXPECT_ERROR(open_with("CLVIEW_SCHEDULE", "fast"), CLV_ERR_ARGUMENT, "cpu or gpu");
    EXPECT_ERROR(open_with("CLVIEW_INDEX_BITS", "16"), CLV_ERR_ARGUMENT, "64 or 32");
}
END_TEST

START_TEST(the_pool_reuses_buffers_within_its_limit) {
    Device *device = ctx->device;
    EXPECT_OK(clv_set_pool_limit(ctx, 0));
    int64_t objects = device_live_objects();
    EXPECT_OK(clv_set_pool_limit(ctx, 1 << 20));
    PoolMark mark = pool_mark();
    void *first = device_allocate(device, 1000)->buffer;
    pool_drain(mark);
    ck_assert_ptr_eq(device_allocate(device, 990)->buffer, first);
    ck_assert_int_eq(clv_counter(ctx, "device_bytes"), 990);
    for (int64_t bytes = 1; bytes < 8 << 20; bytes += bytes / 9 + 1) {
        size_t size = 0;
        clGetMemObjectInfo(device_allocate(device, bytes)->buffer, CL_MEM_SIZE, sizeof size, &size,
                           NULL);
        ck_assert(size % 64 == 0 && (int64_t)size >= bytes && (int64_t)size < bytes * 9 / 8 + 64);
        pool_drain(mark);
        ck_assert_int_le(device_pooled_bytes(device), 1 << 20);
    }
    ck_assert_int_gt(device_pooled_bytes(device), 0);
    EXPECT_OK(clv_set_pool_limit(ctx, 0));
    ck_assert_int_eq(device_live_objects(), objects);
    EXPECT_ERROR(clv_set_pool_limit(ctx, -1), CLV_ERR_ARGUMENT, "negative");
    EXPECT_ERROR(device_allocate(device, INT64_MAX), CLV_ERR_MEMORY, "largest buffer");
}
END_TEST

/* With no pool, a new buffer often gets the handle of the last. */
START_TEST(launches_follow_their_buffers) {
    EXPECT_OK(clv_set_pool_limit(ctx, 0));
    for (int32_t k = 0; k < 40; k++) {
        PoolMark mark = pool_mark();
        Storage *buffer = holding(k, k % 4 ? 64 : 3 << 20);
        EXPECT_OK(add(buffer, 1, 1, 1));
        EXPECT_OK(add(buffer, k, 1, 1));
        ck_assert_int_eq(first_of(buffer), 2 * k + 1);
        EXPECT_OK(add(buffer, 1, 1, 1)); /* still pending when the buffer goes */
        pool_drain(mark);
    }
}
END_TEST

START_TEST(launches_keep_to_the_limits) {
    Storage *buffer = holding(5, 64);
    int64_t launches = clv_counter(ctx, "launches");
    EXPECT_OK(add(buffer, 1, 0, 1));
    EXPECT_ERROR(add(buffer, 1, 1 << 24, 256), CLV_ERR_LIMIT, "too many items");
    Launch wide = {.parameters = "", .parameter_bytes = 1 << 20, .groups = 1, .group_size = 1};
    EXPECT_ERROR(device_launch(ctx->device, device_find_program(ctx->device, "add", 3), &wide),
                 CLV_ERR_LIMIT, "bytes of arguments");
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    ck_assert_int_eq(first_of(buffer), 5);
}
END_TEST

START_TEST(a_long_loop_keeps_the_queue_short) {
    Storage *buffer = holding(0, 64);
    EXPECT_OK(add(buffer, 0, 1, 1));
    EXPECT_OK(clv_sync(ctx));
    int64_t objects = device_live_objects();
    for (int32_t step = 0; step < 5000; step++) {
        int32_t reused = step;
        EXPECT_OK(device_write(ctx->device, buffer, 4, &reused, sizeof reused));
        reused = -1;
        EXPECT_OK(add(buffer, 1, 2, 1));
    }
    const Queue *queue = &ctx->device->queue;
    int commands = queue->current.commands + queue->previous.commands;
    ck_assert_int_le(commands, 512);
    ck_assert_int_le(device_live_objects(), objects + commands + 1); /* each has an event */
    int32_t values[2];
    EXPECT_OK(device_read(ctx->device, buffer, 0, values, sizeof values));
    ck_assert(values[0] == 5000 && values[1] == 5000);
    ck_assert_int_eq(device_live_objects(), objects);
}
END_TEST

START_TEST(a_failed_build_gives_the_log) {
    int64_t objects = device_live_objects();
    EXPECT_ERROR(device_build_program(ctx->device, "bad", 3, "kernel void run() { oops; }"),
                 CLV_ERR_BUILD, "oops");
    ck_assert_ptr_null(device_find_program(ctx->device, "bad", 3));
    ck_assert_int_eq(device_live_objects(), objects);
}
END_TEST

START_TEST(the_program_unused_for_longest_is_evicted) {
    Device *device = device_open(NULL);
    for (int key = 0; key < 3; key++) {
        ck_assert_ptr_nonnull(device_build_program(device, &key, sizeof key, add_source));
        /* As if the cache were full once it holds two. */
        if (key == 1)
            device->programs->max_count = 2;
        ck_assert_ptr_nonnull(device_find_program(device, &(int){0}, sizeof key));
    }
    ck_assert_ptr_null(device_find_program(device, &(int){1}, sizeof(int)));
    ck_assert_ptr_nonnull(device_find_program(device, &(int){2}, sizeof(int)));
    ck_assert_int_eq(device_counters(device)->builds, 3);
    device_close(device);
}
END_TEST

DEVICE_TESTS(devices_are_chosen_by_index_name_or_type, bad_choices_list_the_devices,
             variables_force_the_schedule_and_index_width, the_pool_reuses_buffers_within_its_limit,
             launches_follow_their_buffers, launches_keep_to_the_limits,
             a_long_loop_keeps_the_queue_short, a_failed_build_gives_the_log,
             the_program_unused_for_longest_is_evicted)
