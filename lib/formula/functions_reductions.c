/* Reductions, running totals and sorting. */
#include "formula/functions.h"

#include <string.h>

/* From the arguments a, axis and keepdims. */
static Datum reduce(const Invocation *call, const Argument *a) {
    return datum_of(call->function->api.reduce(a[0].array, a[1].count, a[1].integers, a[2].flag));
}

#define SECOND_IS_AXIS                                                                           \
    "the second argument is an axis; to choose between two numbers or arrays, write minimum(a, " \
    "b) or maximum(a, b)"

static Datum extreme(const Invocation *call, const Argument *a) {
    const Datum *axis = a[1].datum;
    if (axis && (datum_is_host_number(a[0].datum) || (axis->kind == DATUM_ARRAY && !axis->keyword)))
        return error_datum(CLV_ERR_ARGUMENT, SECOND_IS_AXIS);
    Argument arguments[] = {a[0], a[1], a[2]};
    if (axis && convert_integers(axis, "axis", &arguments[1]) != CLV_OK)
        return FAILED_DATUM;
    Datum result = reduce(call, arguments);
    if (result.kind == DATUM_FAILED && error_last() == CLV_ERR_SHAPE && axis && !axis->keyword &&
        datum_is_integer(axis) && clv_size(a[0].array) > 0)
        error_set(CLV_ERR_SHAPE, "%s; " SECOND_IS_AXIS, error_message());
    return result;
}

/* Converts `result` back to the `dtype` that was asked for, since a sum of narrow integers comes
 * out wider. */
static Datum narrowed(clv_array *result, const Argument *dtype) {
    bool differs = result && clv_dtype_of(result) != dtype->dtype;
    return datum_of(differs ? converted(result, dtype) : result);
}

static Datum reduce_as(const Invocation *call, const Argument *a) {
    clv_array *elements = converted(a[0].array, &a[2]);
    return narrowed(call->function->api.reduce(elements, a[1].count, a[1].integers, a[3].flag),
                    &a[2]);
}

/* Returns false, with an error, for an integer `dtype`. With one, NumPy's mean, var and std
 * truncate their partial results, which is not imitated. */
static bool is_inexact(const Argument *dtype) {
    if (dtype->datum && dtypes[dtype->dtype].kind < KIND_FLOAT)
        error_set(CLV_ERR_TYPE, "this dtype must be a floating type; convert the result instead");
    return !dtype->datum || dtypes[dtype->dtype].kind >= KIND_FLOAT;
}

static Datum mean(const Invocation *call, const Argument *a) {
    return is_inexact(&a[2]) ? reduce_as(call, a) : FAILED_DATUM;
}

static Datum spread(const Invocation *call, const Argument *a) {
    if (!is_inexact(&a[2]))
        return FAILED_DATUM;
    if (a[3].real != 0 && a[5].datum)
        return error_datum(CLV_ERR_ARGUMENT, "ddof and correction are the same; give one of them");
    return narrowed(call->function->api.spread(converted(a[0].array, &a[2]), a[1].count,
                                               a[1].integers, a[4].flag, a[3].real + a[5].real),
                    &a[2]);
}

static Datum vector_norm(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_vector_norm(a[0].array, a[1].count, a[1].integers, a[2].flag, a[3].real));
}

static Datum normalise(const Invocation *call, const Argument *a) {
    return datum_of(call->function->api.over(a[0].array, a[1].count, a[1].integers));
}

static Datum compare(const Invocation *call, const Argument *a) {
    return datum_of(
        call->function->api.compare(a[0].array, a[1].array, a[2].real, a[3].real, a[4].flag));
}

static Datum scan(const Invocation *call, const Argument *a) {
    clv_array *lines = flat_unless(converted(a[0].array, &a[2]), &a[1]);
    return narrowed(call->function->api.along(lines, a[1].axis), &a[2]);
}

/* nansum, nanprod and their running forms. With an integer `dtype`, NaN must be replaced before the
 * conversion, after which it could not be recognised. */
