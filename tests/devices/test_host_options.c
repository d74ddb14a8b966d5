/* clv_open_with, and the version. */
#include "support/support.h"

#include <clview/opencl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Heard {
    int opened, compiled, loaded, warnings;
} Heard;

static void take_note(void *data, clv_log_level level, const char *message) {
    Heard *heard = data;
    heard->opened += level == CLV_LOG_INFO && strstr(message, "opened");
    heard->compiled += level == CLV_LOG_DEBUG && strstr(message, "from source");
    heard->loaded += level == CLV_LOG_DEBUG && strstr(message, "from the disk cache");
    heard->warnings += level == CLV_LOG_WARNING;
}

/* Opens a context, runs one kernel and closes it. */
static Heard run_with(clv_options options) {
    Heard heard = {0};
    options.log = take_note;
    options.log_data = &heard;
    clv_context *context = clv_open_with(&options);
    clv_array *x = clv_from_host(context, CLV_F32, CLV_DIMS(2), (float[]){1, 2});
    EXPECT_OK(clv_run(context, "x *= 3", CLV_ARGS(x)));
    float values[2];
    EXPECT_OK(clv_read(x, CLV_F32, values, sizeof values));
    ck_assert(values[0] == 3 && values[1] == 6);
    clv_close(context);
    ck_assert_int_eq(heard.opened, 1);
    return heard;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void expect_schedule(const clv_options *options, const char *schedule) {
    clv_context *context = clv_open_with(options);
    clv_device_info info;
    EXPECT_OK(clv_context_describe(context, &info));
    ck_assert_str_eq(info.schedule, schedule);
    clv_close(context);
}

/* PoCL reads this once, so it precedes the first call. */
START_TEST(a_context_of_several_devices_has_its_binaries_cached) {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    clv_context *first = clv_open("Portable");
    ck_assert_msg(first, "%s", clv_last_error());
    cl_device_id ids[2];
    cl_platform_id platform = NULL;
    cl_uint count = 0;
    clGetCommandQueueInfo(clv_queue(first), CL_QUEUE_DEVICE, sizeof(cl_device_id), ids, NULL);
    clGetDeviceInfo(ids[0], CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, ids, &count);
    ck_assert_uint_eq(count, 2);
    cl_context both = clCreateContext(NULL, 2, ids, NULL, NULL, NULL);
    for (int k = 0; k < 2; k++) {
        char folder[] = "/tmp/clview-options-XXXXXX";
        clv_options options = {.queue = clCreateCommandQueue(both, ids[k], 0, NULL),
                               .cache_folder = mkdtemp(folder),
                               .cache_bytes = 1 << 24};
        Heard cold = run_with(options), warm = run_with(options);
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
        ck_assert_int_eq(cold.compiled, 1);
        ck_assert_int_eq(cold.warnings, 0);
        ck_assert_int_eq(warm.loaded, 1);
        clReleaseCommandQueue(options.queue);
    }
    clReleaseContext(both);
    clv_close(first);
}
END_TEST

START_TEST(options_override_the_environment) {
    setenv("CLVIEW_SCHEDULE", "gpu", 1);
    expect_schedule(NULL, "gpu");
    expect_schedule(&(clv_options){.schedule = "cpu"}, "cpu");
    expect_schedule(&(clv_options){.device = "Portable", .schedule = "auto"}, "cpu");
    const char *const variables[] = {"CLVIEW_DEVICE", "CLVIEW_SCHEDULE", "CLVIEW_CACHE"};
    for (int k = 0; k < 3; k++)
        setenv(variables[k], "nonsense", 1);
    clv_options options = {.device = "0"};
    EXPECT_ERROR(clv_open_with(&options), CLV_ERR_ARGUMENT, "CLVIEW_SCHEDULE");
    options.schedule = "gpu";
    EXPECT_ERROR(clv_open_with(&options), CLV_ERR_ARGUMENT, "CLVIEW_CACHE");
    options.cache_bytes = CLV_CACHE_OFF;
    expect_schedule(&options, "gpu");
    for (int k = 0; k < 3; k++)
        unsetenv(variables[k]);
}
END_TEST

START_TEST(a_cache_is_written_only_where_it_is_on_and_can_be) {
    char folder[] = "/tmp/clview-options-XXXXXX";
    Heard off =
        run_with((clv_options){.cache_folder = mkdtemp(folder), .cache_bytes = CLV_CACHE_OFF});
    ck_assert(off.compiled == 1 && off.warnings == 0 && rmdir(folder) == 0);
    Heard barred =
        run_with((clv_options){.cache_folder = "/dev/null/cache", .cache_bytes = 1 << 24});
    ck_assert_int_eq(barred.warnings, 1);
}
END_TEST

START_TEST(bad_options_are_refused) {
    EXPECT_ERROR(clv_open_with(&(clv_options){.schedule = "fast"}), CLV_ERR_ARGUMENT,
                 "gpu or auto");
    setenv("CLVIEW_DETERMINISTIC", "yes", 1);
    EXPECT_ERROR(clv_open(NULL), CLV_ERR_ARGUMENT, "CLVIEW_DETERMINISTIC must be 1 or 0");
    unsetenv("CLVIEW_DETERMINISTIC");
    EXPECT_ERROR(clv_open_with(&(clv_options){.products = "blas"}), CLV_ERR_ARGUMENT, "clblast");
    EXPECT_ERROR(clv_open_with(&(clv_options){.cache_bytes = -2}), CLV_ERR_ARGUMENT, "cache_bytes");
    EXPECT_ERROR(clv_open_with(&(clv_options){.reserved[15] = 1}), CLV_ERR_ARGUMENT, "lacks");
    clv_context *context = clv_open(NULL);
    clv_options both = {.device = "0", .queue = clv_queue(context)};
    EXPECT_ERROR(clv_open_with(&both), CLV_ERR_ARGUMENT, "both a device and a queue");
    clv_close(context);
}
END_TEST

START_TEST(the_library_has_the_headers_version) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", CLVIEW_VERSION_NUMBER / 1000000,
             CLVIEW_VERSION_NUMBER / 1000 % 1000, CLVIEW_VERSION_NUMBER % 1000);
    ck_assert_str_eq(clv_version(), version);
}
END_TEST

HOST_TESTS(a_context_of_several_devices_has_its_binaries_cached, options_override_the_environment,
           a_cache_is_written_only_where_it_is_on_and_can_be, bad_options_are_refused,
           the_library_has_the_headers_version)
