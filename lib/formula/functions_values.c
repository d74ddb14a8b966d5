/* Shapes, conversions to types and to host numbers, clip, where, round and accumulate. */
#include "base/number.h"
#include "formula/functions.h"
#include "formula/operators.h"
#include "formula/type_names.h"

#include <math.h>

static Datum shape(const Invocation *call, const Argument *a) {
    (void)call;
    return shape_datum(a[0].array);
}

static Datum ndim(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_integer(clv_rank(a[0].array));
}

static Datum length_datum(int64_t length) {
    return length < 0 ? FAILED_DATUM : datum_integer(length);
}

static Datum size(const Invocation *call, const Argument *a) {
    (void)call;
    bool whole = !a[1].datum || a[1].datum->kind == DATUM_NONE;
    return length_datum(whole ? clv_size(a[0].array) : clv_dim(a[0].array, a[1].axis));
}

static Datum len(const Invocation *call, const Argument *a) {
    if (datum_is_sequence(a[0].datum))
        return datum_integer(a[0].datum->sequence->count);
    return length_datum(clv_dim(datum_to_array(call->ctx, a[0].datum), 0));
}

static Datum dtype(const Invocation *call, const Argument *a) {
    (void)call;
    const Datum *datum = a[0].datum;
    clv_dtype found = datum->kind == DATUM_TYPE     ? datum->dtype
                      : datum->kind == DATUM_STRING ? dtype_spelt(datum->string)
                      : datum->array                ? clv_dtype_of(datum->array)
                                                    : ANY_DTYPE;
    if (!dtype_is_numeric(found))
        return error_datum(CLV_ERR_TYPE, "only a numeric array has a dtype; a record's fields do");
    return (Datum){.kind = DATUM_TYPE, .dtype = found};
}

static Datum astype(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_astype(a[0].array, a[1].dtype));
}

static Datum item(const Invocation *call, const Argument *a) {
    clv_dtype type = clv_dtype_of(a[0].array);
    if (type == CLV_RECORD || clv_size(a[0].array) != 1)
        return error_datum(CLV_ERR_SHAPE, "only a numeric array of one element makes a number");
    static const clv_dtype widest[KIND_COUNT] = {CLV_BOOL, CLV_I64, CLV_U64, CLV_F64, CLV_C128};
    union {
        bool flag;
        int64_t signed_integer;
        uint64_t unsigned_integer;
        double parts[2];
    } value = {.parts = {0}};
    TypeKind kind = dtypes[type].kind;
    if (clv_read(a[0].array, widest[kind], &value, clv_dtype_size(widest[kind])) != CLV_OK)
        return FAILED_DATUM;
    if (kind == KIND_BOOL)
        return datum_bool(value.flag);
    if (kind == KIND_SIGNED)
        return datum_integer(value.signed_integer);
    if (kind == KIND_UNSIGNED)
        return datum_integer(value.unsigned_integer);
    return datum_of(kind == KIND_FLOAT ? clv_num(call->ctx, value.parts[0])
                                       : clv_complex(call->ctx, value.parts[0], value.parts[1]));
}

/* Python's float(), which keeps a host number in the graph, so that gradients reach it. */
static Datum python_float(const Invocation *call, const Argument *a) {
    Datum number = datum_is_host_number(a[0].datum) ? *a[0].datum : item(call, a);
    double value = 0;
    if (number.kind == DATUM_FAILED || datum_to_double(&number, "x", &value) != CLV_OK)
        return FAILED_DATUM;
    if (number.kind == DATUM_ARRAY)
        return number;
    return datum_of(clv_mul(datum_to_array(call->ctx, &number), clv_num(call->ctx, 1)));
}

static Datum python_int(const Invocation *call, const Argument *a) {
    Datum number = item(call, a);
    double value = 0;
    if (datum_is_integer(&number))
        return datum_integer(number.integer);
    if (number.kind == DATUM_FAILED || datum_to_double(&number, "x", &value) != CLV_OK)
        return FAILED_DATUM;
    if (!(fabs(value) <= 0x1p64))
        return error_datum(CLV_ERR_TYPE, "%g can't be an integer", value);
    return datum_integer((Wide)value);
}

static Datum python_complex(const Invocation *call, const Argument *a) {
    return datum_of(clv_complex(call->ctx, a[0].real, a[1].real));
}

