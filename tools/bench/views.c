/* Workloads that read or write through views. */
#include "bench.h"

static void prepare_transpose(Bench *b) {
    prepare_matrices(b);
    b->x = clv_reshape(b->x, CLV_DIMS(b->columns, b->rows));
}

static Statement build_transpose(const Bench *b) {
    return assignment(b->y, clv_add(clv_transpose(b->x), b->z));
}

static void reference_transpose(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count; k++)
        expected[k] =
            input(STREAM_X, k % b->columns * b->rows + k / b->columns) + input(STREAM_Z, k);
}

static void prepare_stencil(Bench *b) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->rows, b->columns));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->rows, b->columns));
    b->bytes = element_bytes(b, b->count + (b->rows - 2) * (b->columns - 2));
}

static clv_array *interior(const Bench *b, clv_array *grid, int down, int right) {
    return clv_slice(clv_slice(grid, 0, 1 + down, b->rows - 1 + down, 1), 1, 1 + right,
                     b->columns - 1 + right, 1);
}

static Statement build_stencil(const Bench *b) {
    clv_array *sum = clv_add(interior(b, b->x, -1, 0), interior(b, b->x, 1, 0));
    sum = clv_add(clv_add(sum, interior(b, b->x, 0, -1)), interior(b, b->x, 0, 1));
    return assignment(interior(b, b->y, 0, 0), clv_mul(clv_num(b->ctx, 0.25), sum));
}

static void reference_stencil(const Bench *b, double *expected) {
    for (int64_t row = 1; row < b->rows - 1; row++)
        for (int64_t k = row * b->columns + 1; k < (row + 1) * b->columns - 1; k++)
            expected[k] =
                0.25 * (input(STREAM_X, k - b->columns) + input(STREAM_X, k + b->columns) +
                        input(STREAM_X, k - 1) + input(STREAM_X, k + 1));
}

/* Its first `count` entries are distinct random indices below `length`. */
static int32_t *distinct_indices(int64_t count, int64_t length) {
    int32_t *indices = allocate(length, sizeof *indices);
    for (int64_t k = 0; k < length; k++)
        indices[k] = (int32_t)k;
    for (int64_t k = 0; k < count; k++) {
        int64_t other =
            k + (int64_t)(random_bits(STREAM_INDEX, length + k) % (uint64_t)(length - k));
        int32_t kept = indices[k];
        indices[k] = indices[other];
        indices[other] = kept;
    }
    return indices;
}

static void prepare_nested(Bench *b) {
    int64_t picks = b->count / 4;
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->count));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->count));
    b->targets = distinct_indices(picks, b->count / 2);
    b->places = distinct_indices(picks, b->count);
    b->u = clv_from_host(b->ctx, CLV_I32, CLV_DIMS(picks), b->targets);
    b->v = clv_from_host(b->ctx, CLV_I32, CLV_DIMS(picks), b->places);
    b->table_bytes = 2 * picks * (int64_t)sizeof(int32_t);
    b->bytes = element_bytes(b, 2 * picks) + b->table_bytes;
}

static Statement build_nested(const Bench *b) {
    return assignment(clv_take(every(b->y, 0, 2), 0, b->u),
                      clv_mul(clv_num(b->ctx, 2), clv_take(every(b->x, 0, -1), 0, b->v)));
}

static void reference_nested(const Bench *b, double *expected) {
    for (int64_t k = 0; k < b->count / 4; k++)
        expected[2 * (int64_t)b->targets[k]] = 2 * input(STREAM_X, b->count - 1 - b->places[k]);
}

static void prepare_deep(Bench *b) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->count));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->rows - 1, b->columns / 2));
    b->bytes = element_bytes(b, 3 * clv_size(b->y)); /* the skipped elements share cache lines */
}

static Statement build_deep(const Bench *b) {
    clv_array *cube = clv_reshape(b->x, CLV_DIMS(b->rows / 16, b->columns / 16, 256));
    clv_array *turned = every(clv_permute(cube, CLV_DIMS(1, 0, 2)), 0, -1);
    clv_array *square = clv_reshape(turned, CLV_DIMS(b->rows, b->columns));
    return assignment(
        b->y, clv_mul(clv_num(b->ctx, 2), every(clv_slice(square, 0, 1, CLV_NONE, 1), 1, 2)));
}

static void reference_deep(const Bench *b, double *expected) {
    int64_t planes = b->rows / 16, lines = b->columns / 16;
    for (int64_t k = b->columns; k < b->count; k += 2) {
        int64_t line = lines - 1 - k / 256 / planes, plane = k / 256 % planes;
        *expected++ = 2 * input(STREAM_X, (plane * lines + line) * 256 + k % 256);
    }
}

static void prepare_slice(Bench *b) {
    b->x = device_inputs(b, STREAM_X, CLV_DIMS(b->count));
    b->result = b->y = device_zeros(b, CLV_DIMS(b->count / 2 - 8));
    b->bytes = element_bytes(b, 3 * clv_size(b->y));
}

static Statement build_slice(const Bench *b) {
    return assignment(b->y, clv_mul(clv_num(b->ctx, 2), clv_slice(b->x, 0, 9, -7, 2)));
}

/* Ten views that come to the one slice above. */
static Statement build_stacked(const Bench *b) {
    clv_array *view = clv_slice(every(b->x, 0, -1), 0, 2, CLV_NONE, 1);
    view = clv_slice(every(view, 0, -1), 0, 4, CLV_NONE, 1);
    view = clv_at(clv_transpose(clv_reshape(view, CLV_DIMS(-1, 2))), 0, 1);
    view = every(clv_slice(every(view, 0, -1), 0, 3, -2, 1), 0, -1);
    return assignment(b->y, clv_mul(clv_num(b->ctx, 2), view));
}

static void reference_slice(const Bench *b, double *expected) {
    for (int64_t k = 9; k < b->count - 7; k += 2)
        *expected++ = 2 * input(STREAM_X, k);
}

const Workload view_workloads[] = {
    {"transpose", "Y = X.T + Z", prepare_transpose, build_transpose, NULL, reference_transpose},
    {"stencil", "Y[1:-1,1:-1] = 0.25*(four shifted slices of X)", prepare_stencil, build_stencil,
     NULL, reference_stencil},
    {"nested", "y[::2][p] = 2*x[::-1][q]", prepare_nested, build_nested, NULL, reference_nested},
    {"deep", "D = 2*x.reshape(256,256,256).transpose(1,0,2)[::-1].reshape(4096,4096)[1:,::2]",
     prepare_deep, build_deep, NULL, reference_deep},
    {"slice", "y = 2*x[9:-7:2]", prepare_slice, build_slice, NULL, reference_slice},
    {"stacked", "the same slice, as ten stacked views", prepare_slice, build_stacked, NULL,
     reference_slice},
    {0},
};
