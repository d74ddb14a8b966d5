/* Inputs and operands. */
#include "bench.h"

#include <stdarg.h>
#include <stdlib.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("clview-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void check(clv_status status) {
    if (status != CLV_OK)
        fail("%s", clv_last_error());
}

void *allocate(int64_t count, size_t item_bytes) {
    void *memory = calloc((size_t)count, item_bytes);
    if (!memory)
        fail("out of host memory");
    return memory;
}

/* SplitMix64. */
uint64_t random_bits(int stream, int64_t position) {
    uint64_t bits = (((uint64_t)stream << 48) + (uint64_t)position + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

double input(int stream, int64_t position) {
    uint64_t bits = random_bits(stream, position);
    int sum = (int)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
    return (sum - 2 * 0xffff) * (7.0 / (1 << 18)); /* four uniforms, scaled to a variance near 1 */
}

void *host_inputs(clv_dtype dtype, int stream, int64_t count) {
    void *values = allocate(count, clv_dtype_size(dtype));
    for (int64_t k = 0; k < count; k++) {
        if (dtype == CLV_F32)
            ((float *)values)[k] = (float)input(stream, k);
        else
            ((double *)values)[k] = input(stream, k);
    }
    return values;
}

static int64_t product(int rank, const int64_t *dims) {
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++)
        count *= dims[axis];
    return count;
}

/* Where the case is misaligned, the same values `skip` elements into a longer buffer. */
static clv_array *placed(const Bench *bench, clv_array *a, int64_t skip) {
    if (!a)
        fail("%s", clv_last_error());
    if (!bench->misaligned)
        return a;
    clv_array *buffer = clv_empty(bench->ctx, bench->dtype, CLV_DIMS(clv_size(a) + skip));
    clv_array *view =
        clv_reshape(clv_slice(buffer, 0, skip, CLV_NONE, 1), clv_rank(a), clv_shape(a));
    check(clv_assign(view, a));
    clv_release(a);
    return view;
}

clv_array *device_inputs(const Bench *bench, int stream, int rank, const int64_t *dims) {
    void *values = host_inputs(bench->dtype, stream, product(rank, dims));
    clv_array *a = clv_from_host(bench->ctx, bench->dtype, rank, dims, values);
    free(values);
    return placed(bench, a, 2 + stream);
}

clv_array *device_zeros(const Bench *bench, int rank, const int64_t *dims) {
    return placed(bench, clv_zeros(bench->ctx, bench->dtype, rank, dims), 1);
}

static void prepare_operands(Bench *bench, int rank, const int64_t *dims) {
    bench->x = device_inputs(bench, STREAM_X, rank, dims);
    bench->z = device_inputs(bench, STREAM_Z, rank, dims);
    bench->result = bench->y = device_zeros(bench, rank, dims);
    bench->bytes = element_bytes(bench, 3 * bench->count);
}

void prepare_vectors(Bench *bench) {
    prepare_operands(bench, CLV_DIMS(bench->count));
}

void prepare_matrices(Bench *bench) {
    prepare_operands(bench, CLV_DIMS(bench->rows, bench->columns));
}
