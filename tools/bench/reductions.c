/* Workloads that add up. */
#include "bench.h"

#include <math.h>

/* Two matrices of inputs, summed to an array of the given shape. */
static void prepare_sums(Bench *b, int rank, const int64_t *dims) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->rows, b->columns));
    b->z = device_inputs(b, STREAM_Z, CLV_DIMS(b->rows, b->columns));
    b->result = b->y = device_zeros(b, rank, dims);
    b->bytes = element_bytes(b, 2 * b->count + clv_size(b->y));
    b->scale = sqrt((double)b->count / (double)clv_size(b->y));
}

static void prepare_reduce(Bench *b) {
    prepare_sums(b, 0, NULL);
}

static Statement build_reduce(const Bench *b) {
    return assignment(b->y, clv_sum(clv_abs(clv_sub(b->x, b->z))));
}

static void reference_reduce(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++)
        *expected += fabs(input(STREAM_X, k) - input(STREAM_Z, k));
}

static void prepare_colsum(Bench *b) {
    prepare_sums(b, CLV_DIMS(b->columns));
}

static Statement build_colsum(const Bench *b) {
    return assignment(b->y, clv_sum_axes(clv_mul(b->x, b->z), CLV_DIMS(0), false));
}

static void reference_colsum(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++)
        expected[k % b->columns] += input(STREAM_X, k) * input(STREAM_Z, k);
}

static void prepare_softmax(Bench *b) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->rows, b->columns));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->rows, b->columns));
    b->bytes = element_bytes(b, 2 * b->count);
    b->scale = 0;
}

static Statement build_softmax(const Bench *b) {
    clv_array *e = clv_exp(clv_sub(b->x, clv_max_axes(b->x, CLV_DIMS(1), true)));
    return assignment(b->y, clv_div(e, clv_sum_axes(e, CLV_DIMS(1), true)));
}

static void reference_softmax(const Bench *b, double *expected) {
    for (int64_t start = 0; start < b->count; start += b->columns) {
        long double sum = 0;
        for (int64_t k = start; k < start + b->columns; k++)
            sum += expected[k] = exp(input(STREAM_X, k));
        for (int64_t k = start; k < start + b->columns; k++)
            expected[k] /= (double)sum;
    }
}

static void prepare_gradient(Bench *b) {
    int64_t weights = b->count / 256;
    b->places = allocate(b->count, sizeof *b->places);
    for (int64_t k = 0; k < b->count; k++)
        b->places[k] = (int32_t)(random_bits(STREAM_INDEX, k) % (uint64_t)weights);
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->count));
    b->z = device_inputs(b, STREAM_Z, CLV_DIMS(b->count));
    b->u = device_inputs(b, STREAM_U, CLV_DIMS(weights));
    b->v = clv_from_host(b->ctx, CLV_I32, CLV_DIMS(b->count), b->places);
    b->result = b->y = device_zeros(b, CLV_DIMS(weights));
    b->table_bytes = b->count * (int64_t)sizeof(int32_t);
    b->bytes = element_bytes(b, 2 * (b->count + weights)) + b->table_bytes;
    b->scale = 32;
}

static Statement build_gradient(const Bench *b) {
    clv_array *residual = clv_sub(clv_mul(clv_take(b->u, 0, b->v), b->x), b->z);
    return assignment(b->y, clv_grad(clv_sum(clv_pow(residual, clv_int(b->ctx, 2))), b->u));
}

static void reference_gradient(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++) {
        double x = input(STREAM_X, k);
        expected[b->places[k]] += 2 * (input(STREAM_U, b->places[k]) * x - input(STREAM_Z, k)) * x;
    }
}

const Workload reduction_workloads[] = {
    {"reduce", "sum(abs(x - z))", prepare_reduce, build_reduce, NULL, reference_reduce},
    {"colsum", "sum(X*Z, axis=0)", prepare_colsum, build_colsum, NULL, reference_colsum},
    {"softmax", "E = exp(X - max(X, axis=1)); Y = E / sum(E, axis=1)", prepare_softmax,
     build_softmax, NULL, reference_softmax},
    {"gradient", "g = grad(sum((w[bins]*x - z)**2), w)", prepare_gradient, build_gradient, NULL,
     reference_gradient},
    {0},
};
