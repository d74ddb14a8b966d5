/* One small statement for each family of kernel, with its answer from plain C.
 *
 * The tests of faults, threads and unusual devices all run this list. It needs no float64. */
#ifndef CLVIEW_TESTS_FAMILIES_H
#define CLVIEW_TESTS_FAMILIES_H

#include <clview/clview.h>

int family_count(void);
const char *family_text(int family);

/* Makes the inputs, runs the statement and reads its value. `right` is set unless that fails.
 * It calls nothing of Check's, so any thread may run it. */
clv_status family_run(clv_context *context, int family, bool *right);

/* The same for a float32 product that is large enough for CLBlast. */
clv_status family_run_product(clv_context *context, bool *right);

/* A way to make the inputs, such as clv_from_host. */
typedef clv_array *(*Upload)(clv_context *context, clv_dtype dtype, int rank, const int64_t *dims,
                             const void *data);

/* Fails the test unless each family gives its answer. */
void expect_each_family(clv_context *context, Upload upload);

#endif
