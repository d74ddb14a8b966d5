#include "formula/functions.h"

#include "base/integer.h"
#include "base/text.h"
#include "formula/suggest.h"
#include "formula/type_names.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static clv_status convert_dtype(const Datum *datum, clv_dtype *dtype) {
    if (datum->kind != DATUM_TYPE && datum->kind != DATUM_STRING)
        return error_set(CLV_ERR_TYPE, "dtype must be a type such as float32, not %s",
                         datum_description(datum));
    *dtype = datum->kind == DATUM_TYPE ? datum->dtype : dtype_spelt(datum->string);
    if (*dtype == ANY_DTYPE)
        return error_set(CLV_ERR_TYPE,
                         "unknown type '%s'; types have names such as 'float32' or 'f4'",
                         datum->string);
    return CLV_OK;
}

clv_status convert_integers(const Datum *datum, const char *name, Argument *argument) {
    bool several = datum_is_sequence(datum);
    size_t count = several ? datum->sequence->count : 1;
    const Datum *items = several ? datum->sequence->items : datum;
    if (count > MAX_INTEGERS)
        return error_set(CLV_ERR_LIMIT, "%s has %zu items, and an array at most %d axes", name,
                         count, CLV_MAX_RANK);
    int64_t *integers = pool_array(count, sizeof *integers);
    if (!integers)
        return error_status();
    for (size_t k = 0; k < count; k++)
        TRY(datum_to_int64(&items[k], name, &integers[k]));
    argument->count = (int)count;
    argument->integers = integers;
    return CLV_OK;
}

static clv_status convert_axis(const Datum *datum, const char *name, int *axis) {
    int64_t value = 0;
    /* None is passed on as 0. A function that gives None a meaning looks at the datum. */
    if (datum->kind != DATUM_NONE)
        TRY(datum_to_int64(datum, name, &value));
    if (value < INT_MIN || value > INT_MAX)
        return error_set(CLV_ERR_SHAPE, "there is no axis %" PRId64, value);
    *axis = (int)value;
    return CLV_OK;
}

static clv_status convert(clv_context *ctx, const Parameter *parameter, Argument *argument) {
    const Datum *datum = argument->datum;
    switch (parameter->conversion) {
    case AS_ARRAY:
    case AS_INDICES:
        argument->array = parameter->conversion == AS_ARRAY ? datum_to_array(ctx, datum)
                                                            : datum_to_indices(ctx, datum);
        return argument->array ? CLV_OK : error_status();
    case AS_INTEGER:
        return datum_to_int64(datum, parameter->name, &argument->integer);
    case AS_AXIS:
        return convert_axis(datum, parameter->name, &argument->axis);
    case AS_INTEGERS:
    case AS_SPREAD:
        return convert_integers(datum, parameter->name, argument);
    case AS_REAL:
        return datum_to_double(datum, parameter->name, &argument->real);
    case AS_FLAG:
        argument->flag = datum->integer != 0;
        return datum_is_integer(datum) ? CLV_OK
                                       : error_set(CLV_ERR_TYPE, "%s must be True or False, not %s",
                                                   parameter->name, datum_description(datum));
    case AS_DTYPE:
        return convert_dtype(datum, &argument->dtype);
    default:
        return CLV_OK;
    }
}

static int parameter_count(const Function *function) {
    int count = 0;
    while (count < MAX_PARAMETERS && function->parameters[count].name)
        count++;
    return count;
}

/* Adds how to call the function to the standing error. */
static clv_status show_usage(const Function *function) {
    Text usage = {0};
    for (int k = 0; k < parameter_count(function); k++) {
        const Parameter *parameter = &function->parameters[k];
        bool rest = parameter->conversion == AS_REST;
        bool first_keyword =
            parameter->keyword_only &&
            (k == 0 || (!parameter[-1].keyword_only && parameter[-1].conversion != AS_REST));
        text_format(&usage, "%s%s%s%s", k ? ", " : "",
                    rest            ? "*"
                    : first_keyword ? "*, "
                                    : "",
                    parameter->name, parameter->required || rest ? "" : "=...");
    }
    const char *parameters = text_string(&usage);
    return parameters ? error_set(error_status(), "%s (usage: %s(%s))", error_message(),
                                  function->name, parameters)
                      : error_status();
}

static clv_status match_keyword(const Function *function, const Datum *datum, Argument *arguments) {
    int count = parameter_count(function);
    for (int k = 0; k < count; k++) {
        if (strcmp(datum->keyword, function->parameters[k].name) != 0)
            continue;
        if (function->parameters[k].conversion == AS_REST)
            return error_set(CLV_ERR_ARGUMENT, "'%s' takes no keyword", datum->keyword);
        if (arguments[k].datum)
            return error_set(CLV_ERR_ARGUMENT, "'%s' is given twice", datum->keyword);
        arguments[k].datum = datum;
        return CLV_OK;
    }
    Suggestion suggestion = {.misspelt = datum->keyword};
    for (int k = 0; k < count; k++)
        suggestion_consider(&suggestion, function->parameters[k].name);
    return error_set(CLV_ERR_NAME, "%s has no argument '%s'%s", function->name, datum->keyword,
                     suggestion.text);
}

/* Gives each parameter its argument. Where several arguments go to one parameter, their tuple is
 * kept in `spread`. */
