/* libFuzzer's entry to the formula parser and the checks of names. Needs no device. */
#include "api/context.h"
#include "formula/names.h"

#include <stdlib.h>
#include <string.h>

static bool starts_statement(const Script *script, size_t k) {
    return k < script->steps.count &&
           (k == 0 || script->steps.items[k - 1].opcode >= DO_EXPRESSION);
}

/* A jump lands on a statement. A skip stays in its own, and leaves the stack as deep. */
static bool goes_somewhere(const Script *script, size_t k) {
    const ScriptStep *step = &script->steps.items[k];
    Opcode opcode = step->opcode;
    if (opcode >= DO_BRANCH && opcode != DO_LEAVE && opcode != DO_RETURN)
        return starts_statement(script, step->jump);
    int64_t growth = 0;
    for (size_t n = 1; opcode >= DO_AND && opcode <= DO_THEN && n <= step->skip; n++) {
        if (step[n].opcode >= DO_EXPRESSION)
            return false;
        growth += 1 - (int64_t)step[n].count;
    }
    return growth == 0;
}

/* The machine trusts these, and checks none of them. */
static bool is_well_formed(const Script *script) {
    size_t depth = 0;
    for (size_t k = 0; k < script->steps.count; k++) {
        const ScriptStep *step = &script->steps.items[k];
        bool statement = step->opcode >= DO_EXPRESSION;
        if (step->count > depth || step->at > strlen(script->text) ||
            (statement && (step->count != depth || !starts_statement(script, step->first))) ||
            !goes_somewhere(script, k))
            return false;
        depth = depth - step->count + !statement;
        if (depth > script->max_depth + script->call_depth)
            return false;
    }
    return depth == 0;
}

static bool is_explained(void) {
    const char *message = error_message();
    if (strncmp(message, "line ", 5) == 0)
        return message[strlen(message) - 1] == '^';
    return error_last() == CLV_ERR_NAME || error_last() == CLV_ERR_LIMIT;
}

/* The input is a text, and after a NUL, if there is one, the passed-in names. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const clv_context no_user_functions;
    PoolMark mark = pool_mark();
    char *text = strndup((const char *)data, size);
    size_t taken = text ? strlen(text) + 1 : size;
    char *names =
        taken < size ? strndup((const char *)data + taken, size - taken) : strdup("x, y, A");
    if (!text || !names)
        abort();
    error_clear();
    const Script *script = script_compile(&no_user_functions, text, names, "");
    if (script ? !is_well_formed(script) : !is_explained())
        abort();
    free(names);
    free(text);
    pool_drain(mark);
    return 0;
}
