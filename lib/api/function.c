/* Registering and calling the user's functions. */
#include "api/call.h"
#include "api/check.h"
#include "api/definition.h"
#include "api/outputs.h"
#include "base/integer.h"
#include "graph/calls.h"

static clv_status define(clv_context *ctx, const char *source, const clv_define_options *options,
                         bool plain) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    if (!source)
        return error_set(CLV_ERR_ARGUMENT, "the function's text is NULL");
    for (size_t k = 0; k < COUNT_OF(options->reserved); k++)
        if (options->reserved[k])
            return error_set(CLV_ERR_ARGUMENT, "options.reserved must hold NULLs; start from {0}");
    UserFunction *newest = (UserFunction *)ctx->functions;
    UserFunction *function = function_define(call.executor, newest, source, options, plain);
    if (!function)
        return error_status();
    function->older = newest;
    ctx->functions = object_retain(function);
    return CLV_OK;
}

clv_status clv_define(clv_context *ctx, const char *source, size_t derivative_count,
                      const char *const *derivatives) {
    clv_define_options options = {.derivative_count = derivative_count, .derivatives = derivatives};
    return define(ctx, source, &options, true);
}

clv_status clv_define_with(clv_context *ctx, const char *source,
                           const clv_define_options *options) {
    return define(ctx, source, options ? options : &(clv_define_options){0}, false);
}

static UserFunction *callee(const clv_context *context, const char *name, size_t count,
                            size_t result_count) {
    if (!name)
        return error_null(CLV_ERR_ARGUMENT, "the function's name is NULL");
    UserFunction *function = function_find((UserFunction *)context->functions, name);
    if (!function)
        return error_null(CLV_ERR_NAME, "no function named %s was registered with clv_define",
                          name);
    const Signature *signature = &function->signature;
    if (count != (size_t)signature->arity)
        return error_null(CLV_ERR_ARGUMENT, "%s takes %d operands, but was given %zu", name,
                          signature->arity, count);
    if (result_count != (size_t)signature->result_count)
        return error_null(CLV_ERR_ARGUMENT, "%s has %d results, not %zu; see clv_call_many", name,
                          signature->result_count, result_count);
    return function;
}

static Value operand_value(const UserFunction *function, int k, clv_array *operand) {
    if (!function->signature.ranks[k])
        return handle_value(operand);
    return value_plain(handle_node(operand));
}

static clv_status call_function(clv_context *ctx, const char *name, size_t count,
                                clv_array *const *operands, size_t result_count,
                                clv_array **results) {
    CALL(call);
    UserFunction *function =
        call_begin_in(&call, ctx, count, operands) ? callee(ctx, name, count, result_count) : NULL;
    if (!function)
        return error_status();
    TRY(check_pointer(results, "results"));
    Value values[MAX_OPERANDS], outcomes[MAX_RESULTS];
    for (size_t k = 0; k < count; k++)
        if (value_failed(values[k] = operand_value(function, (int)k, operands[k])))
            return error_status();
    TRY(values_call(function, values, outcomes));
    return call_return_all(&call, result_count, outcomes, results);
}

/* The results are set last, since they may lie where the operands do. */
clv_status clv_call_many(clv_context *ctx, const char *name, size_t count,
                         clv_array *const *operands, size_t result_count, clv_array **results) {
    clv_array *made[MAX_RESULTS];
    clv_status status =
        call_function(ctx, name, count, operands, result_count, results ? made : NULL);
    for (size_t k = 0; results && k < result_count && k < MAX_RESULTS; k++)
        results[k] = status ? NULL : made[k];
    return status;
}

clv_array *clv_call(clv_context *ctx, const char *name, size_t count, clv_array *const *operands) {
    clv_array *result;
    clv_call_many(ctx, name, count, operands, 1, &result);
    return result;
}
