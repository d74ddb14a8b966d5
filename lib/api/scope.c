#include "api/scope.h"

#include "api/call.h"

clv_status scopes_start(clv_context *context) {
    context->scopes.on_heap = true;
    return list_append(&context->scopes, (Scope){0});
}

void scopes_finish(clv_context *context) {
    handles_release_from(context, 0);
    handles_return_slots(context);
    list_free(&context->scopes);
}

clv_scope clv_scope_begin(clv_context *ctx) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) ||
        list_append(&ctx->scopes, (Scope){++ctx->last_serial, NULL}))
        return (clv_scope){NULL, 0};
    return (clv_scope){ctx, ctx->last_serial};
}

/* 0 for a scope that is not open. */
static size_t scope_depth(clv_scope scope) {
    const Scope *open = scope.context->scopes.items;
    size_t depth = scope.context->scopes.count - 1;
    while (open[depth].serial > scope.serial)
        depth--;
    return open[depth].serial == scope.serial ? depth : 0;
}

static void end_scopes_from(clv_context *context, size_t depth) {
    if (depth == 0)
        return;
    handles_release_from(context, depth);
    context->scopes.count = depth;
}

void clv_scope_end(clv_scope scope) {
    CALL(call);
    if (scope.context && call_begin_in(&call, scope.context, 0, NULL))
        end_scopes_from(scope.context, scope_depth(scope));
}

clv_array *clv_scope_return(clv_scope scope, clv_array *result) {
    CALL(call);
    if (scope.context && !call_begin_in(&call, scope.context, 0, NULL))
        return NULL;
    size_t depth = scope.context ? scope_depth(scope) : 0;
    const clv_context *owner = handle_context(result);
    if (!owner)
        result = NULL;
    else if (depth > 0 && owner != scope.context)
        result = error_null(CLV_ERR_ARGUMENT, "the result and the scope have different contexts");
    else if (depth > 0)
        handle_move_out(result, depth - 1);
    end_scopes_from(scope.context, depth);
    return result;
}

clv_array *clv_keep(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    handle_move_out(a, 0);
    return a;
}

void clv_release(clv_array *a) {
    CALL(call);
    if (a && call_begin_on(&call, a))
        handle_release(a);
}

clv_array *clv_alias(clv_array *a) {
    CALL(call);
    return call_begin_on(&call, a) ? call_return(&call, handle_value(a)) : NULL;
}
