/* Registering and calling the user's functions. */
#include "api/call.h"
#include "api/check.h"
#include "api/definition.h"
#include "codegen/functions.h"

#include <string.h>

static UserFunction *registered(const clv_context *context, const char *name) {
    return function_find((UserFunction *)context->functions, name);
}

static bool same_parameters(const UserFunction *a, const UserFunction *b) {
    return a->arity == b->arity &&
           memcmp(a->parameters, b->parameters, (size_t)a->arity * sizeof *a->parameters) == 0;
}

static bool is_parameter(const UserFunction *function, const char *name) {
    for (int k = 0; k < function->arity; k++)
        if (strcmp(function->parameter_names[k], name) == 0)
            return true;
    return false;
}

static UserFunction *derivative_from(const clv_context *context, const UserFunction *function,
                                     int index, const char *text) {
    if (dtypes[function->result].kind != KIND_FLOAT)
        return error_null(CLV_ERR_TYPE, "%s returns %s, so it can't have derivatives",
                          function->name, dtypes[function->result].name);
    UserFunction *named = is_parameter(function, text) ? NULL : registered(context, text);
    if (!named)
        return function_derivative(function, index, text);
    if (!same_parameters(function, named) || dtypes[named->result].kind != KIND_FLOAT)
        return error_null(
            CLV_ERR_TYPE,
            "to be a derivative of %s, %s must take the same types and return a float",
            function->name, named->name);
    return named;
}

static clv_status add_derivatives(const clv_context *context, UserFunction *function, size_t count,
                                  const char *const *texts) {
    if (count)
        TRY(check_pointer(texts, "derivatives"));
    if (count && count != (size_t)function->arity)
        return error_set(CLV_ERR_ARGUMENT, "%s needs no derivatives or %d, but was given %zu",
                         function->name, function->arity, count);
    for (size_t k = 0; k < count; k++) {
        if (!texts[k])
            continue;
        function->derivatives[k] =
            object_retain(derivative_from(context, function, (int)k, texts[k]));
        if (!function->derivatives[k])
            return error_status();
    }
    return CLV_OK;
}

/* Builds a kernel that calls the function, so that its faults show now and not in some later
 * statement. The text is its own key. */
static clv_status check_compiles(Call *call, const UserFunction *function) {
    uint32_t types = 1U << function->result;
    for (int k = 0; k < function->arity; k++)
        types |= 1U << function->parameters[k];
    if ((types & (1U << CLV_F64 | 1U << CLV_C128)) && !call->executor->capabilities->fp64)
        return error_set(CLV_ERR_UNSUPPORTED, "%s uses double, which this device lacks",
                         function->name);
    FunctionUse use = {OP_USER, function->parameters[function->arity - 1], function->result,
                       function};
    Text text = {0};
    /* To the compiler a path with no return is only worth a warning, but its result is garbage. */
    text_append(&text, "#pragma clang diagnostic ignored \"-Weverything\"\n"
                       "#pragma clang diagnostic error \"-Wreturn-type\"\n");
    functions_define(&(Templates){.source = &text, .lanes = 1}, types, 1, &use);
    text_format(&text, "kernel void run(global uchar *data) {\n    *(global %s *)data = %s(",
                dtypes[function->result].cl_value, function_name(&use).text);
    for (int k = 0; k < function->arity; k++)
        text_format(&text, "%s((global %s *)data)[%d]", k ? ", " : "",
                    dtypes[function->parameters[k]].cl_value, k);
    text_append(&text, ");\n}\n");
    const char *source = text_string(&text);
    Device *device = call->context->device;
    if (source && (device_find_program(device, source, text.length) ||
                   device_build_program(device, source, text.length, source)))
        return CLV_OK;
    return error_set(error_status(), "in %s: %s", function->name, error_message());
}

static clv_status define(Call *call, const char *source, size_t count, const char *const *texts) {
    clv_context *context = call->context;
    UserFunction *function = function_parse(source);
    if (!function)
        return error_status();
    if (registered(context, function->name))
        return error_set(CLV_ERR_NAME, "there is already a function named %s", function->name);
    TRY(add_derivatives(context, function, count, texts));
    UserFunction *newest = (UserFunction *)context->functions;
    uint32_t id = newest ? newest->id : 0;
    /* The function takes the highest number, so that the next one can count on from it. */
    function->id = id + (uint32_t)function->arity + 1;
    TRY(check_compiles(call, function));
    for (int k = 0; k < function->arity; k++) {
        UserFunction *derivative = function->derivatives[k];
        if (derivative && !derivative->id) {
            derivative->id = ++id;
            TRY(check_compiles(call, derivative));
        }
    }
    function->older = newest;
    context->functions = object_retain(function);
    return CLV_OK;
}

clv_status clv_define(clv_context *ctx, const char *source, size_t derivative_count,
                      const char *const *derivatives) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    if (!source)
        return error_set(CLV_ERR_ARGUMENT, "the function's text is NULL");
    return define(&call, source, derivative_count, derivatives);
}

static UserFunction *callee(const clv_context *context, const char *name, size_t count) {
    if (!name)
        return error_null(CLV_ERR_ARGUMENT, "the function's name is NULL");
    UserFunction *function = registered(context, name);
    if (!function)
        return error_null(CLV_ERR_NAME, "no function named %s was registered with clv_define",
                          name);
    if (count != (size_t)function->arity)
        return error_null(CLV_ERR_ARGUMENT, "%s takes %d operands, but was given %zu", name,
                          function->arity, count);
    return function;
}

clv_array *clv_call(clv_context *ctx, const char *name, size_t count, clv_array *const *operands) {
    CALL(call);
    if (!call_begin_in(&call, ctx, count, operands))
        return NULL;
    UserFunction *function = callee(ctx, name, count);
    return function ? handles_apply_function(function, operands) : NULL;
}
