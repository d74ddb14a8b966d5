/* What every test executable shares: main(), a context for each test, and comparisons.
 *
 *     START_TEST(adds) {
 *         EXPECT(clv_add(ARRAY(CLV_F32, 1, 2), clv_num(ctx, 1)), CLV_F32, "(2,)", 2, 3);
 *         EXPECT_ERROR(clv_at(ARRAY(CLV_F32, 1, 2), 0, 5), CLV_ERR_INDEX, "length 2");
 *     }
 *     END_TEST
 *
 *     DEVICE_TESTS(adds)
 *
 * Tests run in one process, without forking, and share one context, so that a kernel is built once.
 * CK_RUN_CASE=adds runs one of them. */
#ifndef CLVIEW_TESTS_SUPPORT_H
#define CLVIEW_TESTS_SUPPORT_H

#include <check.h>
#include <clview/clview.h>
#include <stdlib.h>

/* Open during each of the DEVICE_TESTS. The test runs inside a scope, and fails if any handle or
 * device memory outlives that. */
extern clv_context *ctx;

typedef struct TestList {
    const char *name;
    bool needs_device;
    size_t count;
    const TTest *const *tests;
} TestList;

/* Defined by one use of DEVICE_TESTS or HOST_TESTS, at the end of each test file. HOST_TESTS opens
 * no context. Under both, the pool is drained and the error cleared after each test. */
TestList test_list(void);

#define TEST_LIST(needs_device, ...)                                                        \
    TestList test_list(void) {                                                              \
        static const TTest *tests[256];                                                     \
        const TTest *const listed[] = {__VA_ARGS__};                                        \
        size_t count = sizeof listed / sizeof(const TTest *);                               \
        _Static_assert(sizeof listed <= sizeof tests, "too many tests for one executable"); \
        for (size_t k = 0; k < count; k++)                                                  \
            tests[k] = listed[k];                                                           \
        return (TestList){__FILE__, needs_device, count, tests};                            \
    }
#define DEVICE_TESTS(...) TEST_LIST(true, __VA_ARGS__)
#define HOST_TESTS(...) TEST_LIST(false, __VA_ARGS__)

/* The two arguments `count, values`, as doubles. */
#define NUMBERS(...) \
    (sizeof((const double[]){__VA_ARGS__}) / sizeof(double)), ((const double[]){__VA_ARGS__})

/* A stored vector, converted on the host. Complex elements take two numbers each. */
clv_array *test_array(clv_dtype dtype, size_t count, const double *values);
#define ARRAY(dtype, ...) test_array(dtype, NUMBERS(__VA_ARGS__))

/* A stored array that holds 0, 1, 2 ... in row-major order, made without a kernel. */
clv_array *test_counting(clv_dtype dtype, int rank, const int64_t *dims);
#define COUNTING(dtype, ...) test_counting(dtype, CLV_DIMS(__VA_ARGS__))

/* Checks the type, the shape as Python prints it, and each element, to within `tolerance` times
 * the greater of 1 and its size. NaN equals NaN. Complex elements take two numbers each. */
void expect_array(const char *file, int line, clv_array *a, double tolerance, clv_dtype dtype,
                  const char *shape, size_t count, const double *values);
#define EXPECT_VALUES(a, tolerance, dtype, shape, count, values) \
    expect_array(__FILE__, __LINE__, a, tolerance, dtype, shape, count, values)
#define EXPECT_NEAR(a, tolerance, dtype, shape, ...) \
    expect_array(__FILE__, __LINE__, a, tolerance, dtype, shape, NUMBERS(__VA_ARGS__))
#define EXPECT(a, dtype, shape, ...) EXPECT_NEAR(a, 0, dtype, shape, __VA_ARGS__)
#define EXPECT_EMPTY(a, dtype, shape) EXPECT_VALUES(a, 0, dtype, shape, 0, NULL)

/* Checks that a call that returns a status succeeded, and shows the message if not. */
void expect_ok(const char *file, int line, clv_status status);
#define EXPECT_OK(call) expect_ok(__FILE__, __LINE__, call)

/* Checks that a call, which returns a status or a pointer, fails with this status and a message
 * that holds `words`. Clears the error before and after. */
void expect_error(const char *file, int line, bool failed, clv_status status, const char *words);
#define EXPECT_ERROR(call, status, words)                                \
    (clv_clear_error(), expect_error(__FILE__, __LINE__,                 \
                                     _Generic((call), clv_status         \
                                              : true, default            \
                                              : false) == ((call) != 0), \
                                     status, words))

/* At file level: who multiplies matrices in every context that the program opens. */
#define PRODUCTS_BY(name)                                            \
    __attribute__((constructor)) static void choose_products(void) { \
        setenv("CLVIEW_PRODUCTS", name, 1);                          \
    }

/* Whether the device can compute in this type. If not, says that the test skips it. */
bool test_has_type(clv_dtype dtype);

/* Ends the test here on a device without double precision. */
#define NEEDS_FP64()                 \
    do {                             \
        if (!test_has_type(CLV_F64)) \
            return;                  \
    } while (0)

/* A fresh copy of the device's capabilities, which plans follow until the test ends. */
struct Capabilities *test_capabilities(void);

/* Until the test ends, small arrays get the kernels that are otherwise kept for large ones. */
void test_plan_as_large(void);

/* The next of a seeded sequence, in [0, bound). */
int64_t test_random(uint64_t *state, int64_t bound);

#endif
