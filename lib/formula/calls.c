#include "formula/calls.h"

#include "api/context.h"
#include "base/integer.h"
#include "formula/assignments.h"
#include "formula/builtins.h"
#include "formula/iterables.h"
#include "formula/keywords.h"
#include "formula/operators.h"
#include "formula/print.h"
#include "formula/reduce_where.h"
#include "formula/several_views.h"
#include "formula/ufuncs.h"
#include "formula/views.h"

#include <string.h>

static const Symbol *callee_of(const Script *script, const ScriptStep *step) {
    return &script->symbols.items[step->symbol];
}

static clv_status require_positional(const char *name, size_t count, const Datum *arguments) {
    if (count > 0 && arguments[count - 1].keyword)
        return error_set(CLV_ERR_ARGUMENT, "%s takes no keywords, such as '%s'", name,
                         arguments[count - 1].keyword);
    return CLV_OK;
}

static clv_status require_arguments(const char *name, size_t wanted, size_t count,
                                    const Datum *arguments) {
    TRY(require_positional(name, count, arguments));
    if (count != wanted)
        return error_set(CLV_ERR_ARGUMENT, "%s takes %zu argument%s, not %zu", name, wanted,
                         wanted == 1 ? "" : "s", count);
    return CLV_OK;
}

static Datum none_unless(clv_status failure) {
    return failure ? FAILED_DATUM : (Datum){.kind = DATUM_NONE};
}

static Datum iterate(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    IteratorKind kind = (IteratorKind)callee_of(machine->script, step)->special->variant;
    Datum iterator = iterator_new(kind, step->count, arguments);
    return step->iterated ? iterator : iterable_collect(machine, &iterator, DATUM_LIST);
}

static Datum collect(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    const Special *special = callee_of(machine->script, step)->special;
    if (step->count == 0)
        return datum_sequence((DatumKind)special->variant, 0, NULL);
    return require_arguments(special->name, 1, step->count, arguments)
               ? FAILED_DATUM
               : iterable_collect(machine, arguments, (DatumKind)special->variant);
}

static Datum print(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    machine->effects++;
    if (!machine->explanation &&
        exec_leave_tape(&machine->ctx->executor,
                        "a program prints nothing when it runs; print after clv_program_run"))
        return FAILED_DATUM;
    return none_unless(
        machine->explanation ? CLV_OK : print_data(machine->print_stream, step->count, arguments));
}

static Datum several_views(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    SeveralViews kind = (SeveralViews)callee_of(machine->script, step)->special->variant;
    return several_views_call(machine, kind, step->count, arguments);
}

static Datum fill(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    if (require_arguments("fill", 2, step->count, arguments))
        return FAILED_DATUM;
    if (arguments[0].kind != DATUM_ARRAY ||
        !(datum_is_integer(&arguments[1]) ||
          (arguments[1].array && clv_rank(arguments[1].array) == 0)))
        return error_datum(CLV_ERR_TYPE,
                           "fill sets an array to one number; for more, write x[...] = values");
    return none_unless(write_fill(machine, &arguments[0], &arguments[1]));
}

static Datum accumulate(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    const Function *row = builtin_find("accumulate");
    for (size_t k = 0; k < step->count; k++) {
        const char *keyword = arguments[k].keyword;
        if ((keyword ? strcmp(keyword, row->parameters[0].name) == 0 : k == 0) &&
            prepare_write(machine, &arguments[k]))
            return FAILED_DATUM;
    }
    return builtin_call(machine->ctx, row, machine->explanation, step->count, arguments);
}

/* What `.at` of the operation calls, or NULL if it has none. */
static const Function *function_behind_at(Op op) {
    if (op == OP_ADD || op == OP_SUBTRACT)
        return builtin_find("accumulate");
    return op == OP_MINIMUM ? &minimum_at_function : op == OP_MAXIMUM ? &maximum_at_function : NULL;
}

