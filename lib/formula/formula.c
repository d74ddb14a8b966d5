/* The public functions: a text becomes a script, the script runs, and its results get handles. */
#include "api/call.h"
#include "api/check.h"
#include "base/integer.h"
#include "formula/blame.h"
#include "formula/cache.h"
#include "formula/literal.h"
#include "formula/locals.h"
#include "formula/reuse.h"
#include "formula/strict.h"
#include "syntax/location.h"

/* Refuses a stale result, which a passed-in expression can cause. Results are lazy, so otherwise
 * the error would come only when the caller used one. */
static clv_status require_fresh(const Machine *machine, const clv_array *result) {
    Leaves leaves = {0};
    if (machine->effects > 0)
        TRY(value_leaves(handle_value(result), &leaves));
    for (size_t k = 0; k < leaves.count; k++)
        if (node_require_fresh(leaves.nodes[k]))
            return blame_stale_arguments(machine);
    return CLV_OK;
}

/* A new handle in the caller's scope. */
static clv_array *hand_back(const Machine *machine, const Datum *datum) {
    clv_scope scope = clv_scope_begin(machine->ctx);
    if (!scope.context)
        return NULL;
    clv_array *result = clv_alias(datum_to_array(machine->ctx, datum));
    if (result && machine->explanation && !clv_is_stored(result) && !clv_is_host_scalar(result) &&
        clv_explain_copy(result, machine->explanation))
        result = NULL;
    return clv_scope_return(scope, result && !require_fresh(machine, result) ? result : NULL);
}

static clv_status refuse_last_line(const Script *script, const Datum *last) {
    clv_status status = error_status();
    if (datum_is_sequence(last) && (status == CLV_ERR_SHAPE || status == CLV_ERR_TYPE))
        error_set(status,
                  "%s; the last line gives one array, so show several values with print(...), or "
                  "ask for each as an output by its name",
                  error_message());
    else if (last->kind == DATUM_TYPE)
        error_set(status, "%s; show it with print(...)", error_message());
    return locate_error(script->text, list_last(&script->steps)->at);
}

static clv_status hand_back_all(const Machine *machine, const clv_run_options *options) {
    const Script *script = machine->script;
    const Datum *last = machine_result(machine);
    if (last && !(*options->last = hand_back(machine, last)))
        return refuse_last_line(script, last);
    for (uint32_t k = 0; script->output_count > 0 && k < script->symbols.count; k++) {
        const Symbol *symbol = &script->symbols.items[k];
        if (symbol->output < 0)
            continue;
        if (machine->explanation)
            fprintf(machine->explanation, ">>> %s\n", symbol->name);
        Datum value = machine_load(machine, k);
        if (datum_status(value) || strict_check_read(machine, 1, &value) ||
            !(options->outputs[symbol->output] = hand_back(machine, &value)))
            return error_set(error_status(), "the output '%s': %s", symbol->name, error_message());
    }
    return CLV_OK;
}

/* Sets each result in `options` to NULL, after releasing it if `release` is set. */
static void clear_results(const clv_run_options *options, bool release) {
    for (size_t k = 0; k <= options->output_count; k++) {
        clv_array **result = k == options->output_count ? options->last
                             : options->outputs         ? &options->outputs[k]
                                                        : NULL;
        if (result && release)
            clv_release(*result);
        if (result)
            *result = NULL;
    }
}

static clv_status require_count(size_t names, size_t count, const char *what) {
    if (names == count)
        return CLV_OK;
    return error_set(CLV_ERR_ARGUMENT, "there are %zu names for %zu %s", names, count, what);
}

static clv_status refuse_no_value(const Script *script) {
    if (script->steps.count == 0)
        return error_set(CLV_ERR_SYNTAX, "the formula is empty, so it has no value");
    return error_at(script->text, list_last(&script->steps)->at, CLV_ERR_SYNTAX,
                    "the last line has no value; end with an expression, or call clv_run");
}

