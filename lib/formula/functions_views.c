/* Functions that give views. */
#include "api/check.h"
#include "formula/functions.h"

static Datum over(const Invocation *call, const Argument *a) {
    return datum_of(call->function->api.over(a[0].array, a[1].count, a[1].integers));
}

static Datum transpose(const Invocation *call, const Argument *a) {
    return a[1].datum ? over(call, a) : datum_of(clv_transpose(a[0].array));
}

static clv_array *flipud(clv_array *a) {
    return clv_flip(a, CLV_DIMS(0));
}

static clv_array *fliplr(clv_array *a) {
    return clv_flip(a, CLV_DIMS(1));
}

static Datum swapaxes(const Invocation *call, const Argument *a) {
    (void)call;
    if (!has_axis(&a[1]) || !has_axis(&a[2]))
        return FAILED_DATUM;
    return datum_of(clv_swapaxes(a[0].array, a[1].axis, a[2].axis));
}

static Datum diagonal(const Invocation *call, const Argument *a) {
    (void)call;
    if (!has_axis(&a[2]) || !has_axis(&a[3]))
        return FAILED_DATUM;
    return datum_of(clv_diagonal(a[0].array, a[1].integer, a[2].axis, a[3].axis));
}

static Datum trace(const Invocation *call, const Argument *a) {
    (void)call;
    if (!has_axis(&a[2]) || !has_axis(&a[3]))
        return FAILED_DATUM;
    return datum_of(clv_trace(a[0].array, a[1].integer, a[2].axis, a[3].axis));
}

/* Axis number k of a list, counted from the start; -1 with an error if there is no such axis. */
static int listed_axis(const Argument *axes, int k, int rank) {
    int axis = 0;
    return check_axis(axes->integers[k], rank, &axis) ? -1 : axis;
}

static Datum moveaxis(const Invocation *call, const Argument *a) {
    (void)call;
    int rank = clv_rank(a[0].array);
    if (a[1].count != a[2].count)
        return error_datum(CLV_ERR_ARGUMENT, "source and destination differ in length");
    AxisSet moved, taken;
    if (check_axes(a[1].count, a[1].integers, rank, &moved) ||
        check_axes(a[2].count, a[2].integers, rank, &taken))
        return FAILED_DATUM;
    int64_t order[CLV_MAX_RANK];
    for (int k = 0; k < a[1].count; k++)
        order[listed_axis(&a[2], k, rank)] = listed_axis(&a[1], k, rank);
    for (int place = 0, axis = 0; place < rank; place++) {
        while (axes_have(moved, axis))
            axis++;
        if (!axes_have(taken, place))
            order[place] = axis++;
    }
    return datum_of(clv_permute(a[0].array, rank, order));
}

static Datum expand_dims(const Invocation *call, const Argument *a) {
    (void)call;
    clv_array *view = a[0].array;
    int rank = clv_rank(view) + a[1].count;
    AxisSet axes;
    if (check_rank(rank) || check_axes(a[1].count, a[1].integers, rank, &axes))
        return FAILED_DATUM;
    for (int axis = 0; axis < rank; axis++)
        if (axes_have(axes, axis))
            view = clv_expand_dims(view, axis);
    return datum_of(view);
}

static Datum roll(const Invocation *call, const Argument *a) {
    (void)call;
    clv_array *view = a[0].array;
    int rank = clv_rank(view);
    int shifts = a[1].count;
    int axes = a[2].datum ? a[2].count : 1;
    if (shifts != axes && shifts != 1 && axes != 1)
        return error_datum(CLV_ERR_ARGUMENT, "%d shifts don't match %d axes", shifts, axes);
    view = flat_unless(view, &a[2]);
    for (int k = 0; view && k < (shifts == 1 ? axes : shifts); k++) {
        int axis = a[2].datum ? listed_axis(&a[2], k % axes, rank) : 0;
        view = axis < 0 ? NULL : clv_roll(view, axis, a[1].integers[k % shifts]);
    }
    return datum_of(a[2].datum ? view : clv_reshape(view, rank, clv_shape(a[0].array)));
}

static Datum sliding_window_view(const Invocation *call, const Argument *a) {
    (void)call;
    clv_array *view = a[0].array;
    int rank = clv_rank(view);
    int axes = a[2].datum ? a[2].count : rank;
    if (a[1].count != axes)
        return error_datum(CLV_ERR_ARGUMENT, "%d window lengths don't match %d axes; give axis",
                           a[1].count, axes);
    for (int k = 0; view && k < axes; k++) {
        int axis = a[2].datum ? listed_axis(&a[2], k, rank) : k;
        view = axis < 0 ? NULL : clv_sliding_window(view, axis, a[1].integers[k]);
    }
    return datum_of(view);
}

