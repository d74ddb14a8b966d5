/* Questions about types. */
#include "formula/functions.h"
#include "formula/type_names.h"

/* The type that a datum names or has, or ANY_DTYPE with an error. */
static clv_dtype type_in(const Datum *datum) {
    clv_dtype found = datum->kind == DATUM_TYPE     ? datum->dtype
                      : datum->kind == DATUM_STRING ? dtype_spelt(datum->string)
                      : datum->kind == DATUM_ARRAY  ? clv_dtype_of(datum->array)
                                                    : ANY_DTYPE;
    if (dtype_is_numeric(found))
        return found;
    error_set(CLV_ERR_TYPE, "expected a type such as float32, or a numeric array");
    return ANY_DTYPE;
}

static Datum result_type(const Invocation *call, const Argument *a) {
    size_t count = a[0].datum->sequence->count;
    clv_array **operands = pool_array(count, sizeof *operands);
    for (size_t k = 0; operands && k < count; k++) {
        const Datum *item = &a[0].datum->sequence->items[k];
        bool named = item->kind == DATUM_TYPE || item->kind == DATUM_STRING;
        if (named && type_in(item) == ANY_DTYPE)
            return FAILED_DATUM;
        operands[k] = named ? clv_astype(clv_bool(call->ctx, false), type_in(item))
                            : datum_to_array(call->ctx, item);
    }
    clv_dtype dtype = operands ? clv_result_type(count, operands) : CLV_RECORD;
    return dtype == CLV_RECORD ? FAILED_DATUM : (Datum){.kind = DATUM_TYPE, .dtype = dtype};
}

static Datum can_cast(const Invocation *call, const Argument *a) {
    (void)call;
    if (datum_is_host_number(a[0].datum))
        return error_datum(CLV_ERR_TYPE, "a host number is weak, so it has no type to cast from");
    clv_dtype from = type_in(a[0].datum);
    return from == ANY_DTYPE ? FAILED_DATUM : datum_bool(clv_can_cast(from, a[1].dtype));
}

static Datum is_of_kind(clv_dtype dtype, const Datum *kind) {
    enum { INTEGRAL = CLV_KIND_SIGNED | CLV_KIND_UNSIGNED };
    static const char *const names[] = {
        "bool",          "signed integer",   "unsigned integer", "integral",
        "real floating", "complex floating", "numeric",          NULL};
    static const unsigned kinds[] = {CLV_KIND_BOOL,
                                     CLV_KIND_SIGNED,
                                     CLV_KIND_UNSIGNED,
                                     INTEGRAL,
                                     CLV_KIND_REAL,
                                     CLV_KIND_COMPLEX,
                                     INTEGRAL | CLV_KIND_REAL | CLV_KIND_COMPLEX};
    if (kind->kind == DATUM_TYPE)
        return datum_bool(kind->dtype == dtype);
    int found = choose_word(&(Argument){.datum = kind}, "a kind that is not a type", names);
    return found < 0 ? FAILED_DATUM : datum_bool(clv_isdtype(dtype, kinds[found]));
}

static Datum isdtype(const Invocation *call, const Argument *a) {
    (void)call;
    if (a[1].datum->kind != DATUM_TUPLE)
        return is_of_kind(a[0].dtype, a[1].datum);
    bool any = false;
    for (size_t k = 0; k < a[1].datum->sequence->count; k++) {
        Datum answer = is_of_kind(a[0].dtype, &a[1].datum->sequence->items[k]);
        if (answer.kind == DATUM_FAILED)
            return answer;
        any = any || answer.integer;
    }
    return datum_bool(any);
}

static Datum describe(const Invocation *call, const Argument *a) {
    clv_dtype dtype = type_in(a[0].datum);
    return datum_of(dtype == ANY_DTYPE ? NULL : call->function->api.describe(call->ctx, dtype));
}

/* clang-format off */
const Function type_functions[] = {
    {"result_type", result_type, {REQUIRED(arrays_and_dtypes, REST)}, {0}},
    {"can_cast", can_cast, {REQUIRED(from_, DATUM), REQUIRED(to, DTYPE)}, {0}},
    {"isdtype", isdtype, {REQUIRED(dtype, DTYPE), REQUIRED(kind, DATUM)}, {0}},
    {"finfo", describe, {REQUIRED(dtype, DATUM)}, {.describe = clv_finfo}},
    {"iinfo", describe, {REQUIRED(type, DATUM)}, {.describe = clv_iinfo}},
    {0},
};
/* clang-format on */