static Datum total_of_numbers(const Invocation *call, const Argument *a) {
    const Function *row = call->function;
    Argument arguments[] = {a[0], a[1], a[2], a[3]};
    bool multiplies = strstr(row->name, "prod");
    if (a[2].datum && dtypes[a[2].dtype].kind < KIND_FLOAT)
        arguments[0].array =
            clv_where(clv_isnan(a[0].array), clv_bool(call->ctx, multiplies), a[0].array);
    return (row->parameters[1].conversion == AS_AXIS ? scan : reduce_as)(call, arguments);
}

static Datum cumulative(const Invocation *call, const Argument *a) {
    if ((!a[1].datum || a[1].datum->kind == DATUM_NONE) && clv_rank(a[0].array) > 1)
        return error_datum(CLV_ERR_ARGUMENT, "an array of several axes needs an axis here");
    clv_array *lines = converted(a[0].array, &a[2]);
    lines = clv_rank(a[0].array) == 0 ? clv_ravel(lines) : lines;
    return narrowed(call->function->api.along_with_flag(lines, a[1].axis, a[3].flag), &a[2]);
}

static Datum array_equal(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_array_equal(a[0].array, a[1].array, a[2].flag));
}

/* Maps numbers to ones that sort in the opposite order, except that NaN stays last. Applied twice,
 * it gives the numbers back. */
static clv_array *mirrored(clv_array *a) {
    bool inexact = clv_isdtype(clv_dtype_of(a), CLV_KIND_REAL | CLV_KIND_COMPLEX);
    return inexact ? clv_negative(a) : clv_bitwise_invert(a);
}

static Datum sort(const Invocation *call, const Argument *a) {
    /* A stable sort is a right answer for each of these. */
    static const char *const kinds[] = {"stable", "quicksort", "mergesort", "heapsort", NULL};
    if (choose_word(&a[2], "kind", kinds) < 0)
        return FAILED_DATUM;
    clv_array *lines = a[1].datum ? flat_unless(a[0].array, &a[1]) : a[0].array;
    bool descending = a[4].flag;
    clv_array *result = call->function->api.along(descending ? mirrored(lines) : lines, a[1].axis);
    return datum_of(descending && call->function->api.along == clv_sort ? mirrored(result)
                                                                        : result);
}

static Datum searchsorted(const Invocation *call, const Argument *a) {
    (void)call;
    static const char *const sides[] = {"left", "right", NULL};
    int side = choose_word(&a[2], "side", sides);
    return datum_of(side < 0 ? NULL : clv_searchsorted(a[0].array, a[1].array, side == 1));
}

static Datum bincount(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(a[1].datum ? clv_bincount_weighted(a[0].array, a[1].array, a[2].integer)
                               : clv_bincount(a[0].array, a[2].integer));
}

#define A REQUIRED(a, ARRAY)
#define B REQUIRED(b, ARRAY)
#define AXES OPTIONAL(axis, INTEGERS, 0)
#define DTYPE OPTIONAL(dtype, DTYPE, 0)
#define KEEPDIMS KEYWORD(keepdims, FLAG, false)
#define OVERWRITE KEYWORD(overwrite_input, FLAG, false)
#define FREEDOM KEYWORD(ddof, REAL, 0), KEEPDIMS, KEYWORD(correction, REAL, 0)
#define TOLERANCES \
    OPTIONAL(rtol, REAL, 1e-5), OPTIONAL(atol, REAL, 1e-8), OPTIONAL(equal_nan, FLAG, false)
#define CUMULATIVE                                                        \
    REQUIRED(x, ARRAY), KEYWORD(axis, AXIS, 0), KEYWORD(dtype, DTYPE, 0), \
        KEYWORD(include_initial, FLAG, false)
#define ORDERING                                                                     \
    OPTIONAL(axis, AXIS, -1), OPTIONAL(kind, DATUM, 0), KEYWORD(stable, FLAG, true), \
        KEYWORD(descending, FLAG, false)

