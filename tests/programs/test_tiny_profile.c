/* The profile: every launch is counted once, under the line that it computes. */
#include "support/support.h"

#include <clview/opencl.h>
#include <string.h>

static clv_context *profiled;
static clv_array *x, *y;
static char report[1 << 14];
static FILE *stream;

static void start(void) {
    memset(report, 0, sizeof report);
    stream = fmemopen(report, sizeof report, "w");
    profiled = clv_open_with(&(clv_options){.profile = stream});
    static const float values[64] = {1, 2, 3};
    x = clv_from_host(profiled, CLV_F32, CLV_DIMS(64), values);
    y = clv_from_host(profiled, CLV_F32, CLV_DIMS(64), values);
}

/* The launches of the rows that hold these words. */
static long launches_of(const char *words) {
    long launches = 0;
    for (const char *found = report; (found = strstr(found, words)); found++) {
        const char *row = found;
        while (*row != '%' && row > report)
            row--;
        launches += strtol(row + 1, NULL, 10);
    }
    return launches;
}

static void finish(void) {
    char heading[64];
    snprintf(heading, sizeof heading, "clview profile: %ld launches, ",
             (long)clv_counter(profiled, "launches"));
    EXPECT_OK(clv_sync(profiled));
    ck_assert_str_eq(report, "");
    clv_close(profiled);
    fclose(stream);
    ck_assert_msg(strstr(report, heading) == report, "wanted %s in:\n%s", heading, report);
    ck_assert(strtod(report + strlen(heading), NULL) > 0);
}

#define EXPECT_LAUNCHES(words, count) \
    ck_assert_msg(launches_of(words) == (count), "wanted %d for %s in:\n%s", count, words, report)

START_TEST(reused_texts_and_calls_have_their_rows) {
    start();
    for (int run = 0; run < 5; run++)
        EXPECT_OK(clv_run(profiled, "x += 1\n\ny[...] = x * 2", CLV_ARGS(x, y)));
    ck_assert_ptr_nonnull(clv_copy(y));
    finish();
    EXPECT_LAUNCHES("line 1: x += 1\n", 5);
    EXPECT_LAUNCHES("line 3: y[...] = x * 2\n", 5);
    EXPECT_LAUNCHES("clv_copy", 1);
}
END_TEST

START_TEST(a_lazy_value_belongs_to_the_line_that_made_it) {
    start();
    clv_array *lazy = clv_formula(profiled, "t = x * x\nx[0] = 5\nt + y", CLV_ARGS(x, y));
    ck_assert_ptr_nonnull(clv_copy(lazy));
    finish();
    EXPECT_LAUNCHES("line 1: t = x * x\n", 1);
    EXPECT_LAUNCHES("line 2: x[0] = 5\n", 1);
    EXPECT_LAUNCHES("line 3: t + y\n", 1);
}
END_TEST

START_TEST(each_trip_of_a_loop_counts) {
    start();
    EXPECT_OK(clv_run(profiled, "for i in range(7):\n    y[...] = cumsum(x)", CLV_ARGS(x, y)));
    finish();
    long launches = launches_of("line 2: y[...] = cumsum(x)\n");
    ck_assert_msg(launches >= 7 && launches % 7 == 0, "%s", report);
}
END_TEST

START_TEST(a_loop_within_one_kernel_has_its_own_row) {
    start();
    EXPECT_OK(clv_run(profiled, "x *= 2\nfor i in range(9):\n    y += x", CLV_ARGS(x, y)));
    finish();
    EXPECT_LAUNCHES("line 1: x *= 2\n", 1);
    EXPECT_LAUNCHES("line 3: y += x\n", 1);
}
END_TEST

START_TEST(a_programs_joined_launch_names_all_its_lines) {
    start();
    EXPECT_OK(clv_capture_begin(profiled));
    EXPECT_OK(clv_run(profiled, "x += y\ny *= 2", CLV_ARGS(x, y)));
    clv_program *program = clv_capture_end(profiled);
    for (int run = 0; run < 3; run++)
        EXPECT_OK(clv_program_run(program));
    clv_program_free(program);
    finish();
    EXPECT_LAUNCHES("steps of one group", 3);
    EXPECT_LAUNCHES("line 1: x += y\n", 3);
    EXPECT_LAUNCHES("line 2: y *= 2\n", 3);
}
END_TEST

START_TEST(a_profile_needs_a_queue_that_keeps_times) {
    setenv("CLVIEW_PROFILE", "1", 1);
    EXPECT_ERROR(clv_open_queue(clv_queue(ctx)), CLV_ERR_ARGUMENT, "CL_QUEUE_PROFILING_ENABLE");
    setenv("CLVIEW_PROFILE", "yes", 1);
    EXPECT_ERROR(clv_open(NULL), CLV_ERR_ARGUMENT, "CLVIEW_PROFILE must be 1 or 0");
    unsetenv("CLVIEW_PROFILE");
}
END_TEST

DEVICE_TESTS(reused_texts_and_calls_have_their_rows, a_lazy_value_belongs_to_the_line_that_made_it,
             each_trip_of_a_loop_counts, a_loop_within_one_kernel_has_its_own_row,
             a_programs_joined_launch_names_all_its_lines, a_profile_needs_a_queue_that_keeps_times)
