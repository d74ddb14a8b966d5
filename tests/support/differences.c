#include "support/differences.h"

#include <math.h>
#include <stdlib.h>

static const double STEP = 1e-6;

typedef struct Sample {
    double loss;
    double *gradient;
} Sample;

static double *values_of(clv_array *a, const char *label) {
    ck_assert_msg(a, "%s: %s", label, clv_last_error());
    size_t bytes = (size_t)clv_size(a) * sizeof(double);
    double *values = malloc(bytes);
    ck_assert_msg(clv_read(a, CLV_F64, values, bytes) == CLV_OK, "%s: %s", label, clv_last_error());
    return values;
}

clv_array *random_vector(uint64_t *state, int64_t count, double low, double high) {
    double *values = malloc((size_t)count * sizeof(double));
    for (int64_t i = 0; i < count; i++)
        values[i] = low + (high - low) * ((double)test_random(state, 1000003) + 0.5) / 1000003;
    clv_array *vector = test_array(CLV_F64, (size_t)count, values);
    free(values);
    return vector;
}

static Sample sample(Loss loss, const void *argument, clv_array *x, const char *label) {
    clv_array *value = loss(x, argument);
    Sample result = {0, values_of(clv_grad(value, x), label)};
    EXPECT_OK(clv_item(value, &result.loss));
    return result;
}

static void expect_close(double got, double want, double scale, const char *what,
                         const char *label) {
    ck_assert_msg(fabs(got - want) <= 1e-6 * (1 + fabs(want) + scale),
                  "%s: the %s derivative is %.10g, but differences give %.10g", label, what, got,
                  want);
}

void expect_derivatives(Loss loss, const void *argument, clv_array *x, uint64_t seed,
                        const char *label) {
    int64_t count = clv_size(x);
    clv_array *v = random_vector(&seed, count, -1, 1);
    clv_array *step = clv_mul(v, clv_num(ctx, STEP));
    Sample ahead = sample(loss, argument, clv_copy(clv_add(x, step)), label);
    Sample behind = sample(loss, argument, clv_copy(clv_sub(x, step)), label);
    clv_array *gradient = clv_grad(loss(x, argument), x);
    double *direction = values_of(v, label);
    double *first = values_of(gradient, label);
    /* The added term keeps the way to x open when the gradient is constant. */
    double *second = values_of(clv_vjp(clv_add(gradient, x), v, x), label);
    double slope = 0;
    for (int64_t i = 0; i < count; i++) {
        slope += first[i] * direction[i];
        expect_close(second[i] - direction[i],
                     (ahead.gradient[i] - behind.gradient[i]) / (2 * STEP), fabs(first[i]),
                     "second", label);
    }
    expect_close(slope, (ahead.loss - behind.loss) / (2 * STEP), 0.01 * fabs(ahead.loss), "first",
                 label);
    free(ahead.gradient);
    free(behind.gradient);
    free(direction);
    free(first);
    free(second);
}