/* clang-format off */
const Function reduction_functions[] = {
    {"sum", reduce_as, {A, AXES, DTYPE, KEEPDIMS}, {.reduce = clv_sum_axes}},
    {"prod", reduce_as, {A, AXES, DTYPE, KEEPDIMS}, {.reduce = clv_prod_axes}},
    {"mean", mean, {A, AXES, DTYPE, KEEPDIMS}, {.reduce = clv_mean_axes}},
    {"var", spread, {A, AXES, DTYPE, FREEDOM}, {.spread = clv_var_axes}},
    {"std", spread, {A, AXES, DTYPE, FREEDOM}, {.spread = clv_std_axes}},
    {"min", extreme, {A, OPTIONAL(axis, DATUM, 0), KEEPDIMS}, {.reduce = clv_min_axes}},
    {"max", extreme, {A, OPTIONAL(axis, DATUM, 0), KEEPDIMS}, {.reduce = clv_max_axes}},
    {"amin", extreme, {A, OPTIONAL(axis, DATUM, 0), KEEPDIMS}, {.reduce = clv_min_axes}},
    {"amax", extreme, {A, OPTIONAL(axis, DATUM, 0), KEEPDIMS}, {.reduce = clv_max_axes}},
    {"argmin", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_argmin_axes}},
    {"argmax", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_argmax_axes}},
    {"any", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_any_axes}},
    {"all", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_all_axes}},
    {"count_nonzero", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_count_nonzero_axes}},
    {"logsumexp", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_logsumexp_axes}},
    {"vector_norm", vector_norm,
     {A, KEYWORD(axis, INTEGERS, 0), KEEPDIMS, KEYWORD(ord, REAL, 2)}, {0}},
    {"softmax", normalise, {REQUIRED(x, ARRAY), AXES}, {.over = clv_softmax}},
    {"log_softmax", normalise, {REQUIRED(x, ARRAY), AXES}, {.over = clv_log_softmax}},
    {"isclose", compare, {A, B, TOLERANCES}, {.compare = clv_isclose}},
    {"allclose", compare, {A, B, TOLERANCES}, {.compare = clv_allclose}},
    {"array_equal", array_equal,
     {REQUIRED(a1, ARRAY), REQUIRED(a2, ARRAY), OPTIONAL(equal_nan, FLAG, false)}, {0}},

    {"median", reduce, {A, AXES, KEEPDIMS, OVERWRITE}, {.reduce = clv_median}},
    {"nanmedian", reduce, {A, AXES, KEEPDIMS, OVERWRITE}, {.reduce = clv_nanmedian}},
    {"nansum", total_of_numbers, {A, AXES, DTYPE, KEEPDIMS}, {.reduce = clv_nansum}},
    {"nanprod", total_of_numbers, {A, AXES, DTYPE, KEEPDIMS}, {.reduce = clv_nanprod}},
    {"nanmean", mean, {A, AXES, DTYPE, KEEPDIMS}, {.reduce = clv_nanmean}},
    {"nanvar", spread, {A, AXES, DTYPE, FREEDOM}, {.spread = clv_nanvar}},
    {"nanstd", spread, {A, AXES, DTYPE, FREEDOM}, {.spread = clv_nanstd}},
    {"nanmin", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_nanmin}},
    {"nanmax", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_nanmax}},
    {"nanargmin", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_nanargmin}},
    {"nanargmax", reduce, {A, AXES, KEEPDIMS}, {.reduce = clv_nanargmax}},
    {"nancumsum", total_of_numbers, {A, OPTIONAL(axis, AXIS, 0), DTYPE}, {.along = clv_nancumsum}},
    {"nancumprod", total_of_numbers,
     {A, OPTIONAL(axis, AXIS, 0), DTYPE}, {.along = clv_nancumprod}},

    {"cumsum", scan, {A, OPTIONAL(axis, AXIS, 0), DTYPE}, {.along = clv_cumsum}},
    {"cumprod", scan, {A, OPTIONAL(axis, AXIS, 0), DTYPE}, {.along = clv_cumprod}},
    {"cumulative_sum", cumulative, {CUMULATIVE}, {.along_with_flag = clv_cumulative_sum}},
    {"cumulative_prod", cumulative, {CUMULATIVE}, {.along_with_flag = clv_cumulative_prod}},
    {"sort", sort, {A, ORDERING}, {.along = clv_sort}},
    {"argsort", sort, {A, ORDERING}, {.along = clv_argsort}},
    {"searchsorted", searchsorted, {A, REQUIRED(v, ARRAY), OPTIONAL(side, DATUM, 0)}, {0}},
    {"bincount", bincount,
     {REQUIRED(x, INDICES), OPTIONAL(weights, ARRAY, 0), OPTIONAL(minlength, INTEGER, 0)}, {0}},
    {0},
};
/* clang-format on */
