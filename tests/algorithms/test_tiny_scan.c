/* Scans of every type, and of every way to cut the work, on short arrays. */
#include "api/context.h"
#include "base/integer.h"
#include "base/text.h"
#include "cl_kernels.h"
#include "support/algorithm_checks.h"
#include "support/support.h"

#include <complex.h>
#include <math.h>

START_TEST(every_type) {
    for (clv_dtype dtype = 0; dtype < CLV_RECORD; dtype++)
        for (Reduction reduction = REDUCE_SUM;
             dtype != CLV_F16 && reduction <= REDUCE_PRODUCT && test_has_type(dtype); reduction++) {
            check_scan(executor_like(1, 4), dtype, reduction, (Lines){2, 45, 1});
            check_scan(executor_like(1, 4), dtype, reduction, (Lines){2, 37, 3});
        }
}
END_TEST

START_TEST(rows_of_any_length_at_any_group_size) {
    static const int64_t lengths[] = {1, 2, 4, 5, 6, 10, 19, 20, 21, 40, 171};
    for (int group_size = 1; group_size <= 16; group_size *= 4)
        for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++)
            check_scan(executor_like(1, group_size), CLV_I32, REDUCE_SUM,
                       (Lines){400 / lengths[k], lengths[k], 1});
}
END_TEST

START_TEST(short_lines_and_wide_bundles) {
    const Lines shapes[] = {{30, 3, 1}, {2, 3, 70}, {2, 32, 2}, {2, 37, 9}};
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        check_scan(executor_like(1, 4), CLV_F32, REDUCE_SUM, shapes[k]);
        check_scan(executor_like(1, 4), CLV_C64, REDUCE_PRODUCT, shapes[k]);
    }
}
END_TEST

START_TEST(lines_cut_into_chunks) {
    Executor *executor = executor_like(4, 4);
    int64_t count = (executor->capabilities->schedule == SCHEDULE_GPU) ? 3000 : 33000;
    check_scan(executor, CLV_I32, REDUCE_SUM, (Lines){1, count + 1, 1});
    check_scan(executor, CLV_I32, REDUCE_SUM, (Lines){1, count / 3, 3});
    check_scan(executor, CLV_I32, REDUCE_SUM, (Lines){1, count / 8, 8});
    check_scan(executor_like(0, 0), CLV_I32, REDUCE_SUM, (Lines){1, 1500, 1});
}
END_TEST

START_TEST(empty_axes) {
    check_scan(executor_like(0, 0), CLV_F32, REDUCE_SUM, (Lines){2, 0, 3});
    check_scan(executor_like(0, 0), CLV_F32, REDUCE_SUM, (Lines){0, 2, 3});
}
END_TEST

START_TEST(special_values_follow_a_serial_loop) {
    EXPECT(clv_cumprod(ARRAY(CLV_F32, 0, 1e30, 1e30, 1e30, 1e30, 1e30, 1e30, 1e30), 0), CLV_F32,
           "(8,)", 0, 0, 0, 0, 0, 0, 0, 0);
    EXPECT(clv_cumprod(ARRAY(CLV_C64, INFINITY, 1), 0), CLV_C64, "(1,)", INFINITY, 1);
    EXPECT(clv_cumsum(ARRAY(CLV_F32, 1, INFINITY, 1, -INFINITY, 1), 0), CLV_F32, "(5,)", 1,
           INFINITY, INFINITY, NAN, NAN);
    EXPECT(clv_signbit(clv_cumsum(ARRAY(CLV_F32, -0.0, -0.0, 0.0), 0)), CLV_BOOL, "(3,)", 1, 1, 0);
}
END_TEST

/* Small enough for the simulator, and still cut into many chunks under the GPU schedule. */
static void plan_for_long_products(void) {
    Capabilities *device = test_capabilities();
    device->large_work = 1;
    device->group_size = 4;
    device->compute_units = 8;
}

START_TEST(long_products_in_chunks) {
    plan_for_long_products();
    for (clv_dtype dtype = CLV_F32; dtype <= CLV_F64 && test_has_type(dtype); dtype++) {
        check_scan(executor_like(0, 0), dtype, REDUCE_PRODUCT, (Lines){1, 701, 1});
        check_scan(executor_like(0, 0), dtype, REDUCE_PRODUCT, (Lines){2, 300, 3});
    }
}
END_TEST

