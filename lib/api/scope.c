#include "api/scope.h"

#include "api/handle.h"

#include <stdlib.h>

enum { FIRST_SCOPE_CAPACITY = 8 };

static clv_status reserve_scopes(clv_context *context, size_t capacity) {
    Scope *scopes = memory_resize(context->scopes, capacity * sizeof *scopes);
    if (!scopes)
        return error_status();
    context->scopes = scopes;
    context->scope_capacity = capacity;
    return CLV_OK;
}

clv_status scopes_start(clv_context *context) {
    TRY(reserve_scopes(context, FIRST_SCOPE_CAPACITY));
    context->scopes[0] = (Scope){0};
    return CLV_OK;
}

void scopes_finish(clv_context *context) {
    if (context->scopes)
        handles_release_from(context, 0);
    free(context->scopes);
}

clv_scope clv_scope_begin(clv_context *ctx) {
    if (!handle_present(ctx) ||
        (ctx->depth + 1 == ctx->scope_capacity && reserve_scopes(ctx, 2 * ctx->scope_capacity)))
        return (clv_scope){NULL, 0};
    ctx->scopes[++ctx->depth] = (Scope){++ctx->last_serial, NULL};
    return (clv_scope){ctx, ctx->last_serial};
}

/* 0 for a scope that is not open. */
static size_t scope_depth(clv_scope scope) {
    if (!scope.context)
        return 0;
    size_t depth = scope.context->depth;
    while (scope.context->scopes[depth].serial > scope.serial)
        depth--;
    return scope.context->scopes[depth].serial == scope.serial ? depth : 0;
}

void clv_scope_end(clv_scope scope) {
    size_t depth = scope_depth(scope);
    if (depth == 0)
        return;
    handles_release_from(scope.context, depth);
    scope.context->depth = depth - 1;
}

clv_array *clv_scope_return(clv_scope scope, clv_array *result) {
    size_t depth = scope_depth(scope);
    if (handle_present(result) && depth > 0) {
        if (result->context != scope.context)
            result =
                error_null(CLV_ERR_ARGUMENT, "the result and the scope have different contexts");
        else if (result->depth >= depth)
            handle_move(result, depth - 1);
    }
    clv_scope_end(scope);
    return result;
}
