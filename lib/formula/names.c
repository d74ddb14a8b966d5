#include "formula/names.h"

#include "api/check.h"
#include "api/context.h"
#include "base/integer.h"
#include "formula/builtins.h"
#include "formula/suggest.h"
#include "syntax/lexer.h"
#include "syntax/location.h"
#include "syntax/parser.h"

#include <math.h>
#include <string.h>

typedef struct Constant {
    const char *name;
    DatumKind kind;
    bool reserved; /* no variable may hide it */
    double value;
} Constant;

static const Constant constants[] = {
    {"pi", DATUM_ARRAY, false, M_PI},  {"inf", DATUM_ARRAY, false, INFINITY},
    {"nan", DATUM_ARRAY, false, NAN},  {"True", DATUM_BOOL, true, 1},
    {"False", DATUM_BOOL, true, 0},    {"None", DATUM_NONE, true, 0},
    {"newaxis", DATUM_NONE, false, 0},
};

static const char *const module_names[] = {"np", "numpy", "linalg", "math", "rng", "random"};

/* What the statements so far have done with a name. */
typedef struct Use {
    const ScriptStep *first_target;
    const ScriptStep *assigned_by; /* the latest statement that has it as a target */
    bool defined, read;
} Use;

typedef struct Resolver {
    const clv_context *ctx;
    Script *script;
    Use *uses;
} Resolver;

static const Constant *find_constant(const char *name) {
    for (size_t k = 0; k < COUNT_OF(constants); k++)
        if (strcmp(name, constants[k].name) == 0)
            return &constants[k];
    return NULL;
}

Datum builtin_value(clv_context *ctx, const Symbol *symbol) {
    const Constant *constant = find_constant(symbol->name);
    if (!constant)
        return (Datum){.kind = DATUM_TYPE, .dtype = symbol->dtype};
    if (constant->kind == DATUM_ARRAY)
        return datum_of(clv_num(ctx, constant->value));
    return (Datum){.kind = constant->kind, .integer = constant->value != 0};
}

bool is_user_function(const clv_context *ctx, const char *name) {
    return function_find((UserFunction *)ctx->functions, name);
}

static clv_status declare(Script *script, const char *name, size_t length, bool output) {
    uint32_t number = 0;
    TRY(script_intern(script, name, length, &number));
    Symbol *symbol = &script->symbols.items[number];
    int64_t *place = output ? &symbol->output : &symbol->argument;
    if (*place >= 0)
        return error_set(CLV_ERR_NAME, "the name '%s' is listed twice", symbol->name);
    *place = (int64_t)(output ? script->output_count++ : script->argument_count++);
    return CLV_OK;
}

static clv_status declare_list(Script *script, const char *list, bool outputs) {
    size_t count = 0;
    const char **names = split_name_list(list, &count);
    if (!names)
        return error_status();
    for (size_t k = 0; k < count; k++) {
        size_t length = name_length(names[k]);
        if (names[k][length] != '\0')
            return error_set(CLV_ERR_NAME,
                             "'%s' can't be a name in a formula; use letters, digits and "
                             "underscores (for CLV_ARGS, put the array in a variable first)",
                             names[k]);
        TRY(declare(script, names[k], length, outputs));
    }
    return CLV_OK;
}

static void consider_variables(const Resolver *resolver, Suggestion *suggestion) {
    for (size_t k = 0; k < resolver->script->symbols.count; k++)
        if (resolver->uses[k].defined)
            suggestion_consider(suggestion, resolver->script->symbols.items[k].name);
}

static void consider_types(Suggestion *suggestion) {
    FOR_EACH_DTYPE (dtype)
        suggestion_consider(suggestion, dtypes[dtype].name);
}

static bool is_callable(const Resolver *resolver, const Symbol *symbol) {
    return symbol->function || symbol->op != OP_COUNT || symbol->dtype != ANY_DTYPE ||
           is_user_function(resolver->ctx, symbol->name);
}

static clv_status refuse_variable(const Resolver *resolver, const Symbol *symbol) {
    const char *name = symbol->name;
    for (size_t k = 0; k < COUNT_OF(module_names); k++)
        if (strcmp(name, module_names[k]) == 0)
            return error_set(CLV_ERR_NAME,
                             "unknown name '%s'; NumPy's functions need no prefix: write sin(x)",
                             name);
    if (is_callable(resolver, symbol))
        return error_set(CLV_ERR_NAME, "'%s' is a function; call it, or pass an array of that name",
                         name);
    Suggestion suggestion = {.misspelt = name};
    consider_variables(resolver, &suggestion);
    for (size_t k = 0; k < COUNT_OF(constants); k++)
        suggestion_consider(&suggestion, constants[k].name);
    consider_types(&suggestion);
    return error_set(CLV_ERR_NAME, "unknown name '%s'%s", name,
                     suggestion.text[0] ? suggestion.text : "; pass it in, or assign it first");
}

static clv_status refuse_function(const Resolver *resolver, uint32_t number) {
    const char *name = resolver->script->symbols.items[number].name;
    if (resolver->uses[number].defined)
        return error_set(CLV_ERR_NAME, "'%s' is not a function; index it with %s[...]", name, name);
    if (strcmp(name, "print") == 0)
        return error_set(CLV_ERR_NAME, "there is no print; the last line is the result");
    Suggestion suggestion = {.misspelt = name};
    for (const UserFunction *function = (const UserFunction *)resolver->ctx->functions; function;
         function = function->older)
        suggestion_consider(&suggestion, function->name);
    for (size_t k = 0; builtin_at(k); k++)
        suggestion_consider(&suggestion, builtin_at(k)->name);
    for (int op = 0; op < OP_COUNT; op++) {
        suggestion_consider(&suggestion, ops[op].name ? ops[op].name : name);
        suggestion_consider(&suggestion, ops[op].alias ? ops[op].alias : name);
    }
    consider_types(&suggestion);
    return error_set(CLV_ERR_NAME, "unknown function '%s'%s", name, suggestion.text);
}