static Datum at(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    const Symbol *callee = callee_of(machine->script, step);
    if (require_arguments(callee->name, 3, step->count, arguments))
        return FAILED_DATUM;
    Datum pair[] = {view_subscript(machine, &arguments[0], &arguments[1], true), arguments[2]};
    if (datum_status(pair[0]) || prepare_write(machine, pair))
        return FAILED_DATUM;
    if (callee->op == OP_SUBTRACT &&
        datum_status(pair[1] = apply_elementwise(machine->ctx, OP_NEGATIVE, &pair[1])))
        return FAILED_DATUM;
    return builtin_call(machine->ctx, function_behind_at(callee->op), machine->explanation, 2,
                        pair);
}

/* The ones without an `apply` are called by apply_callee, so that they accept `out=`. */
static const Special specials[] = {
    {"range", iterate, .variant = ITERATE_RANGE},
    {"zip", iterate, .iterates = true, .variant = ITERATE_ZIP},
    {"enumerate", iterate, .iterates = true, .variant = ITERATE_ENUMERATE},
    {"reversed", iterate, .iterates = true, .variant = ITERATE_REVERSED},
    {"tuple", collect, .iterates = true, .variant = DATUM_TUPLE},
    {"list", collect, .iterates = true, .variant = DATUM_LIST},
    {"print", .apply = print},
    {"split", several_views, .variant = VIEWS_SPLIT},
    {"array_split", several_views, .variant = VIEWS_ARRAY_SPLIT},
    {"hsplit", several_views, .variant = VIEWS_HSPLIT},
    {"vsplit", several_views, .variant = VIEWS_VSPLIT},
    {"unstack", several_views, .variant = VIEWS_UNSTACK},
    {"broadcast_arrays", several_views, .variant = VIEWS_BROADCAST},
    {"fill", fill, .writes = true},
    {"accumulate", accumulate, .writes = true},
    {".at", at, .writes = true},
    {".reduce", .variant = UFUNC_REDUCE},
    {".accumulate", .variant = UFUNC_ACCUMULATE},
    {".outer", .variant = UFUNC_OUTER},
};

const Special *special_at(size_t index) {
    return index < COUNT_OF(specials) ? &specials[index] : NULL;
}

static const Special *special_find(const char *name) {
    for (size_t k = 0; k < COUNT_OF(specials); k++)
        if (strcmp(specials[k].name, name) == 0)
            return &specials[k];
    return NULL;
}

bool look_up_function(Symbol *symbol) {
    const char *name = symbol->name;
    const char *dot = strchr(name, '.');
    symbol->function = builtin_find(name);
    if (dot && symbol->function)
        return true;
    symbol->op = op_find(name, dot ? (size_t)(dot - name) : strlen(name));
    symbol->special = special_find(dot ? dot : name);
    if (!dot)
        return symbol->special || symbol->function || symbol->op != OP_COUNT ||
               symbol->dtype != ANY_DTYPE;
    return symbol->special && symbol->op != OP_COUNT && ops[symbol->op].arity == 2 &&
           (!symbol->special->writes || function_behind_at(symbol->op));
}

bool is_user_function(const clv_context *ctx, const char *name) {
    return function_find((UserFunction *)ctx->functions, name);
}

bool step_is_elementwise(const Machine *machine, const ScriptStep *step) {
    if (step->opcode != DO_CALL)
        return step->opcode == DO_OPERATOR && step->op != OP_MATRIX_PRODUCT;
    const Symbol *callee = &machine->script->symbols.items[step->symbol];
    return !callee->function && !callee->special && (step->prefixed || !callee->variable) &&
           !is_user_function(machine->ctx, callee->name);
}