static clv_status match(const Function *function, size_t count, const Datum *data, Datum *spread,
                        Argument *arguments) {
    size_t positional = 0;
    while (positional < count && !data[positional].keyword)
        positional++;
    for (size_t k = 0; k < positional; k++) {
        if (k >= (size_t)parameter_count(function) || function->parameters[k].keyword_only)
            return error_set(CLV_ERR_ARGUMENT, "too many arguments without keywords");
        arguments[k].datum = &data[k];
        Conversion conversion = function->parameters[k].conversion;
        if (conversion == AS_REST || (conversion == AS_SPREAD && k + 1 < positional)) {
            *spread = datum_sequence(DATUM_TUPLE, positional - k, &data[k]);
            TRY(datum_status(*spread));
            arguments[k].datum = spread;
            break;
        }
    }
    for (size_t k = positional; k < count; k++)
        TRY(match_keyword(function, &data[k], arguments));
    for (int k = 0; k < parameter_count(function); k++)
        if (function->parameters[k].required && !arguments[k].datum)
            return error_set(CLV_ERR_ARGUMENT, "the argument '%s' is missing",
                             function->parameters[k].name);
    return CLV_OK;
}

static bool means_left_out(const Parameter *parameter, const Datum *datum) {
    return datum->kind == DATUM_NONE && !parameter->required && parameter->conversion != AS_AXIS &&
           parameter->conversion != AS_ANYTHING;
}

/* For an argument that could not be converted. In `zeros(3, 4)` and `concatenate(a, b)`, the second
 * item of what should be one tuple has been taken for the next parameter. */
static Datum refuse_argument(const Function *function, const Argument *arguments, int index) {
    const Datum *datum = arguments[index].datum, *first = arguments[0].datum;
    Conversion conversion = function->parameters[index].conversion;
    bool is_array = datum->kind == DATUM_ARRAY && clv_rank(datum->array) > 0;
    bool lacks_brackets = index == 1 && !datum->keyword && first && first->kind == datum->kind &&
                          ((conversion == AS_DTYPE && datum_is_host_number(datum)) ||
                           (conversion == AS_AXIS && is_array));
    if (!lacks_brackets)
        return FAILED_DATUM;
    return error_datum(error_status(), "%s; several items go in one tuple, as in %s((a, b))",
                       error_message(), function->name);
}

Datum builtin_call(clv_context *ctx, const Function *function, FILE *explanation, size_t count,
                   const Datum *data) {
    Invocation call = {ctx, function, explanation};
    if (function->parameters[0].conversion == AS_NAMED)
        return function->apply(&call, &(Argument){.datum = data, .count = (int)count});
    Argument arguments[MAX_PARAMETERS];
    for (int k = 0; k < MAX_PARAMETERS; k++) {
        double fallback = function->parameters[k].fallback;
        arguments[k] = (Argument){.integer = (int64_t)fallback,
                                  .axis = (int)fallback,
                                  .real = fallback,
                                  .flag = fallback != 0,
                                  .dtype = ANY_DTYPE,
                                  .count = -1};
    }
    Datum spread;
    if (match(function, count, data, &spread, arguments) != CLV_OK) {
        show_usage(function);
        return FAILED_DATUM;
    }
    for (int k = 0; k < MAX_PARAMETERS; k++) {
        if (arguments[k].datum && means_left_out(&function->parameters[k], arguments[k].datum))
            arguments[k].datum = NULL;
        if (arguments[k].datum && convert(ctx, &function->parameters[k], &arguments[k]) != CLV_OK)
            return refuse_argument(function, arguments, k);
    }
    return function->apply(&call, arguments);
}

Datum apply_unary(const Invocation *call, const Argument *arguments) {
    return datum_of(call->function->api.unary(arguments[0].array));
}

Datum apply_binary(const Invocation *call, const Argument *arguments) {
    return datum_of(call->function->api.binary(arguments[0].array, arguments[1].array));
}

Datum apply_with_integer(const Invocation *call, const Argument *arguments) {
    return datum_of(call->function->api.with_integer(arguments[0].array, arguments[1].integer));
}

bool has_axis(const Argument *axis) {
    if (axis->datum && axis->datum->kind == DATUM_NONE)
        error_set(CLV_ERR_TYPE, "this axis must be an integer, not None");
    return !axis->datum || axis->datum->kind != DATUM_NONE;
}

clv_array **arrays_of(clv_context *ctx, const Datum *datum, size_t *count) {
    Datum items = datum ? unpack_datum(datum) : datum_sequence(DATUM_TUPLE, 0, NULL);
    if (items.kind == DATUM_FAILED)
        return NULL;
    *count = items.sequence->count;
    clv_array **arrays = pool_array(*count, sizeof *arrays);
    for (size_t k = 0; arrays && k < *count; k++)
        if (!(arrays[k] = datum_to_array(ctx, &items.sequence->items[k])))
            return NULL;
    return arrays;
}

int choose_word(const Argument *argument, const char *what, const char *const *choices) {
    if (!argument->datum)
        return 0;
    for (int k = 0; choices[k]; k++)
        if (argument->datum->kind == DATUM_STRING &&
            strcmp(argument->datum->string, choices[k]) == 0)
            return k;
    Text list = {0};
    for (int k = 0; choices[k]; k++)
        text_format(&list, "%s'%s'", k == 0 ? "" : choices[k + 1] ? ", " : " or ", choices[k]);
    if (text_string(&list))
        error_set(CLV_ERR_ARGUMENT, "%s must be %s", what, text_string(&list));
    return -1;
}
