#include "formula/literal.h"

#include "api/store.h"
#include "base/dtype.h"
#include "base/shape.h"

/* Lists that share their items can describe far more elements than the text has characters. */
enum { MAX_LIST_ELEMENTS = 1 << 22 };

/* What one pass over a nested list finds. */
typedef struct Survey {
    Shape shape; /* valid if the list holds only host numbers */
    clv_dtype dtype;
    int64_t visited;
    bool holds_arrays, from_variable;
} Survey;

static clv_array *integer_handle(clv_context *ctx, const Datum *datum) {
    if (datum->kind == DATUM_BOOL)
        return clv_bool(ctx, datum->integer != 0);
    if (datum->integer < INT64_MIN || datum->integer > UINT64_MAX)
        return error_null(CLV_ERR_LIMIT, "the integer %g needs more than 64 bits; make it a float",
                          (double)datum->integer);
    return datum->integer > INT64_MAX ? clv_uint(ctx, (uint64_t)datum->integer)
                                      : clv_int(ctx, (int64_t)datum->integer);
}

static clv_array *leaf_handle(clv_context *ctx, const Datum *datum) {
    if (datum->array)
        return datum->array;
    if (datum_is_integer(datum))
        return integer_handle(ctx, datum);
    if (datum->kind == DATUM_TYPE)
        return error_null(CLV_ERR_TYPE, "expected an array or a number, not the type %s",
                          dtypes[datum->dtype].name);
    const char *cure = datum->kind == DATUM_FUNCTION ? "; call it, as in grad(f(x), x)"
                       : datum->kind == DATUM_STRING
                           ? "; a string can only be shown, as in print('x =', x)"
                           : "";
    return error_null(CLV_ERR_TYPE, "expected an array or a number, not %s%s",
                      datum_description(datum), cure);
}

static clv_dtype leaf_dtype(const Datum *datum) {
    if (datum->kind == DATUM_ARRAY)
        return clv_dtype_of(datum->array);
    return datum->kind == DATUM_BOOL ? CLV_BOOL : datum->integer > INT64_MAX ? CLV_U64 : CLV_I64;
}

static clv_status survey_items(const Datum *datum, int depth, Survey *survey) {
    if (++survey->visited > MAX_LIST_ELEMENTS)
        return error_set(CLV_ERR_LIMIT, "nested lists hold at most %d items", MAX_LIST_ELEMENTS);
    if (datum_is_host_number(datum)) {
        clv_dtype dtype = leaf_dtype(datum);
        survey->dtype = survey->dtype == ANY_DTYPE ? dtype : dtype_promote(survey->dtype, dtype);
        survey->from_variable |= datum->array && datum->from_variable;
        return CLV_OK;
    }
    if (!datum_is_sequence(datum)) {
        survey->holds_arrays = true;
        return CLV_OK;
    }
    if (depth == CLV_MAX_RANK)
        return error_set(CLV_ERR_LIMIT, "the lists nest deeper than the limit of %d axes",
                         CLV_MAX_RANK);
    if (depth == survey->shape.rank)
        survey->shape.dims[survey->shape.rank++] = (int64_t)datum->sequence->count;
    for (size_t k = 0; k < datum->sequence->count; k++)
        TRY(survey_items(&datum->sequence->items[k], depth + 1, survey));
    return CLV_OK;
}

static clv_status require_even(const Datum *datum, const Shape *shape, int depth) {
    bool nested = datum_is_sequence(datum);
    if (nested != (depth < shape->rank) ||
        (nested && (int64_t)datum->sequence->count != shape->dims[depth]))
        return error_set(CLV_ERR_SHAPE, "the nested lists differ in length or depth");
    for (size_t k = 0; nested && k < datum->sequence->count; k++)
        TRY(require_even(&datum->sequence->items[k], shape, depth + 1));
    return CLV_OK;
}

