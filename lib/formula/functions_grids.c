/* Grids of coordinates, and the triangles and diagonals of matrices. */
#include "api/check.h"
#include "formula/functions.h"

static Datum meshgrid(const Invocation *call, const Argument *a) {
    static const char *const orders[] = {[CLV_GRID_XY] = "xy", [CLV_GRID_IJ] = "ij", NULL};
    int indexing = choose_word(&a[2], "indexing", orders);
    size_t count = 0;
    clv_array **grids = indexing < 0 ? NULL : arrays_of(call->ctx, a[0].datum, &count);
    if (!grids || clv_meshgrid(count, grids, (clv_grid_indexing)indexing, a[1].flag, grids))
        return FAILED_DATUM;
    return datum_tuple_of(count, grids);
}

static Datum indices(const Invocation *call, const Argument *a) {
    clv_dtype dtype = dtype_or(&a[1], CLV_I64);
    if (!a[2].flag)
        return datum_of(clv_indices(call->ctx, dtype, a[0].count, a[0].integers));
    if (check_rank(a[0].count))
        return FAILED_DATUM;
    size_t count = (size_t)a[0].count;
    clv_array *lines[CLV_MAX_RANK];
    for (size_t k = 0; k < count; k++)
        lines[k] = clv_indices(call->ctx, dtype, 1, &a[0].integers[k]);
    return clv_meshgrid(count, lines, CLV_GRID_IJ, true, lines) ? FAILED_DATUM
                                                                : datum_tuple_of(count, lines);
}

static Datum unravel_index(const Invocation *call, const Argument *a) {
    (void)call;
    static const char *const orders[] = {"C", "F", NULL};
    int reversed = choose_word(&a[2], "order", orders);
    if (reversed < 0)
        return FAILED_DATUM;
    int rank = a[1].count;
    int64_t dims[MAX_INTEGERS];
    for (int k = 0; k < rank; k++)
        dims[k] = a[1].integers[reversed ? rank - 1 - k : k];
    clv_array *rows = clv_unravel_index(a[0].array, rank, dims);
    Datum coordinates = datum_of(reversed ? clv_flip(rows, CLV_DIMS(0)) : rows);
    return unpack_datum(&coordinates);
}

static Datum broadcast_shapes(const Invocation *call, const Argument *a) {
    Shape joint = {0};
    for (size_t k = 0; a[0].datum && k < a[0].datum->sequence->count; k++) {
        Argument lengths;
        Shape shape;
        if (convert_integers(&a[0].datum->sequence->items[k], "a length", &lengths) ||
            check_shape(lengths.count, lengths.integers, &shape) ||
            shape_broadcast(&joint, &shape, &joint))
            return FAILED_DATUM;
    }
    clv_array *model = clv_broadcast_to(clv_bool(call->ctx, false), joint.rank, joint.dims);
    return model ? shape_datum(model) : FAILED_DATUM;
}

#define OFFSET OPTIONAL(k, INTEGER, 0)

/* clang-format off */
const Function grid_functions[] = {
    {"meshgrid", meshgrid,
     {OPTIONAL(xi, REST, 0), KEYWORD(sparse, FLAG, false), KEYWORD(indexing, DATUM, 0)}, {0}},
    {"indices", indices,
     {REQUIRED(dimensions, INTEGERS), OPTIONAL(dtype, DTYPE, 0), OPTIONAL(sparse, FLAG, false)},
     {0}},
    {"unravel_index", unravel_index,
     {REQUIRED(indices, INDICES), REQUIRED(shape, INTEGERS), OPTIONAL(order, DATUM, 0)}, {0}},
    {"argwhere", apply_unary, {REQUIRED(a, ARRAY)}, {.unary = clv_argwhere}},
    {"broadcast_shapes", broadcast_shapes, {OPTIONAL(args, REST, 0)}, {0}},
    {"tril", apply_with_integer, {REQUIRED(m, ARRAY), OFFSET}, {.with_integer = clv_tril}},
    {"triu", apply_with_integer, {REQUIRED(m, ARRAY), OFFSET}, {.with_integer = clv_triu}},
    {"diag", apply_with_integer, {REQUIRED(v, ARRAY), OFFSET}, {.with_integer = clv_diag}},
    {0},
};
/* clang-format on */
