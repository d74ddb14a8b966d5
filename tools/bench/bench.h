/* The benchmark. A case is a workload at one type and shape, with a context of its own.
 *
 * Inputs are a pure function of a stream number and a position, so the plain C that checks each
 * result needs no copy of them. Any failure ends the program with a message. */
#ifndef CLVIEW_BENCH_H
#define CLVIEW_BENCH_H

#include <clview/clview.h>
#include <clview/opencl.h>

/* The statement of one step: what goes to clv_assign_many. */
typedef struct Statement {
    size_t count;
    clv_array *destinations[3], *sources[3];
} Statement;

typedef struct DirectTransform DirectTransform;

/* What the workloads that bypass clview hold. */
typedef struct Bare {
    cl_mem x, y, z;
    cl_kernel kernel;
    DirectTransform *transform;
    size_t global_size, local_size;
} Bare;

typedef struct Bench {
    clv_context *ctx;
    clv_dtype dtype;
    int64_t rows, columns, count; /* count = rows * columns */
    bool misaligned;              /* operands start a few elements into their buffers */

    /* Set by the workload's `prepare`. */
    clv_array *x, *y, *z, *u, *v;
    clv_array *result;         /* what `reference` describes; NULL for the buffer bare.y */
    int32_t *targets, *places; /* host copies of index arrays */
    clv_program *program;
    Bare bare;
    int64_t bytes;       /* the least that one step must read and write */
    int64_t table_bytes; /* what captured index arrays may take */
    double scale;        /* errors are measured against this plus the expected magnitude */
    int repeats;         /* steps in each timed run */
} Bench;

typedef struct Workload {
    const char *name, *text;
    void (*prepare)(Bench *bench);
    /* Builds the views and expressions of one step, from the base arrays. */
    Statement (*build)(const Bench *bench);
    /* Takes the place of `build` in a workload that is not one assignment through calls. */
    void (*enqueue)(const Bench *bench);
    /* The result after one step, in plain C. `expected` starts as zeros. */
    void (*reference)(const Bench *bench, double *expected);
} Workload;

/* Each ends with an entry that has no name. */
extern const Workload elementwise_workloads[], view_workloads[], reduction_workloads[],
    overhead_workloads[], fourier_workloads[];

enum { STREAM_X, STREAM_Z, STREAM_U, STREAM_V, STREAM_INDEX, STREAM_FIELDS };

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check(clv_status status);
void *allocate(int64_t count, size_t item_bytes); /* zeroed */

uint64_t random_bits(int stream, int64_t position);

/* Nearly normal, and exact in float32. */
double input(int stream, int64_t position);

/* The first `count` inputs of a stream on the host, as `dtype`. */
void *host_inputs(clv_dtype dtype, int stream, int64_t count);

clv_array *device_inputs(const Bench *bench, int stream, int rank, const int64_t *dims);
clv_array *device_zeros(const Bench *bench, int rank, const int64_t *dims);

static inline int64_t element_bytes(const Bench *bench, int64_t count) {
    return count * (int64_t)clv_dtype_size(bench->dtype);
}

static inline Statement assignment(clv_array *destination, clv_array *source) {
    return (Statement){1, {destination}, {source}};
}

static inline clv_array *every(clv_array *a, int axis, int64_t step) {
    return clv_slice(a, axis, CLV_NONE, CLV_NONE, step);
}

/* x and z hold inputs and y zeros: vectors of `count`, or matrices of `rows` by `columns`. Each
 * sets `bytes` for reading two of them and writing one. */
void prepare_vectors(Bench *bench);
void prepare_matrices(Bench *bench);

void reference_copy(const Bench *bench, double *expected);
void reference_triad(const Bench *bench, double *expected);
Statement build_triad(const Bench *bench);

/* Fills bare.x, bare.y and bare.z with `count` inputs each. */
void bare_prepare_buffers(Bench *bench);

/* Reads bare.y, as float32, and releases all of `bare`. */
void bare_read(const Bench *bench, float *out, size_t bytes);
void bare_release(Bare *bare);
void direct_transform_release(DirectTransform *transform);

#endif
