/* Workloads on plain arrays, broadcast operands and records. */
#include "bench.h"

#include <math.h>

enum { AXES = 3, MOVING_FIELDS = 2 * AXES, PARTICLE_FIELDS = 8 };

static const double time_step = 0.01;
static const char *const field_names[PARTICLE_FIELDS] = {"x",  "y",  "z", "vx",
                                                         "vy", "vz", "m", "id"};

static void prepare_copy(Bench *b) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->count));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->count));
    b->bytes = element_bytes(b, 2 * b->count);
}

static Statement build_copy(const Bench *b) {
    return assignment(b->y, b->x);
}

void reference_copy(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++)
        expected[k] = input(STREAM_X, k);
}

Statement build_triad(const Bench *b) {
    return assignment(b->y, clv_add(clv_mul(clv_num(b->ctx, 0.5), b->x), b->z));
}

void reference_triad(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++)
        expected[k] = 0.5 * input(STREAM_X, k) + input(STREAM_Z, k);
}

static Statement build_math(const Bench *b) {
    clv_array *bell = clv_exp(clv_mul(clv_negative(b->x), b->x));
    return assignment(b->y, clv_add(clv_mul(bell, clv_sin(b->z)), clv_sqrt(clv_abs(b->x))));
}

static void reference_math(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++) {
        double x = input(STREAM_X, k);
        expected[k] = exp(-x * x) * sin(input(STREAM_Z, k)) + sqrt(fabs(x));
    }
}

static void prepare_broadcast(Bench *b) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->rows, b->columns));
    b->u = device_inputs(b, STREAM_U, CLV_DIMS(b->columns));
    b->v = device_inputs(b, STREAM_V, CLV_DIMS(b->rows, 1));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->rows, b->columns));
    b->bytes = element_bytes(b, 2 * b->count + b->rows + b->columns);
}

static Statement build_broadcast(const Bench *b) {
    return assignment(b->y, clv_add(clv_mul(b->x, b->u), b->v));
}

static void reference_broadcast(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++)
        expected[k] =
            input(STREAM_X, k) * input(STREAM_U, k % b->columns) + input(STREAM_V, k / b->columns);
}

/* The two small operands take alternate axes, so that no pair of axes collapses. */
static void prepare_rank6(Bench *b) {
    int64_t n = b->rows / 256;
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(n, n, 16, 16, 16, 16));
    b->u = device_inputs(b, STREAM_U, CLV_DIMS(1, n, 1, 16, 1, 16));
    b->v = device_inputs(b, STREAM_V, CLV_DIMS(n, 1, 16, 1, 16, 1));
    b->result = b->y = device_zeros(b, clv_rank(b->x), clv_shape(b->x));
    b->bytes = element_bytes(b, 2 * b->count + b->rows + b->columns);
}

static void reference_rank6(const Bench *b, double *expected) {
    int64_t n = b->rows / 256;
    for (int64_t k = 0; k < b->count; k++) {
        int64_t u = (k >> 16) % n * 256 + (k >> 8 & 15) * 16 + (k & 15);
        int64_t v = (k >> 16) / n * 256 + (k >> 12 & 15) * 16 + (k >> 4 & 15);
        expected[k] = input(STREAM_X, k) * input(STREAM_U, u) + input(STREAM_V, v);
    }
}

static int64_t particle_count(const Bench *b) {
    return b->count / 4;
}

static clv_array *particle_columns(const Bench *b, size_t fields) {
    clv_array *columns[PARTICLE_FIELDS];
    for (size_t field = 0; field < fields; field++)
        columns[field] = device_inputs(b, STREAM_FIELDS + (int)field, CLV_DIMS(particle_count(b)));
    if (fields == PARTICLE_FIELDS)
        columns[fields - 1] = clv_astype(columns[fields - 1], CLV_I32);
    return clv_columns_named(field_names, fields, columns);
}

/* The result is the positions and velocities, as columns that share their storage. */
static void prepare_particles(Bench *b, clv_array *particles) {
    b->y = particles;
    clv_array *fields[MOVING_FIELDS];
    for (int field = 0; field < MOVING_FIELDS; field++)
        fields[field] = clv_field(particles, field_names[field]);
    b->result = clv_columns_named(field_names, MOVING_FIELDS, fields);
}

static void prepare_aos(Bench *b) {
    clv_scope scope = clv_scope_begin(b->ctx);
    prepare_particles(
        b, clv_scope_return(scope, clv_to_structs(particle_columns(b, PARTICLE_FIELDS))));
    b->bytes = 2 * particle_count(b) * clv_item_size(b->y); /* whole cache lines move */
}

static void prepare_soa(Bench *b) {
    prepare_particles(b, particle_columns(b, MOVING_FIELDS));
    b->bytes = element_bytes(b, (MOVING_FIELDS + AXES) * particle_count(b));
}

static Statement build_push(const Bench *b) {
    Statement statement = {.count = AXES};
    clv_array *dt = clv_num(b->ctx, time_step);
    for (int axis = 0; axis < AXES; axis++) {
        clv_array *position = statement.destinations[axis] = clv_field(b->y, field_names[axis]);
        statement.sources[axis] =
            clv_add(position, clv_mul(dt, clv_field(b->y, field_names[AXES + axis])));
    }
    return statement;
}

static void reference_push(const Bench *b, double *expected) {
    for (int64_t k = 0; k < particle_count(b); k++) {
        for (int axis = 0; axis < AXES; axis++) {
            double velocity = input(STREAM_FIELDS + AXES + axis, k);
            expected[k * MOVING_FIELDS + axis] =
                input(STREAM_FIELDS + axis, k) + time_step * velocity;
            expected[k * MOVING_FIELDS + AXES + axis] = velocity;
        }
    }
}

const Workload elementwise_workloads[] = {
    {"copy", "y = x", prepare_copy, build_copy, NULL, reference_copy},
    {"triad", "y = a*x + z", prepare_vectors, build_triad, NULL, reference_triad},
    {"math", "y = exp(-x*x)*sin(z) + sqrt(abs(x))", prepare_vectors, build_math, NULL,
     reference_math},
    {"broadcast", "Y = X*row + col", prepare_broadcast, build_broadcast, NULL, reference_broadcast},
    {"rank6", "broadcast, on six axes that alternate between the small operands", prepare_rank6,
     build_broadcast, NULL, reference_rank6},
    {"aos", "P.x, P.y, P.z = P.x + dt*P.vx, ... on structs of eight fields", prepare_aos,
     build_push, NULL, reference_push},
    {"soa", "the same on columns", prepare_soa, build_push, NULL, reference_push},
    {0},
};
