/* Runs the tests of one executable, each between the same set-up and checks. */
#include "support/support.h"

#include "api/context.h"
#include "base/dtype.h"
#include "base/object.h"

#include <stdlib.h>
#include <string.h>

clv_context *ctx;

static PoolMark mark;
static clv_scope scope;

Capabilities *test_capabilities(void) {
    static Capabilities capabilities;
    capabilities = *device_capabilities(ctx->device);
    ctx->executor.capabilities = &capabilities;
    return &capabilities;
}

bool test_has_type(clv_dtype dtype) {
    if (!dtype_needs_fp64(dtype) || device_capabilities(ctx->device)->fp64)
        return true;
    printf("%s: skips %s, since the device has no fp64\n", tcase_name(), clv_dtype_name(dtype));
    return false;
}

void test_plan_as_large(void) {
    test_capabilities()->large_work = 1;
}

static void begin_test(void) {
    /* A test that failed did not reach end_test. */
    pool_drain(mark);
    clv_scope_end(scope);
    clv_clear_error();
    if (!ctx)
        return;
    ctx->executor.capabilities = device_capabilities(ctx->device);
    scope = clv_scope_begin(ctx);
}

static void end_test(void) {
    pool_drain(mark);
    clv_scope_end(scope);
    if (!ctx)
        return;
    ck_assert_msg(ctx->claims == 0, "a public function did not declare its call with CALL");
    EXPECT_OK(clv_sync(ctx));
    ck_assert_int_eq(clv_counter(ctx, "handles"), 0);
    ck_assert_int_eq(clv_counter(ctx, "device_bytes"), 0);
}

/* The tiny tests are written for Oclgrind, and use float64 freely. On a device without it, one
 * that is refused for that reason is skipped. The other tests say for themselves what they need. */
static bool run_without_fp64(SRunner *runner) {
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner), skipped = 0;
    TestResult **failures = srunner_failures(runner);
    for (int k = 0; k < failed; k++) {
        bool refused = strstr(tr_msg(failures[k]), "this device has no double precision");
        skipped += refused;
        if (refused)
            printf("%s: skips the rest, since the device has no fp64\n", tr_tcname(failures[k]));
        else
            printf("%s: FAILED at line %d: %s\n", tr_tcname(failures[k]), tr_lno(failures[k]),
                   tr_msg(failures[k]));
    }
    free((void *)failures);
    printf("Checks: %d, Failures: %d, Skipped: %d\n", srunner_ntests_run(runner), failed - skipped,
           skipped);
    return failed == skipped;
}

static bool run(SRunner *runner, const char *name) {
    if (ctx && !device_capabilities(ctx->device)->fp64 && strstr(name, "test_tiny_"))
        return run_without_fp64(runner);
    srunner_run_all(runner, CK_ENV);
    return srunner_ntests_failed(runner) == 0;
}

int main(void) {
    TestList list = test_list();
    mark = pool_mark();
    if (list.needs_device && !(ctx = clv_open(NULL))) {
        fprintf(stderr, "%s\n", clv_last_error());
        return EXIT_FAILURE;
    }
    Suite *suite = suite_create(list.name);
    for (size_t k = 0; k < list.count; k++) {
        TCase *one = tcase_create(list.tests[k]->name);
        tcase_add_checked_fixture(one, begin_test, end_test);
        tcase_add_test(one, list.tests[k]);
        suite_add_tcase(suite, one);
    }
    SRunner *runner = srunner_create(suite);
    /* A child of a process that has started OpenCL hangs. */
    srunner_set_fork_status(runner, CK_NOFORK);
    bool passed = run(runner, list.name) && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    pool_drain(mark);
    clv_close(ctx);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
