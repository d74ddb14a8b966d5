/* Ways out of a program. This process never touches OpenCL: each program is a child of it, with a
 * cold cache, so that the driver is compiling when it ends. */
#include "support/support.h"

#include <clview/opencl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG = 99, SECONDS_TO_HANG = 120 };

static clv_context *context;
static clv_array *x;

static void require(bool condition) {
    if (condition)
        return;
    fprintf(stderr, "%s\n", clv_last_error());
    _exit(WRONG);
}

static int outcome(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -status;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void expect_clean_end(void (*program)(void)) {
    char cache[] = "/tmp/clview-exits-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(cache));
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_HANG);
        setenv("XDG_CACHE_HOME", cache, 1);
        unsetenv("CLVIEW_CACHE");
        program();
        exit(EXIT_SUCCESS);
    }
    int status = outcome(child);
    nftw(cache, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    ck_assert_int_eq(status, EXIT_SUCCESS);
}

static void start_work(void) {
    context = clv_open(NULL);
    x = clv_from_host(context, CLV_F32, CLV_DIMS(2), (float[]){1, 2});
    require(clv_run(context, "x *= 3", CLV_ARGS(x)) == CLV_OK);
}

static bool holds(float first, float second) {
    float values[2];
    return !clv_read(x, CLV_F32, values, sizeof values) && values[0] == first &&
           values[1] == second;
}

static bool fails_with(bool failed, const char *words) {
    return failed && strstr(clv_last_error(), words);
}

START_TEST(work_may_be_pending) {
    expect_clean_end(start_work);
}
END_TEST

static void finish_after_the_driver(void) {
    require(holds(3, 6));
    require(fails_with(clv_run(context, "x[:] = sin(x)", CLV_ARGS(x)), "exiting"));
    require(fails_with(!clv_open(NULL), "exiting"));
    require(clv_run(context, "x *= 2", CLV_ARGS(x)) == CLV_OK && holds(6, 12));
    clv_close(context);
}

/* As a C++ static's destructor is. */
static void register_early(void) {
    atexit(finish_after_the_driver);
    start_work();
}

START_TEST(a_handler_that_outlasts_the_compiler_can_read_and_close) {
    expect_clean_end(register_early);
}
END_TEST

static void finish_before_the_driver(void) {
    require(clv_run(context, "x[:] = minimum(x, 4)", CLV_ARGS(x)) == CLV_OK && holds(3, 4));
    clv_close(context);
}

static void register_late(void) {
    start_work();
    require(holds(3, 6));
    atexit(finish_before_the_driver);
}

START_TEST(a_handler_that_is_registered_last_can_compile) {
    expect_clean_end(register_late);
}
END_TEST

static void close_context(void) {
    clv_close(context);
}

static void fork_with_work_pending(void) {
    atexit(close_context);
    start_work();
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_HANG);
        clv_device_info info;
        require(fails_with(!clv_open(NULL), "forked"));
        require(fails_with(clv_device_count() == 0, "forked"));
        require(fails_with(clv_device_describe(0, &info), "forked"));
        /* A leak checker would wait here for locks that the driver's lost threads hold. */
        close_context();
        _exit(EXIT_SUCCESS);
    }
    require(outcome(child) == EXIT_SUCCESS && holds(3, 6));
}

START_TEST(a_forked_child_gets_errors) {
    expect_clean_end(fork_with_work_pending);
}
END_TEST

static void wait_for_ever(void) {
    context = clv_open(NULL);
    cl_context owner = NULL;
    clGetCommandQueueInfo(clv_queue(context), CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    cl_event never = clCreateUserEvent(owner, NULL);
    require(clv_wait_for_events(context, 1, &never) == CLV_OK);
}

START_TEST(a_queue_that_never_moves_is_left_behind) {
    expect_clean_end(wait_for_ever);
}
END_TEST

HOST_TESTS(work_may_be_pending, a_handler_that_outlasts_the_compiler_can_read_and_close,
           a_handler_that_is_registered_last_can_compile, a_forked_child_gets_errors,
           a_queue_that_never_moves_is_left_behind)