/* The line shrinks to nothing at its element 600, and stays there though its true product grows. */
START_TEST(long_complex_products_in_chunks) {
    enum { LENGTH = 700 };
    const double complex turns[] = {1 + I, 0.5 - 0.5 * I, -I, 0.5 + 0.5 * I, -1 + I};
    double complex factors[LENGTH], expected[LENGTH];
    float complex product = 1;
    for (int k = 0; k < LENGTH; k++) {
        factors[k] = k / 2 == 300 ? 0x1p-100 : k / 2 == 320 ? 0x1p100 : turns[k % 5];
        expected[k] = product *= (float complex)factors[k];
    }
    plan_for_long_products();
    EXPECT_VALUES(clv_cumprod(test_array(CLV_C64, 2 * LENGTH, (double *)factors), 0), 0, CLV_C64,
                  "(700,)", 2 * LENGTH, (double *)expected);
}
END_TEST

/* Powers of two multiply exactly, so any grouping that is right gives the serial loop's bits. */
START_TEST(long_products_overflow_as_a_serial_loop_does) {
    enum { LENGTH = 400, RARE = 5 };
    const float rare[] = {0x1p100F,  -0x1p100F, 0x1p100F,  0x1p-100F, -0x1p-100F,
                          0x1p-100F, 0,         -INFINITY, NAN};
    uint64_t state = 7;
    plan_for_long_products();
    for (int trial = 0; trial < 60; trial++) {
        double factors[LENGTH], expected[LENGTH];
        for (int k = 0; k < LENGTH; k++)
            factors[k] = (double)(2 * test_random(&state, 2) - 1);
        /* Half of the trials have them close together, and so often within one chunk. */
        int64_t span = trial % 2 ? LENGTH : 50, first = test_random(&state, LENGTH - span + 1);
        for (int k = 0; k < RARE; k++)
            factors[first + test_random(&state, span)] =
                rare[test_random(&state, (int64_t)COUNT_OF(rare) - (trial % 3 ? 3 : 0))];
        float product = 1;
        for (int k = 0; k < LENGTH; k++)
            expected[k] = product *= (float)factors[k];
        float found[LENGTH];
        EXPECT_OK(clv_read(clv_cumprod(test_array(CLV_F32, LENGTH, factors), 0), CLV_F32, found,
                           sizeof found));
        for (int k = 0; k < LENGTH; k++)
            ck_assert_msg(isnan(expected[k]) ? isnan(found[k])
                                             : found[k] == expected[k] &&
                                                   !signbit(found[k]) == !signbit(expected[k]),
                          "trial %d, element %d: %g, not %g", trial, k, found[k], expected[k]);
    }
}
END_TEST

/* AMD's older compiler defines that macro in OpenCL C 1.2, and has none of its functions. */
START_TEST(the_macro_cl_khr_subgroups_is_not_trusted) {
    Text source = {0};
    text_format(&source,
                "#undef __x86_64__\n#undef __aarch64__\n#undef __AMDGCN__\n"
                "#undef cl_intel_subgroups\n#undef cl_khr_subgroups\n#undef HAS_SUB_GROUPS\n"
                "#define cl_khr_subgroups 1\n#define HAS_SUB_GROUPS\n%s"
                "#ifdef SYNC_SUB_GROUP\n#error\n#endif\nkernel void run() { SYNC_AMONG(2); }\n",
                cl_sub_groups);
    ck_assert_ptr_nonnull(device_build_program(ctx->device, "khr", 3, text_string(&source)));
}
END_TEST

DEVICE_TESTS(the_macro_cl_khr_subgroups_is_not_trusted, long_products_in_chunks,
             long_complex_products_in_chunks, long_products_overflow_as_a_serial_loop_does,
             every_type, rows_of_any_length_at_any_group_size, short_lines_and_wide_bundles,
             lines_cut_into_chunks, empty_axes, special_values_follow_a_serial_loop)
