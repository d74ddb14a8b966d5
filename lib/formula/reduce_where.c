#include "formula/reduce_where.h"

#include "api/call.h"
#include "base/integer.h"

#include <string.h>

typedef enum Filler { FILL_FALSE, FILL_TRUE, FILL_INITIAL } Filler;

/* What stands for the elements that `where` leaves out, and how `initial` joins the result. */
typedef struct Masking {
    const char *name;
    Filler filler;
    Op op; /* OP_COUNT if it takes no `initial` */
} Masking;

static const Masking maskings[] = {
    {"sum", FILL_FALSE, OP_ADD},         {"prod", FILL_TRUE, OP_MULTIPLY},
    {"min", FILL_INITIAL, OP_MINIMUM},   {"max", FILL_INITIAL, OP_MAXIMUM},
    {"amin", FILL_INITIAL, OP_MINIMUM},  {"amax", FILL_INITIAL, OP_MAXIMUM},
    {"any", FILL_FALSE, OP_COUNT},       {"all", FILL_TRUE, OP_COUNT},
    {"mean", FILL_FALSE, OP_COUNT},      {"var", FILL_FALSE, OP_COUNT},
    {"std", FILL_FALSE, OP_COUNT},       {"nansum", FILL_FALSE, OP_ADD},
    {"nanprod", FILL_TRUE, OP_MULTIPLY},
};

/* A reduction's call, to be made again on other elements. */
typedef struct ReductionCall {
    clv_context *ctx;
    size_t count;
    const Datum *arguments;
} ReductionCall;

static const Datum *given(const ReductionCall *call, size_t position, const char *keyword) {
    for (size_t k = 0; k < call->count; k++)
        if (call->arguments[k].keyword ? strcmp(call->arguments[k].keyword, keyword) == 0
                                       : k == position)
            return &call->arguments[k];
    return NULL;
}

/* Calls `function` on `elements`, with the call's other arguments. */
static clv_array *reduce_again(const ReductionCall *call, const Function *function,
                               clv_array *elements) {
    Datum *arguments = elements ? pool_array(call->count, sizeof *arguments) : NULL;
    if (!arguments)
        return NULL;
    memcpy(arguments, call->arguments, call->count * sizeof *arguments);
    arguments[0] = datum_of(elements);
    return builtin_call(call->ctx, function, NULL, call->count, arguments).array;
}

/* Sums `elements` over the call's axes. It keeps those if `keep` or the call's keepdims is set. */
static clv_array *sum_again(const ReductionCall *call, clv_array *elements, bool keep) {
    const Datum *axis = given(call, 1, "axis");
    const Datum *keepdims = given(call, SIZE_MAX, "keepdims");
    Argument axes = {.count = -1};
    if (axis && axis->kind != DATUM_NONE && convert_integers(axis, "axis", &axes))
        return NULL;
    return clv_sum_axes(elements, axes.count, axes.integers,
                        keep || (keepdims && keepdims->integer));
}

/* mean, var and std of the chosen elements. The plain call checks the arguments, and gives the
 * type. */
static clv_array *masked_moment(const ReductionCall *call, const Function *function,
                                clv_array *elements, clv_array *mask) {
    clv_context *ctx = call->ctx;
    clv_array *plain = reduce_again(call, function, elements);
    if (!plain)
        return NULL;
    bool mean = strcmp(function->name, "mean") == 0;
    clv_dtype type = dtype_promote(clv_dtype_of(plain), CLV_F32);
    elements = clv_astype(elements, dtype_promote(type, clv_dtype_of(elements)));
    clv_array *zero = clv_bool(ctx, false);
    clv_array *result = clv_div(sum_again(call, clv_where(mask, elements, zero), !mean),
                                clv_astype(sum_again(call, mask, !mean), type));
    if (!mean) {
        const Datum *ddof = given(call, SIZE_MAX, "correction");
        if (!ddof || ddof->kind == DATUM_NONE)
            ddof = given(call, SIZE_MAX, "ddof");
        clv_array *distance = clv_abs(clv_where(mask, clv_sub(elements, result), zero));
        clv_array *freedom =
            clv_sub(clv_astype(sum_again(call, mask, false), type),
                    ddof && ddof->kind != DATUM_NONE ? datum_to_array(ctx, ddof) : zero);
        result = clv_div(sum_again(call, clv_mul(distance, distance), false),
                         clv_maximum(freedom, zero));
    }
    return clv_astype(strcmp(function->name, "std") == 0 ? clv_sqrt(result) : result,
                      clv_dtype_of(plain));
}

static clv_array *reduce_masked(const ReductionCall *call, const Function *function,
                                const Masking *masking, clv_array *mask, clv_array *initial) {
    clv_array *elements = datum_to_array(call->ctx, call->arguments);
    if (!elements)
        return NULL;
    clv_dtype type = clv_dtype_of(elements);
    if (mask && !(mask = clv_broadcast_to(mask, clv_rank(elements), clv_shape(elements))))
        return NULL;
    if (mask && masking->op == OP_COUNT && strcmp(function->name, "any") != 0 &&
        strcmp(function->name, "all") != 0)
        return masked_moment(call, function, elements, mask);
    if (mask)
        elements = clv_where(mask, elements,
                             masking->filler == FILL_INITIAL
                                 ? clv_astype(initial, type)
                                 : clv_bool(call->ctx, masking->filler == FILL_TRUE));
    if (elements && initial && masking->filler == FILL_INITIAL && clv_size(elements) == 0) {
        clv_array *model = sum_again(call, elements, false);
        return model
                   ? clv_broadcast_to(clv_astype(initial, type), clv_rank(model), clv_shape(model))
                   : NULL;
    }
    clv_array *result = reduce_again(call, function, elements);
    if (!result || !initial)
        return result;
    return handles_apply_op(masking->op,
                            (clv_array *[]){clv_astype(initial, clv_dtype_of(result)), result});
}

Datum reduce_with_keywords(clv_context *ctx, const Function *function, size_t count,
                           const Datum *arguments, Keywords *keywords) {
    const Masking *masking = maskings;
    while (masking < maskings + COUNT_OF(maskings) && strcmp(masking->name, function->name) != 0)
        masking++;
    bool reduces = masking < maskings + COUNT_OF(maskings);
    if (!reduces && !keywords->initial && strcmp(function->name, "clip") == 0)
        return builtin_call(ctx, function, NULL, count, arguments);
    if (!reduces || (keywords->initial && masking->op == OP_COUNT))
        return error_datum(CLV_ERR_NAME, "%s has no argument '%s'", function->name,
                           keywords->initial ? "initial" : "where");
    if (count == 0 || arguments[0].keyword)
        return error_datum(CLV_ERR_ARGUMENT,
                           "with where or initial, the array comes first, without a keyword");
    if (keywords->where && !keywords->initial && masking->filler == FILL_INITIAL)
        return error_datum(CLV_ERR_ARGUMENT, "with where, %s needs initial too", function->name);
    clv_array *mask = NULL;
    clv_array *initial = NULL;
    if ((keywords->where && !(mask = keywords_mask(ctx, keywords->where))) ||
        (keywords->initial && !(initial = datum_to_array(ctx, keywords->initial))))
        return FAILED_DATUM;
    if (initial && clv_rank(initial) != 0)
        return error_datum(CLV_ERR_SHAPE, "initial must be one number");
    keywords->where = keywords->initial = NULL;
    return datum_of(
        reduce_masked(&(ReductionCall){ctx, count, arguments}, function, masking, mask, initial));
}
