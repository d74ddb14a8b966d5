/* Devices and faults that only a posed driver has. */
#include "api/context.h"
#include "base/integer.h"
#include "pose/pose.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

PRODUCTS_BY("clblast")

static const Pose ryzen = {.name = "pthread-AMD Ryzen 9 7950X 16-Core Processor",
                           .vendor = "AuthenticAMD",
                           .type = CL_DEVICE_TYPE_CPU,
                           .units = 32};

static void expect_choice(const char *choice, const char *name) {
    clv_context *context = clv_open(choice);
    ck_assert_msg(context, "%s", clv_last_error());
    ck_assert_str_eq(clv_device_name(context), name);
    clv_close(context);
}

static void stop_posing(void) {
    pose_as(NULL);
    pose_as_several(NULL, 0);
}

START_TEST(devices_are_chosen_as_people_name_them) {
    const Pose poses[] = {ryzen,
                          *pose_card("xeon"),
                          *pose_card("skylake"),
                          *pose_card("rx6800xt"),
                          *pose_card("titan-rtx"),
                          *pose_card("arc-a770")};
    pose_as_several(poses, COUNT_OF(poses));
    expect_choice("amd", "gfx1030");
    expect_choice("RX 6800 XT", "gfx1030");
    expect_choice("radeon", "gfx1030");
    expect_choice("nvidia", "TITAN RTX");
    expect_choice("intel", poses[5].name);
    expect_choice("Intel Arc A770", poses[5].name);
    expect_choice("ryzen", ryzen.name);
    expect_choice("xeon", poses[1].name);
    clv_device_info info;
    EXPECT_OK(clv_device_describe(3, &info));
    ck_assert_str_eq(info.board, "AMD Radeon RX 6800 XT");
    EXPECT_ERROR(clv_open("apple"), CLV_ERR_NO_DEVICE, "3: gfx1030, AMD Radeon RX 6800 XT (gpu)");
    stop_posing();
}
END_TEST

START_TEST(old_and_silent_devices_are_passed_over) {
    const Pose poses[] = {{.name = "old", .language = "OpenCL C 1.1 Mesa"},
                          {.name = "silent", .silent_on = CL_DEVICE_OPENCL_C_VERSION},
                          {.name = "half silent", .silent_on = CL_DEVICE_GLOBAL_MEM_SIZE},
                          ryzen};
    pose_as_several(poses, COUNT_OF(poses));
    ck_assert_int_eq(clv_device_count(), 1);
    expect_choice("0", ryzen.name);
    ck_assert_int_eq(clv_last_status(), CLV_OK);
    EXPECT_ERROR(clv_open("gpu"), CLV_ERR_NO_DEVICE, "0: pthread-AMD");
    pose_as_several(poses, 1);
    EXPECT_ERROR(clv_open(NULL), CLV_ERR_NO_DEVICE, "no OpenCL 1.2 device");
    for (size_t k = 1; k <= 2; k++) {
        pose_as_several(&poses[k], 1);
        EXPECT_ERROR(clv_open(NULL), CLV_ERR_DEVICE, "CL_INVALID_DEVICE");
    }
    stop_posing();
}
END_TEST

START_TEST(llvmpipe_comes_last_and_gets_the_gpu_schedule) {
    const Pose poses[] = {*pose_card("llvmpipe"), ryzen};
    unsetenv("CLVIEW_SCHEDULE");
    pose_as_several(poses, COUNT_OF(poses));
    expect_choice("cpu", ryzen.name);
    clv_device_info info;
    EXPECT_OK(clv_device_describe(0, &info));
    ck_assert_str_eq(info.schedule, "gpu");
    EXPECT_OK(clv_device_describe(1, &info));
    ck_assert_str_eq(info.schedule, "cpu");
    stop_posing();
}
END_TEST

static clv_array *one_two(clv_context *context) {
    return clv_from_host(context, CLV_F32, CLV_DIMS(2), (float[]){1, 2});
}

START_TEST(a_kernel_that_fails_silently_is_reported) {
    clv_context *context = clv_open(NULL);
    clv_array *x = one_two(context);
    /* The last, and one whose batch has long been retired. */
    for (int later = 0; later <= 600; later += 600) {
        pose_fail_launch(2);
        for (int step = 0; step < 3 + later; step++)
            EXPECT_OK(clv_run(context, "x += 1", CLV_ARGS(x)));
        float values[2];
        EXPECT_ERROR(clv_read(x, CLV_F32, values, sizeof values), CLV_ERR_DEVICE,
                     "work in the queue");
        EXPECT_OK(clv_sync(context));
    }
    pose_fail_launch(0);
    EXPECT_OK(clv_run(context, "x += 1", CLV_ARGS(x)));
    EXPECT_ERROR(clv_sync(context), CLV_ERR_DEVICE, "CL_INVALID_OPERATION");
    clv_close(context);
    ck_assert_int_eq(device_live_objects(), 0);
}
END_TEST

