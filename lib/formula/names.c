#include "formula/names.h"

#include "api/check.h"
#include "api/context.h"
#include "base/integer.h"
#include "formula/aliases.h"
#include "formula/builtins.h"
#include "formula/calls.h"
#include "formula/constants.h"
#include "formula/liveness.h"
#include "formula/numpy_names.h"
#include "formula/roles.h"
#include "formula/type_names.h"
#include "syntax/lexer.h"
#include "syntax/location.h"
#include "syntax/parser.h"

#include <string.h>

static const char *const module_names[] = {"np",  "numpy",  "linalg", "math",
                                           "rng", "random", "scipy"};

/* What the statements so far have done with a name. */
typedef struct Use {
    const ScriptStep *first_target;
    const ScriptStep *assigned_by; /* the latest statement that has it as a target */
    bool defined, read;
    bool assigned; /* anywhere in the text */
} Use;

typedef struct Resolver {
    const clv_context *ctx;
    Script *script;
    Use *uses;
    size_t loop_end; /* the last step of the outermost loop so far */
} Resolver;

static clv_status declare(Script *script, const char *name, size_t length, bool output) {
    uint32_t number = 0;
    TRY(script_intern(script, name, length, &number));
    Symbol *symbol = &script->symbols.items[number];
    int64_t *place = output ? &symbol->output : &symbol->argument;
    if (*place >= 0)
        return error_set(CLV_ERR_NAME, "the name '%s' is listed twice", symbol->name);
    symbol->variable |= !output;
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
            return error_set(
                CLV_ERR_NAME,
                "'%s' can't be a name in a formula; use letters, digits and "
                "underscores, with commas between names. CLV_ARGS takes plain variables; name "
                "other values as in \"x, k\", CLV_ARRAYS(s->x, clv_num(ctx, 2))",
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

static clv_status refuse_variable(const Resolver *resolver, Symbol *symbol, bool prefixed) {
    const char *name = symbol->name;
    for (size_t k = 0; !prefixed && k < COUNT_OF(module_names); k++)
        if (strcmp(name, module_names[k]) == 0)
            return error_set(
                CLV_ERR_NAME,
                "unknown name '%s'; a function needs no prefix, or has np. alone: write sin(x)",
                name);
    if (look_up_function(symbol) || is_user_function(resolver->ctx, name))
        return error_set(CLV_ERR_NAME, "'%s' is a function; call it, or pass an array of that name",
                         name);
    if (strcmp(name, "__name__") == 0)
        return error_set(
            CLV_ERR_NAME,
            "unknown name '__name__'; a formula is always the main program, so drop this test");
    if (strchr(name, '.') || (prefixed && is_numpy_name(name)))
        return refuse_numpy_name(name);
    Suggestion suggestion = {.misspelt = name};
    if (!prefixed)
        consider_variables(resolver, &suggestion);
    if (!suggestion.text[0] && is_numpy_name(name))
        return error_set(
            CLV_ERR_NAME,
            "unknown name '%s'; pass it in, or assign it first (NumPy's '%s' is not supported)",
            name, name);
    consider_constants(&suggestion);
    consider_types(&suggestion);
    return error_set(CLV_ERR_NAME, "unknown name '%s'%s", name,
                     suggestion.text[0] || prefixed ? suggestion.text
                                                    : "; pass it in, or assign it first");
}

static clv_status refuse_function(const Resolver *resolver, const ScriptStep *step) {
    const char *name = script_name(resolver->script, step);
    if (resolver->uses[step->symbol].defined && !step->prefixed)
        return error_set(CLV_ERR_NAME, "'%s' is not a function; index it with %s[...]", name, name);
    if (strchr(name, '.') || is_numpy_name(name))
        return refuse_numpy_name(name);
    if (step->opcode == DO_METHOD && strcmp(name, "format") == 0)
        return error_set(CLV_ERR_NAME,
                         "the method 'format' is not supported; write print('x =', x)");
    Suggestion suggestion = {.misspelt = name};
    for (size_t k = 0; k < resolver->script->definitions.count; k++) {
        const Script *script = resolver->script;
        suggestion_consider(
            &suggestion,
            script_name(script, &script->steps.items[script->definitions.items[k].step]));
    }
    for (const UserFunction *function = (const UserFunction *)resolver->ctx->functions; function;
         function = function->older)
        suggestion_consider(&suggestion, function->name);
    for (size_t k = 0; builtin_at(k); k++)
        suggestion_consider(&suggestion, builtin_at(k)->name);
    for (int op = 0; op < OP_COUNT; op++) {
        suggestion_consider(&suggestion, ops[op].name ? ops[op].name : name);
        suggestion_consider(&suggestion, ops[op].alias ? ops[op].alias : name);
    }
    for (size_t k = 0; special_at(k); k++)
        suggestion_consider(&suggestion,
                            special_at(k)->name[0] == '.' ? name : special_at(k)->name);
    consider_types(&suggestion);
    return error_set(CLV_ERR_NAME, "unknown function '%s'%s", name, suggestion.text);
}

/* Whether the name may be a variable when `step` runs, which then counts as reading it. In a loop
 * or a definition, an assignment further down may have run. */
static bool note_read(const Resolver *resolver, const ScriptStep *step,
                      const ScriptStep *statement) {
    const Script *script = resolver->script;
    Use *use = &resolver->uses[step->symbol];
    bool in_loop = (size_t)(step - script->steps.items) < resolver->loop_end;
    bool outer = statement->definition != script->symbols.items[step->symbol].definition;
    bool variable = !step->prefixed && (use->defined || (use->assigned && (in_loop || outer)));
    use->read |= variable;
    return variable;
}

static clv_status check_read(const Resolver *resolver, const ScriptStep *step,
                             const ScriptStep *statement) {
    Symbol *symbol = &resolver->script->symbols.items[step->symbol];
    if (note_read(resolver, step, statement) || (has_builtin_value(symbol) && !symbol->definition))
        return CLV_OK;
    if (symbol->definition)
        return error_set(CLV_ERR_NAME,
                         "the function assigns '%s', so it is a local, and has no value yet; "
                         "to write into an outer array, add [...] to its name",
                         symbol->name);
    return refuse_variable(resolver, symbol, step->prefixed);
}

static clv_status check_call(const Resolver *resolver, const ScriptStep *step,
                             const ScriptStep *statement) {
    Symbol *symbol = &resolver->script->symbols.items[step->symbol];
    bool builtin = look_up_function(symbol);
    /* Python's method changes a list, where NumPy's function would only give a new array. */
    if (step->opcode == DO_METHOD && strcmp(symbol->name, "append") == 0 &&
        !is_user_function(resolver->ctx, symbol->name))
        return error_set(CLV_ERR_NAME, "the method 'append' is not supported; write "
                                       "x = append(x, y), or for a list, items = items + [x]");
    bool defined = step->opcode == DO_CALL && resolver->script->definitions.count > 0 &&
                   symbol->argument < 0 && note_read(resolver, step, statement);
    if (builtin || defined || (!step->prefixed && is_user_function(resolver->ctx, symbol->name)))
        return CLV_OK;
    return refuse_function(resolver, step);
}

/* Whether this statement may assign names that are never read. Ordinary Python does so with a
 * loop's variable, a function's locals and unpacked names, and none of those is meant as an
 * output. */
static bool may_go_unread(const Resolver *resolver, const ScriptStep *statement) {
    const Script *script = resolver->script;
    const ScriptStep *target = script->steps.items + statement[-1].first - 1;
    return statement->definition || statement[-1].opcode == DO_ITEM ||
           (script->strict && (target->opcode == DO_TUPLE || target->opcode == DO_LIST));
}

static clv_status check_step(const Resolver *resolver, const ScriptStep *step,
                             const ScriptStep *statement) {
    Opcode opcode = step->opcode;
    if (opcode == DO_CALL || opcode == DO_METHOD)
        return check_call(resolver, step, statement);
    if (opcode != DO_LOAD && opcode != DO_TARGET && opcode != DO_DEFINE)
        return CLV_OK;
    const Symbol *symbol = &resolver->script->symbols.items[step->symbol];
    Use *use = &resolver->uses[step->symbol];
    if (opcode == DO_LOAD) {
        if (use->assigned_by == statement && !step->prefixed &&
            step < resolver->script->steps.items + statement[-1].first)
            return error_set(CLV_ERR_NAME,
                             "one target changes '%s' and a later one uses it; "
                             "write two statements",
                             symbol->name);
        return check_read(resolver, step, statement);
    }
    if (is_reserved_name(symbol->name))
        return error_set(CLV_ERR_NAME, "can't assign to %s", symbol->name);
    if (symbol->argument >= 0 && (opcode == DO_DEFINE || statement[-1].opcode == DO_ITEM))
        return error_set(CLV_ERR_NAME,
                         "'%s' is passed in, so it can't be the name of a %s; choose another",
                         symbol->name, opcode == DO_DEFINE ? "function" : "loop's variable");
    if (!use->first_target && opcode == DO_TARGET && !may_go_unread(resolver, statement))
        use->first_target = step;
    use->assigned_by = statement;
    return statement->opcode == DO_UPDATE ? check_read(resolver, step, statement) : CLV_OK;
}

static clv_status check_statement(Resolver *resolver, const ScriptStep *statement) {
    const ScriptStep *first = resolver->script->steps.items + statement->first;
    for (const ScriptStep *step = first; step <= statement; step++)
        if (check_step(resolver, step, statement) != CLV_OK)
            return locate_error(resolver->script->text, step->at);
    for (const ScriptStep *step = first; step <= statement; step++)
        if (step->opcode == DO_TARGET || step->opcode == DO_DEFINE)
            resolver->uses[step->symbol].defined = true;
    if ((statement->opcode == DO_FOR || statement->opcode == DO_WHILE) &&
        statement->jump > resolver->loop_end)
        resolver->loop_end = statement->jump;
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
    Resolver resolver = {ctx, script, pool_array(script->symbols.count, sizeof(Use)), 0};
    if (!resolver.uses)
        return error_status();
    for (size_t k = 0; k < script->symbols.count; k++) {
        resolver.uses[k].defined = script->symbols.items[k].argument >= 0;
        script->symbols.items[k].dtype = dtype_named(script->symbols.items[k].name);
    }
    for (size_t k = 0; k < script->definitions.count; k++)
        for (size_t n = 0; n < script->definitions.items[k].parameter_count; n++)
            resolver.uses[script->definitions.items[k].first_local + n].defined = true;
    for (size_t k = 0; k < script->steps.count; k++)
        if (script->steps.items[k].opcode == DO_TARGET ||
            script->steps.items[k].opcode == DO_DEFINE)
            resolver.uses[script->steps.items[k].symbol].assigned = true;
    for (size_t k = 0; k < script->steps.count; k++)
        if (script->steps.items[k].opcode >= DO_EXPRESSION)
            TRY(check_statement(&resolver, &script->steps.items[k]));
    TRY(check_outputs(&resolver));
    TRY(check_locals_are_read(&resolver));
    mark_roles(ctx, script);
    if (script->differentiates)
        TRY(mark_aliases_of_variables(script));
    return script->writes || script->loop_count > 0 ? find_releases(script) : CLV_OK;
}

/* `not` is the only keyword of formulas that is a valid name in OpenCL C. If the user registered a
 * function of that name, the parser must not take it for the keyword. */
static clv_status declare_user_functions(const clv_context *ctx, Script *script) {
    uint32_t number = 0;
    if (!is_user_function(ctx, "not"))
        return CLV_OK;
    TRY(script_intern(script, "not", strlen("not"), &number));
    script->symbols.items[number].variable = true;
    return CLV_OK;
}

Script *script_compile(const clv_context *ctx, const char *text, const char *arguments,
                       const char *outputs) {
    Script *script = script_new(text);
    if (!script || declare_list(script, arguments, false) != CLV_OK ||
        declare_list(script, outputs, true) != CLV_OK ||
        declare_user_functions(ctx, script) != CLV_OK || script_parse(script) != CLV_OK ||
        resolve(ctx, script) != CLV_OK)
        return NULL;
    return script;
}
