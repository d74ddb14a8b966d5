/* Contexts, their counters and their scopes. */
#include "api/handle.h"

#include "api/check.h"
#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SCOPE_CAPACITY = 8 };

static clv_status reserve_scopes(clv_context *context, size_t capacity) {
    Scope *scopes = memory_resize(context->scopes, capacity * sizeof *scopes);
    if (!scopes)
        return error_status();
    context->scopes = scopes;
    context->scope_capacity = capacity;
    return CLV_OK;
}

clv_context *context_new(Device *device) {
    if (!device)
        return NULL;
    clv_context *context = memory_resize(NULL, sizeof *context);
    if (context) {
        *context = (clv_context){.device = device};
        if (!reserve_scopes(context, FIRST_SCOPE_CAPACITY) &&
            !executor_start(&context->executor, device)) {
            context->scopes[0] = (Scope){0};
            return context;
        }
        free(context->scopes);
        free(context);
    }
    device_close(device);
    return NULL;
}

clv_context *clv_open(const char *device) {
    PoolMark mark = pool_mark();
    clv_context *context = context_new(device_open(device));
    pool_drain(mark);
    return context;
}

void clv_close(clv_context *ctx) {
    if (!ctx)
        return;
    PoolMark mark = pool_mark();
    handles_release_from(ctx, 0);
    object_release(ctx->formulas);
    object_release(ctx->functions);
    executor_finish(&ctx->executor);
    device_close(ctx->device);
    pool_drain(mark);
    free(ctx->scopes);
    free(ctx);
}

clv_status clv_sync(clv_context *ctx) {
    Call call;
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    return call_finish(&call, device_sync(ctx->device));
}

const char *clv_last_error(void) {
    return error_message();
}

clv_status clv_last_status(void) {
    return error_last();
}

void clv_clear_error(void) {
    error_clear();
}

int64_t clv_counter(clv_context *ctx, const char *name) {
    if (!handle_present(ctx) || check_pointer(name, "the counter's name"))
        return -1;
    const Counters *device = device_counters(ctx->device);
    const struct {
        const char *name;
        int64_t value;
    } counters[] = {
        {"launches", device->launches},
        {"builds", device->builds},
        {"bytes_to_host", device->bytes_to_host},
        {"bytes_to_device", device->bytes_to_device},
        {"device_bytes", device->device_bytes},
        {"handles", ctx->handle_count},
        {"bytes_allocated", device->bytes_allocated},
    };
    for (size_t k = 0; k < COUNT_OF(counters); k++)
        if (strcmp(name, counters[k].name) == 0)
            return counters[k].value;
    error_set(CLV_ERR_NAME,
              "no counter is named '%s'; there are launches, builds, bytes_to_host, "
              "bytes_to_device, bytes_allocated, device_bytes and handles",
              name);
    return -1;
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