static clv_status run_text(Machine *machine, const char *text, const char *names, size_t count,
                           const clv_run_options *options, bool needs_value) {
    TRY(check_pointer(text, "text"));
    if (count > 0)
        TRY(check_pointer(names, "names"));
    for (size_t k = 1; k < COUNT_OF(options->reserved); k++)
        if (options->reserved[k])
            return error_set(CLV_ERR_ARGUMENT, "options.reserved must hold NULLs; start from {0}");
    if (options->output_count > 0)
        TRY(check_pointer(options->outputs, "outputs"));
    const Script *script = cached_script(machine->ctx, text, names ? names : "",
                                         options->output_names ? options->output_names : "");
    if (!(machine->script = script))
        return error_status();
    TRY(require_count(script->argument_count, count, "arrays"));
    TRY(require_count(script->output_count, options->output_count, "outputs"));
    if (needs_value &&
        (script->steps.count == 0 || list_last(&script->steps)->opcode != DO_EXPRESSION))
        return refuse_no_value(script);
    clv_context *ctx = machine->ctx;
    if (script->strict)
        ctx->strictness = CLV_STRICT_ON;
    ctx->executor.tracks_cuts |= script->strict;
    bool hands_back = options->last || options->output_count > 0 || machine->explanation;
    TRY(hands_back ? machine_run(machine) : run_or_reuse(machine));
    if (!hands_back)
        return CLV_OK;
    if (needs_value && !machine_result(machine))
        return refuse_no_value(script);
    TRY(hand_back_all(machine, options));
    return machine->explanation ? check_explained(machine->explanation) : CLV_OK;
}

/* Adds the name of the first handle that was released, or belongs to another context. */
static clv_status name_refused_argument(const Call *call, const char *list, size_t count,
                                        clv_array *const *values) {
    size_t listed = 0;
    const char **names = call->context && list ? split_name_list(list, &listed) : NULL;
    for (size_t k = 0; names && k < count && k < listed; k++)
        if (!call_check(call, 1, &values[k]))
            return error_set(error_status(), "the passed-in '%s': %s", names[k], error_message());
    return error_status();
}

static clv_status run(clv_context *ctx, const char *text, const char *names, size_t count,
                      clv_array *const *values, const clv_run_options *options, bool needs_value) {
    clear_results(options, false);
    CALL(call);
    if (!call_begin_in(&call, ctx, count, values))
        return name_refused_argument(&call, names, count, values);
    Machine machine = {.ctx = ctx,
                       .arguments = values,
                       .explanation = options->explanation,
                       .print_stream = options->print_stream ? options->print_stream : stdout,
                       .wants_last = options->last != NULL};
    clv_strictness strictness = ctx->strictness;
    bool tracks_cuts = ctx->executor.tracks_cuts;
    clv_status status = run_text(&machine, text, names, count, options, needs_value);
    ctx->strictness = strictness;
    ctx->executor.tracks_cuts = tracks_cuts;
    ctx->place = (TextPlace){0};
    ctx->defers_tiny_arrays = false;
    machine_finish(&machine);
    if (status != CLV_OK)
        clear_results(options, true);
    return status;
}

clv_status clv_run(clv_context *ctx, const char *text, const char *names, size_t count,
                   clv_array *const *values) {
    return run(ctx, text, names, count, values, &(clv_run_options){0}, false);
}

clv_array *clv_formula(clv_context *ctx, const char *text, const char *names, size_t count,
                       clv_array *const *values) {
    clv_array *last = NULL;
    run(ctx, text, names, count, values, &(clv_run_options){.last = &last}, true);
    return last;
}

clv_status clv_run_with(clv_context *ctx, const char *text, const char *names, size_t count,
                        clv_array *const *values, const clv_run_options *options) {
    if (!options)
        return ctx ? check_pointer(options, "options") : error_status();
    return run(ctx, text, names, count, values, options, false);
}

clv_status clv_explain_formula(clv_context *ctx, const char *text, const char *names, size_t count,
                               clv_array *const *values, FILE *stream) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return error_status();
    TRY(check_pointer(stream, "stream"));
    clv_array *last = NULL;
    clv_run_options options = {.last = &last, .explanation = stream};
    clv_status status = run(ctx, text, names, count, values, &options, false);
    clv_release(last);
    return status;
}
