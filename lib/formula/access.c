#include "formula/access.h"

#include "api/check.h"
#include "base/integer.h"
#include "formula/builtins.h"
#include "formula/literal.h"
#include "formula/numpy_names.h"
#include "formula/suggest.h"

#include <inttypes.h>
#include <string.h>

/* Each attribute of an array calls a function: `x.T` is `transpose(x)`. */
static const struct {
    const char *name, *function;
} attributes[] = {
    {"shape", "shape"}, {"T", "transpose"}, {"size", "size"},           {"ndim", "ndim"},
    {"real", "real"},   {"imag", "imag"},   {"mT", "matrix_transpose"}, {"dtype", "dtype"},
};

/* A bound beyond int64 is clamped. That changes no slice, since no axis is that long. */
static clv_status slice_part(const Datum *datum, int64_t *part) {
    if (datum->kind == DATUM_NONE)
        *part = CLV_NONE;
    else if (datum->kind == DATUM_INTEGER && datum->integer > INT64_MAX)
        *part = INT64_MAX;
    else if (datum->kind == DATUM_INTEGER && datum->integer < -INT64_MAX)
        *part = -INT64_MAX;
    else if (datum->kind == DATUM_ARRAY && !clv_is_host_scalar(datum->array) &&
             clv_rank(datum->array) == 0)
        return error_set(CLV_ERR_TYPE,
                         "each part of a slice must be an integer on the host, and this one is on "
                         "the device; int(...) waits for it and fetches it, and x[start + "
                         "arange(length)] works in a capture too");
    else
        return datum_to_int64(datum, "each part of a slice", part);
    return CLV_OK;
}

static clv_status convert_slice(const Datum *slice, clv_subscript *subscript) {
    subscript->kind = CLV_SUBSCRIPT_SLICE;
    TRY(slice_part(&slice->sequence->items[0], &subscript->start));
    TRY(slice_part(&slice->sequence->items[1], &subscript->stop));
    return slice_part(&slice->sequence->items[2], &subscript->step);
}

static clv_status convert_index(clv_context *ctx, const Datum *index, clv_subscript *subscript) {
    switch (index->kind) {
    case DATUM_NONE:
        subscript->kind = CLV_SUBSCRIPT_NEW_AXIS;
        return CLV_OK;
    case DATUM_ELLIPSIS:
        subscript->kind = CLV_SUBSCRIPT_ELLIPSIS;
        return CLV_OK;
    case DATUM_INTEGER:
        subscript->kind = index->varies ? CLV_SUBSCRIPT_ARRAY : CLV_SUBSCRIPT_AT;
        subscript->array = index->array;
        return datum_to_int64(index, "the index", &subscript->start);
    case DATUM_SLICE:
        return convert_slice(index, subscript);
    default:
        subscript->kind = CLV_SUBSCRIPT_ARRAY;
        subscript->array = datum_to_indices(ctx, index);
        return subscript->array ? CLV_OK : error_status();
    }
}

static Datum index_array(clv_context *ctx, clv_array *array, const Datum *index) {
    bool several = index->kind == DATUM_TUPLE;
    size_t count = several ? index->sequence->count : 1;
    const Datum *items = several ? index->sequence->items : index;
    clv_subscript *subscripts = pool_array(count, sizeof *subscripts);
    if (!subscripts)
        return FAILED_DATUM;
    for (size_t k = 0; k < count; k++)
        if (convert_index(ctx, &items[k], &subscripts[k]) != CLV_OK)
            return FAILED_DATUM;
    return datum_of(clv_index(array, count, subscripts));
}

static Datum slice_sequence(const Datum *base, const Datum *index) {
    clv_subscript bounds = {0};
    Slice slice;
    if (convert_slice(index, &bounds) != CLV_OK ||
        check_slice(bounds.start, bounds.stop, bounds.step, (int64_t)base->sequence->count, &slice))
        return FAILED_DATUM;
    Datum *items = pool_array((size_t)slice.count, sizeof *items);
    for (int64_t k = 0; items && k < slice.count; k++)
        items[k] = base->sequence->items[slice.start + k * slice.step];
    return items ? datum_sequence(base->kind, (size_t)slice.count, items) : FAILED_DATUM;
}

static Datum index_sequence(const Datum *base, const Datum *index) {
    if (index->kind == DATUM_SLICE)
        return slice_sequence(base, index);
    if (!datum_is_integer(index))
        return error_datum(CLV_ERR_TYPE,
                           "%s takes one integer or one slice; for more, write array([...])[...]",
                           datum_description(base));
    int64_t length = (int64_t)base->sequence->count;
    int64_t position = 0;
    if (datum_to_int64(index, "the index", &position) != CLV_OK)
        return FAILED_DATUM;
    if (position < -length || position >= length)
        return error_datum(CLV_ERR_INDEX, "index %" PRId64 " is outside %s of length %" PRId64,
                           position, datum_description(base), length);
    return base->sequence->items[int_modulo(position, length)];
}

Datum access_subscript(clv_context *ctx, const Datum *base, const Datum *index) {
    if (datum_is_sequence(base))
        return index_sequence(base, index);
    clv_array *array = datum_to_array(ctx, base);
    if (!array)
        return FAILED_DATUM;
    return index->kind == DATUM_STRING ? datum_of(clv_field(array, index->string))
                                       : index_array(ctx, array, index);
}

static Datum refuse_attribute(clv_array *array, const char *name) {
    if (builtin_find(name) || op_find(name, strlen(name)) != OP_COUNT)
        return error_datum(CLV_ERR_NAME, "'%s' is a function; write .%s()", name, name);
    if (is_numpy_name(name) && clv_field_count(array) == 0) {
        refuse_numpy_name(name);
        return FAILED_DATUM;
    }
    Suggestion suggestion = {.misspelt = name};
    for (int64_t k = 0; k < clv_field_count(array); k++)
        suggestion_consider(&suggestion, clv_field_name(array, k));
    for (size_t k = 0; k < COUNT_OF(attributes); k++)
        suggestion_consider(&suggestion, attributes[k].name);
    if (!suggestion.text[0] && clv_field_count(array) > 0)
        return datum_of(clv_field(array, name)); /* this fails, and its error lists the fields */
    return error_datum(CLV_ERR_NAME, "this array has no field or attribute '%s'%s", name,
                       suggestion.text);
}

static Datum named_item(const Sequence *tuple, const char *name) {
    Suggestion suggestion = {.misspelt = name};
    for (size_t k = 0; k < tuple->count; k++) {
        if (strcmp(name, tuple->names[k]) == 0)
            return tuple->items[k];
        suggestion_consider(&suggestion, tuple->names[k]);
    }
    return error_datum(CLV_ERR_NAME, "this tuple has no item '%s'%s", name, suggestion.text);
}

Datum access_attribute(clv_context *ctx, const Datum *base, const char *name) {
    if (base->kind == DATUM_TUPLE && base->sequence->names)
        return named_item(base->sequence, name);
    clv_array *array = datum_to_array(ctx, base);
    if (!array)
        return FAILED_DATUM;
    int64_t field = clv_field_index(array, name);
    if (field >= 0)
        return datum_of(clv_field_at(array, field));
    Datum argument = datum_of(array);
    for (size_t k = 0; k < COUNT_OF(attributes); k++)
        if (strcmp(name, attributes[k].name) == 0)
            return builtin_call(ctx, builtin_find(attributes[k].function), NULL, 1, &argument);
    return refuse_attribute(array, name);
}