/* Whether the bound is a host integer that clips nothing, since it lies beyond the range of the
 * array's integer type. */
static bool bounds_nothing(const clv_array *array, const Datum *bound, bool lower) {
    if (!array || bound->kind != DATUM_INTEGER || clv_dtype_of(array) == CLV_RECORD ||
        !dtype_is_integer(clv_dtype_of(array)))
        return false;
    return lower ? bound->integer < integer_least(clv_dtype_of(array))
                 : bound->integer > integer_greatest(clv_dtype_of(array));
}

static Datum clip(const Invocation *call, const Argument *a) {
    const Datum *low = a[1].datum ? a[1].datum : a[3].datum;
    const Datum *high = a[2].datum ? a[2].datum : a[4].datum;
    if ((a[1].datum && a[3].datum) || (a[2].datum && a[4].datum))
        return error_datum(CLV_ERR_ARGUMENT, "a bound of clip is given twice");
    if (!low && !high)
        return apply_elementwise(call->ctx, OP_POSITIVE, a[0].datum);
    if (low && high)
        return apply_elementwise(call->ctx, OP_CLIP, (Datum[]){*a[0].datum, *low, *high});
    Datum operands[] = {*a[0].datum, low ? *low : *high};
    if (bounds_nothing(operands[0].array, &operands[1], low != NULL))
        return apply_elementwise(call->ctx, OP_POSITIVE, operands);
    return apply_elementwise(call->ctx, low ? OP_MAXIMUM : OP_MINIMUM, operands);
}

static Datum where(const Invocation *call, const Argument *a) {
    if (a[1].datum && a[2].datum)
        return apply_elementwise(call->ctx, OP_WHERE,
                                 (Datum[]){*a[0].datum, *a[1].datum, *a[2].datum});
    if (a[1].datum || a[2].datum)
        return error_datum(CLV_ERR_ARGUMENT, "where takes both x and y, or neither");
    Datum coordinates = datum_of(clv_nonzero(a[0].array));
    return unpack_datum(&coordinates);
}

static Datum accumulate(const Invocation *call, const Argument *a) {
    if (datum_is_sequence(a[0].datum) || !clv_is_stored(a[0].array))
        return error_datum(CLV_ERR_READ_ONLY, "accumulate needs a stored array or a view of one; "
                                              "make one with copy(...) or array(...)");
    clv_status status = call->explanation
                            ? clv_explain_accumulate(a[0].array, a[1].array, call->explanation)
                            : clv_accumulate(a[0].array, a[1].array);
    return status == CLV_OK ? (Datum){.kind = DATUM_NONE} : FAILED_DATUM;
}

#define A REQUIRED(a, ARRAY)

/* clang-format off */
const Function value_functions[] = {
    {"shape", shape, {A}, {0}},
    {"ndim", ndim, {A}, {0}},
    {"size", size, {A, OPTIONAL(axis, AXIS, 0)}, {0}},
    {"len", len, {REQUIRED(a, DATUM)}, {0}},
    {"dtype", dtype, {REQUIRED(a, DATUM)}, {0}},

    {"astype", astype, {A, REQUIRED(dtype, DTYPE)}, {0}},
    {"item", item, {A}, {0}},
    {"int", python_int, {REQUIRED(x, ARRAY)}, {0}},
    {"float", python_float, {REQUIRED(x, ARRAY)}, {0}},
    {"complex", python_complex, {REQUIRED(real, REAL), OPTIONAL(imag, REAL, 0)}, {0}},
    {"clip", clip,
     {REQUIRED(a, DATUM), OPTIONAL(a_min, DATUM, 0), OPTIONAL(a_max, DATUM, 0), KEYWORD(min, DATUM, 0),
      KEYWORD(max, DATUM, 0)}, {0}},
    {"where", where,
     {REQUIRED(condition, ARRAY), OPTIONAL(x, DATUM, 0), OPTIONAL(y, DATUM, 0)}, {0}},
    {"round", apply_with_integer, {A, OPTIONAL(decimals, INTEGER, 0)}, {.with_integer = clv_around}},
    {"around", apply_with_integer, {A, OPTIONAL(decimals, INTEGER, 0)}, {.with_integer = clv_around}},

    {"accumulate", accumulate, {REQUIRED(dst, ARRAY), REQUIRED(src, ARRAY)}, {0}},
    {0},
};
/* clang-format on */