static void look_up_function(Symbol *symbol) {
    symbol->function = builtin_find(symbol->name);
    symbol->op = op_find(symbol->name, strlen(symbol->name));
}

static clv_status check_read(const Resolver *resolver, uint32_t number) {
    Symbol *symbol = &resolver->script->symbols.items[number];
    Use *use = &resolver->uses[number];
    use->read |= use->defined;
    if (use->defined || find_constant(symbol->name) || symbol->dtype != ANY_DTYPE)
        return CLV_OK;
    look_up_function(symbol);
    return refuse_variable(resolver, symbol);
}

static clv_status check_step(const Resolver *resolver, const ScriptStep *step,
                             const ScriptStep *statement) {
    Opcode opcode = step->opcode;
    if (opcode != DO_LOAD && opcode != DO_TARGET && opcode != DO_CALL && opcode != DO_METHOD)
        return CLV_OK;
    Symbol *symbol = &resolver->script->symbols.items[step->symbol];
    Use *use = &resolver->uses[step->symbol];
    if (opcode == DO_CALL || opcode == DO_METHOD) {
        look_up_function(symbol);
        return is_callable(resolver, symbol) ? CLV_OK : refuse_function(resolver, step->symbol);
    }
    if (opcode == DO_LOAD) {
        bool in_target = step < resolver->script->steps.items + statement[-1].first;
        if (in_target && use->assigned_by == statement)
            return error_set(CLV_ERR_NAME,
                             "one target changes '%s' and a later one uses it; "
                             "write two statements",
                             symbol->name);
        return check_read(resolver, step->symbol);
    }
    const Constant *constant = find_constant(symbol->name);
    if (constant && constant->reserved)
        return error_set(CLV_ERR_NAME, "can't assign to %s", symbol->name);
    use->first_target = use->first_target ? use->first_target : step;
    use->assigned_by = statement;
    return statement->opcode == DO_UPDATE ? check_read(resolver, step->symbol) : CLV_OK;
}

static clv_status check_statement(const Resolver *resolver, const ScriptStep *statement) {
    const ScriptStep *first = resolver->script->steps.items + statement->first;
    for (const ScriptStep *step = first; step < statement; step++)
        if (check_step(resolver, step, statement) != CLV_OK)
            return locate_error(resolver->script->text, step->at);
    for (const ScriptStep *step = first; step < statement; step++)
        if (step->opcode == DO_TARGET)
            resolver->uses[step->symbol].defined = true;
    return CLV_OK;
}

static clv_status check_outputs(const Resolver *resolver) {
    for (size_t k = 0; k < resolver->script->symbols.count; k++) {
        const Symbol *symbol = &resolver->script->symbols.items[k];
        if (symbol->output < 0 || resolver->uses[k].defined)
            continue;
        Suggestion suggestion = {.misspelt = symbol->name};
        consider_variables(resolver, &suggestion);
        return error_set(CLV_ERR_NAME, "the output '%s' is neither passed in nor assigned%s",
                         symbol->name, suggestion.text);
    }
    return CLV_OK;
}

static clv_status check_locals_are_read(const Resolver *resolver) {
    const Script *script = resolver->script;
    for (size_t k = 0; k < script->symbols.count; k++) {
        const Symbol *symbol = &script->symbols.items[k];
        const Use *use = &resolver->uses[k];
        if (!use->first_target || use->read || symbol->argument >= 0 || symbol->output >= 0 ||
            strcmp(symbol->name, "_") == 0)
            continue;
        Suggestion suggestion = {.misspelt = symbol->name};
        consider_variables(resolver, &suggestion);
        return error_at(script->text, use->first_target->at, CLV_ERR_NAME,
                        "'%s' is a local that is never read, so its value would be lost; "
                        "pass it in with the arguments to write into it, or end with its name%s",
                        symbol->name, strlen(symbol->name) > 2 ? suggestion.text : "");
    }
    return CLV_OK;
}

static clv_status resolve(const clv_context *ctx, Script *script) {
    Resolver resolver = {ctx, script, pool_array(script->symbols.count, sizeof(Use))};
    if (!resolver.uses)
        return error_status();
    for (size_t k = 0; k < script->symbols.count; k++) {
        resolver.uses[k].defined = script->symbols.items[k].argument >= 0;
        script->symbols.items[k].dtype = dtype_named(script->symbols.items[k].name);
    }
    for (size_t k = 0; k < script->steps.count; k++)
        if (script->steps.items[k].opcode >= DO_EXPRESSION)
            TRY(check_statement(&resolver, &script->steps.items[k]));
    TRY(check_outputs(&resolver));
    return check_locals_are_read(&resolver);
}

Script *script_compile(const clv_context *ctx, const char *text, const char *arguments,
                       const char *outputs) {
    Script *script = script_new(text);
    if (!script || declare_list(script, arguments, false) != CLV_OK ||
        declare_list(script, outputs, true) != CLV_OK || script_parse(script) != CLV_OK ||
        resolve(ctx, script) != CLV_OK)
        return NULL;
    return script;
}