static clv_status pack(clv_context *ctx, const Datum *datum, clv_dtype dtype, char **next) {
    if (datum_is_sequence(datum)) {
        for (size_t k = 0; k < datum->sequence->count; k++)
            TRY(pack(ctx, &datum->sequence->items[k], dtype, next));
        return CLV_OK;
    }
    clv_array *number = leaf_handle(ctx, datum);
    clv_status status = clv_read(number, dtype, *next, clv_dtype_size(dtype));
    *next += clv_dtype_size(dtype);
    if (!datum->array)
        clv_release(number);
    return status;
}

static clv_array *upload(clv_context *ctx, const Datum *datum, const Survey *survey,
                         clv_dtype dtype) {
    if (dtype == ANY_DTYPE)
        dtype = survey->dtype == ANY_DTYPE ? CLV_F64 : survey->dtype;
    if (require_even(datum, &survey->shape, 0) != CLV_OK)
        return NULL;
    char *elements = pool_array((size_t)shape_count(&survey->shape), clv_dtype_size(dtype));
    char *next = elements;
    if (!elements || pack(ctx, datum, dtype, &next) != CLV_OK)
        return NULL;
    return clv_from_host(ctx, dtype, survey->shape.rank, survey->shape.dims, elements);
}

static clv_array *stack_items(clv_context *ctx, const Datum *datum, clv_dtype dtype) {
    if (!datum_is_sequence(datum)) {
        clv_array *leaf = leaf_handle(ctx, datum);
        /* In a list, a Python number is no longer weak. */
        if (leaf && dtype == ANY_DTYPE && clv_is_host_scalar(leaf))
            dtype = clv_dtype_of(leaf);
        return dtype == ANY_DTYPE ? leaf : clv_astype(leaf, dtype);
    }
    const Sequence *list = datum->sequence;
    clv_array **parts = pool_array(list->count, sizeof *parts);
    for (size_t k = 0; parts && k < list->count; k++) {
        const Datum *item = &list->items[k];
        parts[k] = datum_is_sequence(item) ? datum_to_array_as(ctx, item, dtype)
                                           : stack_items(ctx, item, dtype);
        if (!parts[k])
            return NULL;
    }
    return parts ? clv_stack(list->count, parts, 0) : NULL;
}

static bool survey_datum(const Datum *datum, Survey *survey) {
    *survey = (Survey){.dtype = ANY_DTYPE};
    return survey_items(datum, 0, survey) == CLV_OK;
}

clv_array *datum_to_array_as(clv_context *ctx, const Datum *datum, clv_dtype dtype) {
    if (!datum_is_sequence(datum))
        return leaf_handle(ctx, datum);
    Survey survey;
    if (!survey_datum(datum, &survey))
        return NULL;
    if (survey.holds_arrays)
        return stack_items(ctx, datum, dtype);
    /* Uploading a number that came from a variable would cut a gradient's path to it. */
    if (survey.from_variable)
        return stack_items(ctx, datum, dtype == ANY_DTYPE ? survey.dtype : dtype);
    return upload(ctx, datum, &survey, dtype);
}

clv_array *datum_to_indices(clv_context *ctx, const Datum *datum) {
    Survey survey;
    if (!survey_datum(datum, &survey))
        return NULL;
    if (!datum_is_sequence(datum) || survey.holds_arrays)
        return datum_to_array(ctx, datum);
    return upload(ctx, datum, &survey, survey.dtype == ANY_DTYPE ? CLV_I64 : survey.dtype);
}

clv_array *datum_to_new_array(clv_context *ctx, const Datum *datum, clv_dtype dtype) {
    Survey survey;
    if (!survey_datum(datum, &survey))
        return NULL;
    if (!survey.holds_arrays && !survey.from_variable)
        return upload(ctx, datum, &survey, dtype);
    return copy_as_new_array(
        stack_items(ctx, datum, dtype == ANY_DTYPE && !survey.holds_arrays ? survey.dtype : dtype));
}