const ScriptStep *call_writes(const Script *script, const ScriptStep *call) {
    const Symbol *callee = callee_of(script, call);
    const ScriptStep *argument = NULL;
    size_t last = (size_t)(call - script->steps.items) - 1;
    for (uint32_t k = 0; k < call->count; k++, last = script_previous_operand(script, last)) {
        argument = &script->steps.items[last];
        if (argument->opcode == DO_KEYWORD && strcmp(script_name(script, argument), "out") == 0 &&
            !function_has_parameter(callee->function, "out"))
            return argument;
    }
    return callee->special && callee->special->writes ? argument : NULL;
}

static Datum call_user_function(clv_context *ctx, const char *name, size_t count,
                                const Datum *arguments) {
    clv_array **operands = pool_array(count, sizeof *operands);
    if (!operands || require_positional(name, count, arguments) != CLV_OK)
        return FAILED_DATUM;
    for (size_t k = 0; k < count; k++)
        if (!(operands[k] = datum_to_array(ctx, &arguments[k])))
            return FAILED_DATUM;
    size_t result_count =
        (size_t)function_find((UserFunction *)ctx->functions, name)->signature.result_count;
    clv_array *results[MAX_RESULTS];
    if (clv_call_many(ctx, name, count, operands, result_count, results))
        return FAILED_DATUM;
    return result_count == 1 ? datum_of(results[0]) : datum_tuple_of(result_count, results);
}

/* Clears each member of `keywords` that it has dealt with. */
static Datum apply_callee(const Machine *machine, const ScriptStep *step, size_t count,
                          const Datum *arguments, Keywords *keywords) {
    clv_context *ctx = machine->ctx;
    const Symbol *callee = callee_of(machine->script, step);
    if (!step->prefixed && is_user_function(ctx, callee->name))
        return call_user_function(ctx, callee->name, count, arguments);
    if (callee->special)
        return ufunc_call(ctx, callee->op, (UfuncMethod)callee->special->variant, count, arguments,
                          keywords);
    if (callee->function && (keywords->where || keywords->initial))
        return reduce_with_keywords(ctx, callee->function, count, arguments, keywords);
    if (callee->function)
        return view_call(machine, callee->function, count, arguments, step->in_destination);
    if (callee->op == OP_COUNT && callee->dtype == ANY_DTYPE)
        return error_datum(CLV_ERR_NAME, "'%s' is not a function here; to index it, write %s[...]",
                           callee->name, callee->name);
    size_t arity = callee->op == OP_COUNT ? 1 : (size_t)ops[callee->op].arity;
    if (require_arguments(callee->name, arity, count, arguments))
        return FAILED_DATUM;
    if (callee->op != OP_COUNT)
        return apply_elementwise(ctx, callee->op, arguments);
    return datum_of(clv_astype(datum_to_array_as(ctx, arguments, callee->dtype), callee->dtype));
}

Datum call_builtin(Machine *machine, const ScriptStep *step, const Datum *arguments) {
    const Symbol *callee = callee_of(machine->script, step);
    bool hidden = !step->prefixed && is_user_function(machine->ctx, callee->name);
    if (callee->special && callee->special->apply && !hidden)
        return callee->special->apply(machine, step, arguments);
    size_t count = step->count;
    Keywords keywords = {0};
    if (keywords_take(callee->function, &count, &arguments, &keywords))
        return FAILED_DATUM;
    Datum result = apply_callee(machine, step, count, arguments, &keywords);
    if (result.kind == DATUM_FAILED)
        return result;
    if (keywords.initial)
        return error_datum(CLV_ERR_NAME, "%s has no argument 'initial'", callee->name);
    if (keywords.where && !keywords.out)
        return error_datum(CLV_ERR_ARGUMENT, "where= needs out=, which gives the other elements; "
                                             "or write where(condition, a, b)");
    if (!keywords.out)
        return result;
    bool elementwise = !callee->special && (!callee->function || strcmp(callee->name, "clip") == 0);
    return write_out(machine, keywords.out, &result, keywords.where, elementwise) ? FAILED_DATUM
                                                                                  : *keywords.out;
}
