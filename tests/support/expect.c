/* Making small arrays, and comparing results with what a test expects. */
#include "support/support.h"

#include "api/call.h"
#include "base/element.h"

#include <math.h>
#include <string.h>

#define FAIL_AT(file, line, ...) _ck_assert_failed(file, line, "", __VA_ARGS__)

/* The type of each number that a test writes for elements of `dtype`. */
static clv_dtype number_type(clv_dtype dtype) {
    return dtypes[dtype].real;
}

static size_t numbers_in(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_COMPLEX ? 2 : 1;
}

clv_array *test_array(clv_dtype dtype, size_t count, const double *values) {
    PoolMark mark = pool_mark();
    void *elements = pool_array(count, sizeof(double));
    ck_assert_ptr_nonnull(elements);
    elements_convert(count, CLV_F64, values, number_type(dtype), elements);
    clv_array *a =
        clv_from_host(ctx, dtype, CLV_DIMS((int64_t)(count / numbers_in(dtype))), elements);
    pool_drain(mark);
    return a;
}

clv_array *test_counting(clv_dtype dtype, int rank, const int64_t *dims) {
    size_t count = 1;
    for (int axis = 0; axis < rank; axis++)
        count *= (size_t)dims[axis];
    PoolMark mark = pool_mark();
    char *elements = pool_array(count, clv_dtype_size(dtype));
    ck_assert_ptr_nonnull(elements);
    for (size_t k = 0; k < count; k++)
        element_store(dtype, elements + k * clv_dtype_size(dtype), number_integer(k));
    clv_array *a = clv_from_host(ctx, dtype, rank, dims, elements);
    pool_drain(mark);
    return a;
}

static bool agrees(double got, double wanted, double tolerance) {
    if (!isfinite(got) || !isfinite(wanted))
        return got == wanted || (isnan(got) && isnan(wanted));
    return fabs(got - wanted) <= tolerance * fmax(1, fabs(wanted));
}

void expect_array(const char *file, int line, clv_array *a, double tolerance, clv_dtype dtype,
                  const char *shape, size_t count, const double *values) {
    if (!a)
        FAIL_AT(file, line, "the call failed: %s", clv_last_error());
    ShapeText actual = shape_text(handle_shape(a));
    if (clv_dtype_of(a) != dtype || strcmp(actual.text, shape) != 0)
        FAIL_AT(file, line, "got %s %s, expected %s %s", clv_dtype_name(clv_dtype_of(a)),
                actual.text, clv_dtype_name(dtype), shape);
    if ((size_t)clv_size(a) * numbers_in(dtype) != count)
        FAIL_AT(file, line, "%zu numbers are listed for shape %s", count, shape);
    PoolMark mark = pool_mark();
    void *elements = pool_array(count, sizeof(double));
    double *got = pool_array(count, sizeof *got);
    ck_assert(elements && got);
    expect_ok(file, line,
              clv_read(a, dtype, elements, (size_t)clv_size(a) * clv_dtype_size(dtype)));
    elements_convert(count, number_type(dtype), elements, CLV_F64, got);
    for (size_t k = 0; k < count; k++)
        if (!agrees(got[k], values[k], tolerance))
            FAIL_AT(file, line, "number %zu is %.17g, expected %.17g", k, got[k], values[k]);
    pool_drain(mark);
}

void expect_ok(const char *file, int line, clv_status status) {
    if (status != CLV_OK)
        FAIL_AT(file, line, "status %d: %s", (int)status, clv_last_error());
}

void expect_error(const char *file, int line, bool failed, clv_status status, const char *words) {
    if (!failed)
        FAIL_AT(file, line, "the call succeeded, but should fail with \"%s\"", words);
    if (clv_last_status() != status || !strstr(clv_last_error(), words))
        FAIL_AT(file, line, "got status %d and \"%s\", expected %d and \"%s\"",
                (int)clv_last_status(), clv_last_error(), (int)status, words);
    clv_clear_error();
}

/* SplitMix64. */
int64_t test_random(uint64_t *state, int64_t bound) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return (int64_t)((mixed ^ (mixed >> 31)) % (uint64_t)bound);
}