enum { SIDE = 200 };

static clv_array *sevens(clv_context *context, int rank, const int64_t *dims) {
    static float values[SIDE * SIDE];
    for (size_t k = 0; k < COUNT_OF(values); k++)
        values[k] = 7;
    return clv_from_host(context, CLV_F32, rank, dims, values);
}

START_TEST(so_is_one_of_clblasts) {
    clv_context *context = clv_open(NULL);
    clv_array *A = sevens(context, CLV_DIMS(SIDE, SIDE)), *x = sevens(context, CLV_DIMS(SIDE));
    pose_clear_log();
    pose_fail_launch(1); /* after the one that clears the result */
    ck_assert_ptr_nonnull(clv_copy(clv_matmul(A, x)));
    size_t count = 0;
    const PoseCommand *log = pose_log(&count);
    ck_assert(count == 4 && log[2].kind == POSE_LAUNCH && strstr(log[2].kernel, "Xgemv"));
    EXPECT_ERROR(clv_sync(context), CLV_ERR_DEVICE, "work in the queue");
    clv_close(context);
}
END_TEST

START_TEST(a_refused_gemv_leaves_its_destination_whole) {
    static const Pose narrow = {.group_size = 16};
    pose_as(&narrow);
    clv_context *context = clv_open(NULL);
    clv_array *A = sevens(context, CLV_DIMS(SIDE, SIDE)), *x = sevens(context, CLV_DIMS(SIDE));
    clv_array *y = sevens(context, CLV_DIMS(SIDE));
    EXPECT_ERROR(clv_assign(y, clv_matmul(A, x)), CLV_ERR_UNSUPPORTED, "larger work-groups");
    float values[SIDE];
    EXPECT_OK(clv_read(y, CLV_F32, values, sizeof values));
    for (int k = 0; k < SIDE; k++)
        ck_assert(values[k] == 7);
    clv_close(context);
    stop_posing();
}
END_TEST

/* Only the real llvmpipe cuts a loop, so the second kernel sets the guard's flag itself. */
START_TEST(a_loop_that_llvmpipe_cuts_is_reported) {
    PoolMark mark = pool_mark();
    pose_as(pose_card("llvmpipe"));
    clv_context *context = clv_open_with(&(clv_options){.schedule = "auto"});
    double total = 0;
    EXPECT_OK(clv_item(clv_sum(one_two(context)), &total));
    ck_assert(total == 3);
    const char *source = "kernel void run(global int *a) { if (a) { *clview_cut = 1; return; } }";
    Storage *buffer = device_allocate(context->device, 4);
    EXPECT_OK(device_launch(context->device, device_build_program(context->device, "", 1, source),
                            &(Launch){&buffer, 1, .groups = 1, .group_size = 1}));
    EXPECT_ERROR(clv_sync(context), CLV_ERR_DEVICE, "65,535");
    EXPECT_OK(clv_sync(context));
    pool_drain(mark);
    clv_close(context);
    stop_posing();
}
END_TEST

START_TEST(a_new_llvmpipe_needs_no_guard) {
    const char *const versions[] = {"", "25.3.1", "26.1.9", "26.2.6-1", "26.10.0", "27.0.0-devel"};
    Pose pose = *pose_card("llvmpipe");
    pose_as(&pose);
    for (size_t k = 0; k < COUNT_OF(versions); k++) {
        pose.driver = versions[k];
        clv_context *context = clv_open(NULL);
        ck_assert(device_capabilities(context->device)->short_loops == (k < 3));
        clv_close(context);
    }
    stop_posing();
}
END_TEST

HOST_TESTS(devices_are_chosen_as_people_name_them, old_and_silent_devices_are_passed_over,
           llvmpipe_comes_last_and_gets_the_gpu_schedule, a_kernel_that_fails_silently_is_reported,
           so_is_one_of_clblasts, a_loop_that_llvmpipe_cuts_is_reported,
           a_new_llvmpipe_needs_no_guard, a_refused_gemv_leaves_its_destination_whole)
