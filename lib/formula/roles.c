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
        bool views = function ? function_shares_array(function)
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
    static const char *const names[] = {"grad", "value_and_grad", "vjp", "jvp",
                                        "hvp",  "jacobian",       NULL};
    for (const char *const *name = names; is_call(step) && *name; name++)
        if (strcmp(*name, script_name(script, step)) == 0)
            return true;
    return false;
}

/* Marks the names in the argument `wrt`, and no others, so that a tangent stays fused. */
static void mark_variables(Script *script, size_t call) {
    const ScriptStep *steps = script->steps.items;
    const Function *function = symbol_of(script, &steps[call])->function;
    size_t last = call - 1;
    for (uint32_t k = steps[call].count; function && k-- > 0;
         last = script_previous_operand(script, last)) {
        const char *name = steps[last].opcode == DO_KEYWORD ? script_name(script, &steps[last])
                           : k < MAX_PARAMETERS             ? function->parameters[k].name
                                                            : NULL;
        if (!name || strcmp(name, "wrt") != 0)
            continue;
        for (size_t n = steps[last].first; n <= last; n++)
            if (steps[n].opcode == DO_LOAD)
                script->symbols.items[steps[n].symbol].differentiated_by = true;
    }
}

/* Sets `next_gradient` of each statement, going backwards. Definitions don't nest, so it is enough
 * to track the next gradient outside any (next[0]) and in the current one (next[1]). */
static void link_gradients(Script *script) {
    uint32_t next[2] = {UINT32_MAX, UINT32_MAX}, definition = 0;
    for (size_t k = script->steps.count; k-- > 0;) {
        ScriptStep *step = &script->steps.items[k];
        if (step->opcode < DO_EXPRESSION)
            continue;
        if (step->definition != definition)
            next[1] = UINT32_MAX;
        definition = step->definition;
        step->next_gradient = next[definition > 0];
        if (step->differentiates)
            next[definition > 0] = (uint32_t)k;
        if (step->opcode == DO_FOR || step->opcode == DO_WHILE)
            step->differentiates = step->differentiates || step->next_gradient < step->jump;
    }
}

static void mark_gradients(Script *script) {
    ScriptStep *steps = script->steps.items, *statement = NULL;
    bool in_definition = false;
    for (size_t k = script->steps.count; k-- > 0;) {
        statement = steps[k].opcode >= DO_EXPRESSION ? &steps[k] : statement;
        if (!statement || !asks_for_gradient(script, &steps[k]))
            continue;
        script->differentiates = statement->differentiates = true;
        in_definition = in_definition || statement->definition;
        mark_variables(script, k);
    }
    for (size_t k = script->steps.count; in_definition && k-- > 0;) {
        statement = steps[k].opcode >= DO_EXPRESSION ? &steps[k] : statement;
        if (statement && may_call_definition(script, &steps[k]))
            statement->differentiates = true;
    }
    link_gradients(script);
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
