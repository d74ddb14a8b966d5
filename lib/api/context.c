/* Opening and closing contexts, and their counters. */
#include "api/call.h"
#include "api/check.h"
#include "api/claim.h"
#include "api/scope.h"
#include "api/strict.h"
#include "base/integer.h"
#include "exec/profile.h"

#include <clview/version.h>
#include <string.h>

enum { MAX_SIZE_DIGITS = 9 };

/* `options` have had the environment's settings filled in. */
static clv_status context_start(clv_context *context, Device *device, const clv_options *options) {
    context->device = device;
    context->log = (Log){options->log, options->log_data};
    context->strictness = options->strict;
    context->progress = (Progress){.callback = options->progress, .data = options->progress_data};
    context->gradient_bytes = options->gradient_bytes
                                  ? options->gradient_bytes
                                  : device_capabilities(device)->buffer_bytes / 2;
    Profile *profile = options->profile ? profile_new(options->profile) : NULL;
    TRY(options->profile && !profile ? error_status() : scopes_start(context));
    Executor *executor = &context->executor;
    TRY(executor_start(executor, device));
    executor->tracks_cuts = options->strict != CLV_STRICT_OFF;
    executor->progress = &context->progress;
    executor->place = &context->place;
    executor->profile = object_retain(profile);
    return CLV_OK;
}

static clv_context *context_new(const clv_options *options) {
    Device *device = device_open(options);
    clv_context *context = device ? claim_new_context() : NULL;
    if (context && context_start(context, device, options) == CLV_OK) {
        claim_drop(context);
        return context;
    }
    if (context) {
        scopes_finish(context);
        claim_close(context);
    }
    device_close(device);
    return NULL;
}

const char *clv_version(void) {
    return CLVIEW_VERSION_STRING;
}

static clv_status check_options(const clv_options *options) {
    size_t taken =
        (offsetof(clv_options, profile) - offsetof(clv_options, reserved)) / sizeof(int64_t) + 1;
    for (size_t k = taken; k < COUNT_OF(options->reserved); k++)
        if (options->reserved[k])
            return error_set(CLV_ERR_ARGUMENT,
                             "the options set a member that clview " CLVIEW_VERSION_STRING
                             " lacks, or did not start as zeros");
    if (options->queue && options->device && *options->device)
        return error_set(CLV_ERR_ARGUMENT, "the options give both a device and a queue");
    if (options->cache_bytes < CLV_CACHE_OFF)
        return error_set(CLV_ERR_ARGUMENT, "cache_bytes must be a size, 0 or CLV_CACHE_OFF");
    return CLV_OK;
}

static clv_status choose_gradient_bytes(int64_t *bytes) {
    if (*bytes < 0)
        return error_set(CLV_ERR_ARGUMENT, "gradient_bytes must be a size, or 0");
    const char *setting = *bytes ? NULL : getenv("CLVIEW_GRADIENT_MEMORY");
    if (!setting || !*setting)
        return CLV_OK;
    size_t digits = strspn(setting, "0123456789");
    if (setting[digits] || digits > MAX_SIZE_DIGITS)
        return error_set(CLV_ERR_ARGUMENT,
                         "CLVIEW_GRADIENT_MEMORY must be a size in MiB, not \"%.200s\"", setting);
    *bytes = int_max(strtoll(setting, NULL, 10) << 20, 1);
    return CLV_OK;
}

static clv_status choose_profile(FILE **stream) {
    const char *setting = *stream ? NULL : getenv("CLVIEW_PROFILE");
    if (!setting || !*setting || strcmp(setting, "0") == 0)
        return CLV_OK;
    if (strcmp(setting, "1") != 0)
        return error_set(CLV_ERR_ARGUMENT, "CLVIEW_PROFILE must be 1 or 0, not \"%.200s\"",
                         setting);
    *stream = stderr;
    return CLV_OK;
}

clv_context *clv_open_with(const clv_options *options) {
    static const clv_options zeros;
    clv_options chosen = options ? *options : zeros;
    clv_strictness strictness = CLV_STRICT_OFF;
    if (check_options(&chosen) || strict_choose(chosen.strict, &strictness) ||
        choose_gradient_bytes(&chosen.gradient_bytes) || choose_profile(&chosen.profile))
        return NULL;
    chosen.strict = strictness;
    PoolMark mark = pool_mark();
    clv_context *context = context_new(&chosen);
    pool_drain(mark);
    return context;
}

clv_context *clv_open(const char *device) {
    return clv_open_with(&(clv_options){.device = device});
}

void clv_close(clv_context *ctx) {
    if (!ctx || !claim_take(ctx))
        return;
    if (ctx->claims > 1) {
        error_set(CLV_ERR_ARGUMENT, "a context can't be closed from inside one of its own calls");
        claim_drop(ctx);
        return;
    }
    PoolMark mark = pool_mark();
    scopes_finish(ctx);
    object_release(ctx->capture);
    object_release(ctx->formulas);
    object_release(ctx->functions);
    executor_finish(&ctx->executor);
    device_close(ctx->device);
    if (ctx->executor.profile)
        profile_print(ctx->executor.profile);
    object_release(ctx->executor.profile);
    pool_drain(mark);
    claim_close(ctx);
}

clv_status clv_sync(clv_context *ctx) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    return device_sync(ctx->device);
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
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || check_pointer(name, "the counter's name"))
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