static Datum reinterpret(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(a[1].datum ? clv_reinterpret(a[0].array, a[1].dtype) : a[0].array);
}

static Datum take(const Invocation *call, const Argument *a) {
    (void)call;
    static const char *const modes[] = {
        [CLV_INDEX_CHECK] = "raise", [CLV_INDEX_WRAP] = "wrap", [CLV_INDEX_CLIP] = "clip", NULL};
    int mode = choose_word(&a[3], "mode", modes);
    if (mode < 0)
        return FAILED_DATUM;
    return datum_of(
        clv_take_mode(flat_unless(a[0].array, &a[2]), a[2].axis, a[1].array, (clv_index_mode)mode));
}

static Datum take_along_axis(const Invocation *call, const Argument *a) {
    (void)call;
    clv_array *lines = a[2].datum ? flat_unless(a[0].array, &a[2]) : a[0].array;
    return datum_of(clv_take_along_axis(lines, a[2].axis, a[1].array));
}

static Datum nonzero(const Invocation *call, const Argument *a) {
    (void)call;
    Datum coordinates = datum_of(clv_nonzero(a[0].array));
    return unpack_datum(&coordinates);
}

#define A REQUIRED(a, ARRAY)
#define DIAGONAL OPTIONAL(offset, INTEGER, 0), OPTIONAL(axis1, AXIS, 0), OPTIONAL(axis2, AXIS, 1)

/* clang-format off */
const Function view_functions[] = {
    {"reshape", over, {A, REQUIRED(shape, SPREAD)}, {.over = clv_reshape}},
    {"ravel", apply_unary, {A}, {.unary = clv_ravel}},
    {"squeeze", over, {A, OPTIONAL(axis, INTEGERS, 0)}, {.over = clv_squeeze}},
    {"expand_dims", expand_dims, {A, REQUIRED(axis, INTEGERS)}, {0}},
    {"transpose", transpose, {A, OPTIONAL(axes, SPREAD, 0)}, {.over = clv_permute}},
    {"permute_dims", transpose, {A, OPTIONAL(axes, INTEGERS, 0)}, {.over = clv_permute}},
    {"matrix_transpose", apply_unary, {A}, {.unary = clv_matrix_transpose}},
    {"swapaxes", swapaxes, {A, REQUIRED(axis1, AXIS), REQUIRED(axis2, AXIS)}, {0}},
    {"moveaxis", moveaxis, {A, REQUIRED(source, INTEGERS), REQUIRED(destination, INTEGERS)}, {0}},
    {"flip", over, {A, OPTIONAL(axis, INTEGERS, 0)}, {.over = clv_flip}},
    {"flipud", apply_unary, {A}, {.unary = flipud}},
    {"fliplr", apply_unary, {A}, {.unary = fliplr}},
    {"roll", roll, {A, REQUIRED(shift, INTEGERS), OPTIONAL(axis, INTEGERS, 0)}, {0}},
    {"diagonal", diagonal, {A, DIAGONAL}, {0}},
    {"trace", trace, {A, DIAGONAL}, {0}},
    {"broadcast_to", over, {A, REQUIRED(shape, INTEGERS)}, {.over = clv_broadcast_to}},
    {"sliding_window_view", sliding_window_view,
     {A, REQUIRED(window_shape, INTEGERS), OPTIONAL(axis, INTEGERS, 0)}, {0}},
    {"real", apply_unary, {A}, {.unary = clv_real}},
    {"imag", apply_unary, {A}, {.unary = clv_imag}},
    {"view", reinterpret, {A, OPTIONAL(dtype, DTYPE, 0)}, {0}},
    {"take", take,
     {A, REQUIRED(indices, INDICES), OPTIONAL(axis, AXIS, 0), KEYWORD(mode, DATUM, 0)}, {0}},
    {"take_along_axis", take_along_axis,
     {A, REQUIRED(indices, INDICES), OPTIONAL(axis, AXIS, -1)}, {0}},
    {"nonzero", nonzero, {A}, {0}},
    {"flatnonzero", apply_unary, {A}, {.unary = clv_flatnonzero}},
    {0},
};
/* clang-format on */
