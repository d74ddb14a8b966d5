/* Checking gradients against central differences in float64. */
#ifndef CLVIEW_TESTS_DIFFERENCES_H
#define CLVIEW_TESTS_DIFFERENCES_H

#include "support/support.h"

/* Builds the same function of `x` each time. */
typedef clv_array *(*Loss)(clv_array *x, const void *argument);

/* Checks the first and second derivatives of `loss` at the stored float64 vector `x`, along a
 * direction drawn from `seed`. `label` goes into the message of a failure. */
void expect_derivatives(Loss loss, const void *argument, clv_array *x, uint64_t seed,
                        const char *label);

/* A stored float64 vector of numbers in (low, high). */
clv_array *random_vector(uint64_t *state, int64_t count, double low, double high);

#endif
