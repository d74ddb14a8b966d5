/* Differences, derivatives, integrals and interpolation of samples, and polynomials. */
#include "api/check.h"
#include "api/handle.h"
#include "formula/functions.h"

/* `lines` with `end` joined on, before or after. One number stands for a whole slice. */
static clv_array *with_end(clv_array *lines, int axis, const Argument *end, bool after) {
    if (!lines || !end->datum)
        return lines;
    Shape slice = shape_with_unit_axes(handle_shape(lines), 1U << axis);
    clv_array *part =
        clv_rank(end->array) ? end->array : clv_broadcast_to(end->array, slice.rank, slice.dims);
    return clv_concatenate(CLV_ARRAYS(after ? lines : part, after ? part : lines), axis);
}

static Datum diff(const Invocation *call, const Argument *a) {
    (void)call;
    int axis;
    clv_array *lines = a[0].array;
    if (!has_axis(&a[2]) || check_axis(a[2].axis, clv_rank(lines), &axis))
        return FAILED_DATUM;
    if (a[1].integer > 0)
        lines = with_end(with_end(lines, axis, &a[3], false), axis, &a[4], true);
    return datum_of(clv_diff(lines, axis, a[1].integer));
}

static Datum gradient(const Invocation *call, const Argument *a) {
    int rank = clv_rank(a[0].array);
    AxisSet listed;
    if (check_axes(a[2].count, a[2].integers, rank, &listed))
        return FAILED_DATUM;
    size_t count = (size_t)(a[2].datum ? a[2].count : rank);
    size_t given = a[1].datum ? a[1].datum->sequence->count : 0;
    Datum slopes[CLV_MAX_RANK];
    for (size_t k = 0; k < count; k++) {
        clv_array *spacing =
            given ? datum_to_array(call->ctx, &a[1].datum->sequence->items[k % given])
                  : clv_num(call->ctx, 1);
        if (spacing && given && given != count && (given > 1 || clv_rank(spacing) > 0))
            return error_datum(CLV_ERR_ARGUMENT,
                               "gradient takes one number as the spacing of all %zu axes, or a "
                               "number or coordinates for each",
                               count);
        int axis = a[2].datum ? (int)a[2].integers[k] : (int)k;
        int order = a[3].integer == 1 || a[3].integer == 2 ? (int)a[3].integer : 0;
        if (datum_status(slopes[k] = datum_of(clv_gradient(a[0].array, axis, spacing, order))))
            return FAILED_DATUM;
    }
    return count == 1 ? slopes[0] : datum_sequence(DATUM_TUPLE, count, slopes);
}

static Datum trapezoid(const Invocation *call, const Argument *a) {
    int axis = a[3].axis;
    if (!has_axis(&a[3]))
        return FAILED_DATUM;
    if (a[1].datum)
        return datum_of(clv_trapezoid_at(a[0].array, axis, a[1].array));
    return datum_of(
        clv_trapezoid(a[0].array, axis, a[2].datum ? a[2].array : clv_num(call->ctx, 1)));
}

static Datum interp(const Invocation *call, const Argument *a) {
    (void)call;
    clv_array *fp = a[2].array;
    if (a[5].datum)
        return datum_of(clv_interp_periodic(a[0].array, a[1].array, fp, a[5].real));
    if ((!a[3].datum && !a[4].datum) || clv_rank(fp) != 1 || clv_size(fp) == 0)
        return datum_of(clv_interp(a[0].array, a[1].array, fp));
    return datum_of(clv_interp_with(a[0].array, a[1].array, fp,
                                    a[3].datum ? a[3].array : clv_at(fp, 0, 0),
                                    a[4].datum ? a[4].array : clv_at(fp, 0, -1)));
}

/* clang-format off */
const Function calculus_functions[] = {
    {"diff", diff,
     {REQUIRED(a, ARRAY), OPTIONAL(n, INTEGER, 1), OPTIONAL(axis, AXIS, -1),
      OPTIONAL(prepend, ARRAY, 0), OPTIONAL(append, ARRAY, 0)}, {0}},
    {"gradient", gradient,
     {REQUIRED(f, ARRAY), OPTIONAL(varargs, REST, 0), KEYWORD(axis, INTEGERS, 0),
      KEYWORD(edge_order, INTEGER, 1)}, {0}},
    {"trapezoid", trapezoid,
     {REQUIRED(y, ARRAY), OPTIONAL(x, ARRAY, 0), OPTIONAL(dx, ARRAY, 0),
      OPTIONAL(axis, AXIS, -1)}, {0}},
    {"interp", interp,
     {REQUIRED(x, ARRAY), REQUIRED(xp, ARRAY), REQUIRED(fp, ARRAY), OPTIONAL(left, ARRAY, 0),
      OPTIONAL(right, ARRAY, 0), OPTIONAL(period, REAL, 0)}, {0}},
    {"polyval", apply_binary, {REQUIRED(p, ARRAY), REQUIRED(x, ARRAY)}, {.binary = clv_polyval}},
    {0},
};
/* clang-format on */
