#include "formula/roles.h"

#include "formula/calls.h"
#include "formula/views.h"

#include <string.h>

static bool is_call(const ScriptStep *step) {
    return step->opcode == DO_CALL || step->opcode == DO_METHOD;
}

static const Symbol *symbol_of(const Script *script, const ScriptStep *step) {
    return &script->symbols.items[step->symbol];
}

static bool may_call_definition(const Script *script, const ScriptStep *step) {
    return step->opcode == DO_CALL && !step->prefixed && symbol_of(script, step)->variable &&
           script->definitions.count > 0;
}

static void mark_destination(Script *script, size_t last) {
    script->writes = true;
    for (;;) {
        ScriptStep *step = &script->steps.items[last];
        const Function *function = is_call(step) ? symbol_of(script, step)->function : NULL;
        bool views = function
                         ? function_gives_view(function) || strcmp(function->name, "asarray") == 0
                         : step->opcode == DO_SUBSCRIPT || step->opcode == DO_ATTRIBUTE ||
                               step->opcode == DO_KEYWORD;
        if (!views || step->count == 0 || may_call_definition(script, step))
            return;
        step->in_destination = true;
        last--;
        for (uint32_t k = 1; k < step->count; k++)
            last = script_previous_operand(script, last);
    }
}

static void mark_operands_iterated(Script *script, size_t user) {
    size_t last = user - 1;
    for (uint32_t k = 0; k < script->steps.items[user].count;
         k++, last = script_previous_operand(script, last))
        script->steps.items[last].iterated = true;
}

static bool asks_for_gradient(const Script *script, const ScriptStep *step) {
    static const char *const names[] = {"grad", "vjp", "jvp", "jacobian", NULL};
    for (const char *const *name = names; is_call(step) && *name; name++)
        if (strcmp(*name, script_name(script, step)) == 0)
            return true;
    return false;
}

static void mark_gradients(Script *script) {
    ScriptStep *steps = script->steps.items;
    bool in_definition = false;
    for (size_t k = script->steps.count, definition = 0; k-- > 0;) {
        definition = steps[k].opcode >= DO_EXPRESSION ? steps[k].definition : definition;
        if (asks_for_gradient(script, &steps[k])) {
            script->differentiates = true;
            in_definition = in_definition || definition;
        }
    }
    size_t next = SIZE_MAX; /* the nearest step after this one that may ask for one */
    for (size_t k = script->steps.count; script->differentiates && k-- > 0;) {
        if (asks_for_gradient(script, &steps[k]) ||
            (in_definition && may_call_definition(script, &steps[k])))
            next = k;
        steps[k].differentiates = steps[k].opcode == DO_FOR && next < steps[k].jump;
    }
}

void mark_roles(const clv_context *ctx, Script *script) {
    for (size_t k = 0; k < script->steps.count; k++) {
        const ScriptStep *step = &script->steps.items[k];
        const ScriptStep *written = is_call(step) ? call_writes(script, step) : NULL;
        const Special *special = is_call(step) ? symbol_of(script, step)->special : NULL;
        if (written)
            mark_destination(script, (size_t)(written - script->steps.items));
        if (step->opcode == DO_TARGET ? symbol_of(script, step)->argument >= 0 : step->written)
            mark_destination(script, k);
        script->writes |= step->opcode == DO_UPDATE;
        if (step->opcode == DO_FOR ||
            (special && special->iterates && !may_call_definition(script, step) &&
             !is_user_function(ctx, special->name)))
            mark_operands_iterated(script, k);
    }
    mark_gradients(script);
}
