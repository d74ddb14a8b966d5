/* Functions that give new stored arrays. */
#include "api/store.h"
#include "formula/functions.h"

static Datum array(const Invocation *call, const Argument *a) {
    return datum_of(datum_to_new_array(call->ctx, a[0].datum, a[1].dtype));
}

static Datum asarray(const Invocation *call, const Argument *a) {
    if (a[0].datum->kind != DATUM_ARRAY || datum_is_host_number(a[0].datum))
        return array(call, a);
    bool same = !a[1].datum || a[1].dtype == clv_dtype_of(a[0].datum->array);
    return same ? *a[0].datum : datum_of(clv_astype(a[0].datum->array, a[1].dtype));
}

static Datum copy_with(const Invocation *call, clv_array *(*how)(clv_array *), clv_array *array) {
    if (call->explanation && clv_explain_copy(array, call->explanation) != CLV_OK)
        return FAILED_DATUM;
    return datum_of(how(array));
}

static Datum copy(const Invocation *call, const Argument *a) {
    return copy_with(call, clv_copy, a[0].array);
}

static Datum flatten(const Invocation *call, const Argument *a) {
    return copy_with(call, copy_as_new_array, clv_ravel(a[0].array));
}

static Datum create(const Invocation *call, const Argument *a) {
    return datum_of(
        call->function->api.create(call->ctx, dtype_or(&a[1], CLV_F64), a[0].count, a[0].integers));
}

static Datum full(const Invocation *call, const Argument *a) {
    clv_array *value = datum_to_array_as(call->ctx, a[1].datum, a[2].dtype);
    if (!value)
        return FAILED_DATUM;
    clv_dtype dtype = dtype_or(&a[2], clv_dtype_of(value));
    return datum_of(clv_full(call->ctx, dtype, a[0].count, a[0].integers, value));
}

/* An array to pass to clv_zeros_like and the like: it has the shape and fields of `like`, and the
 * type that was asked for. Its elements are never read. */
static clv_array *model(const Invocation *call, clv_array *like, const Argument *dtype) {
    if (!dtype->datum || clv_record_kind_of(like) != CLV_PLAIN)
        return converted(like, dtype);
    return clv_broadcast_to(clv_astype(clv_bool(call->ctx, false), dtype->dtype), clv_rank(like),
                            clv_shape(like));
}

static Datum create_like(const Invocation *call, const Argument *a) {
    return datum_of(call->function->api.unary(model(call, a[0].array, &a[1])));
}

static Datum full_like(const Invocation *call, const Argument *a) {
    return datum_of(clv_full_like(model(call, a[0].array, &a[2]), a[1].array));
}

static Datum arange(const Invocation *call, const Argument *a) {
    if (!a[0].datum && !a[1].datum)
        return error_datum(CLV_ERR_ARGUMENT, "arange needs a stop");
    const Datum zero = datum_integer(0);
    const Datum one = datum_integer(1);
    const Datum *bounds[] = {a[0].datum && a[1].datum ? a[0].datum : &zero,
                             a[1].datum ? a[1].datum : a[0].datum, a[2].datum ? a[2].datum : &one};
    bool whole =
        datum_is_integer(bounds[0]) && datum_is_integer(bounds[1]) && datum_is_integer(bounds[2]);
    int64_t integers[3] = {0};
    double reals[3] = {0};
    for (int k = 0; k < 3; k++) {
        const char *what = "each argument of arange";
        if ((whole ? datum_to_int64(bounds[k], what, &integers[k])
                   : datum_to_double(bounds[k], what, &reals[k])) != CLV_OK)
            return FAILED_DATUM;
    }
    clv_dtype dtype = dtype_or(&a[3], whole ? CLV_I64 : CLV_F64);
    return datum_of(whole ? clv_arange_int(call->ctx, dtype, integers[0], integers[1], integers[2])
                          : clv_arange(call->ctx, dtype, reals[0], reals[1], reals[2]));
}

static Datum linspace(const Invocation *call, const Argument *a) {
    return datum_of(clv_linspace(call->ctx, dtype_or(&a[4], CLV_F64), a[0].real, a[1].real,
                                 a[2].integer, a[3].flag));
}

static Datum eye(const Invocation *call, const Argument *a) {
    int64_t columns = a[1].datum ? a[1].integer : a[0].integer;
    return datum_of(
        clv_eye(call->ctx, dtype_or(&a[3], CLV_F64), a[0].integer, columns, a[2].integer));
}

static Datum identity(const Invocation *call, const Argument *a) {
    return datum_of(clv_eye(call->ctx, dtype_or(&a[1], CLV_F64), a[0].integer, a[0].integer, 0));
}

#define DTYPE OPTIONAL(dtype, DTYPE, 0)

/* clang-format off */
const Function creation_functions[] = {
    {"array", array, {REQUIRED(object, DATUM), DTYPE}, {0}},
    {"asarray", asarray, {REQUIRED(a, DATUM), DTYPE}, {0}},
    {"copy", copy, {REQUIRED(a, ARRAY)}, {0}},
    {"flatten", flatten, {REQUIRED(a, ARRAY)}, {0}},
    {"empty", create, {REQUIRED(shape, INTEGERS), DTYPE}, {.create = clv_empty}},
    {"zeros", create, {REQUIRED(shape, INTEGERS), DTYPE}, {.create = clv_zeros}},
    {"ones", create, {REQUIRED(shape, INTEGERS), DTYPE}, {.create = clv_ones}},
    {"full", full, {REQUIRED(shape, INTEGERS), REQUIRED(fill_value, DATUM), DTYPE}, {0}},
    {"empty_like", create_like, {REQUIRED(a, ARRAY), DTYPE}, {.unary = clv_empty_like}},
    {"zeros_like", create_like, {REQUIRED(a, ARRAY), DTYPE}, {.unary = clv_zeros_like}},
    {"ones_like", create_like, {REQUIRED(a, ARRAY), DTYPE}, {.unary = clv_ones_like}},
    {"full_like", full_like, {REQUIRED(a, ARRAY), REQUIRED(fill_value, ARRAY), DTYPE}, {0}},
    {"arange", arange,
     {OPTIONAL(start, DATUM, 0), OPTIONAL(stop, DATUM, 0), OPTIONAL(step, DATUM, 0), DTYPE}, {0}},
    {"linspace", linspace,
     {REQUIRED(start, REAL), REQUIRED(stop, REAL), OPTIONAL(num, INTEGER, 50),
      OPTIONAL(endpoint, FLAG, true), KEYWORD(dtype, DTYPE, 0)}, {0}},
    {"eye", eye,
     {REQUIRED(N, INTEGER), OPTIONAL(M, INTEGER, 0), OPTIONAL(k, INTEGER, 0), DTYPE}, {0}},
    {"identity", identity, {REQUIRED(n, INTEGER), DTYPE}, {0}},
    {0},
};
/* clang-format on */
