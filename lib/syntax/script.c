#include "syntax/script.h"

#include <string.h>

static void script_finish(void *self) {
    Script *script = self;
    free(script->text);
    list_free(&script->steps);
    list_free(&script->symbols);
    list_free(&script->definitions);
    list_free(&script->releases);
    object_release(script->spellings);
    object_release(script->precedent);
}

Script *script_new(const char *text) {
    size_t bytes = strnlen(text, MAX_TEXT_BYTES + 1) + 1;
    if (bytes - 1 > MAX_TEXT_BYTES)
        return error_null(CLV_ERR_LIMIT,
                          "the formula is longer than the limit of %d bytes; pass data as arrays, "
                          "or split it into several calls",
                          MAX_TEXT_BYTES);
    Script *script = object_new(sizeof *script, script_finish);
    if (!script)
        return NULL;
    script->steps.on_heap = script->symbols.on_heap = true;
    script->definitions.on_heap = script->releases.on_heap = true;
    script->spellings = object_retain(numbering_new());
    script->text = script->spellings ? memory_resize(NULL, bytes) : NULL;
    if (!script->text)
        return NULL;
    memcpy(script->text, text, bytes);
    return script;
}

clv_status script_emit(Script *script, ScriptStep step) {
    step.first = (uint32_t)script->steps.count;
    for (uint32_t k = 0; k < step.count; k++)
        step.first = script->steps.items[step.first - 1].first;
    TRY(list_append(&script->steps, step));
    script->depth = script->depth - step.count + (step.opcode < DO_EXPRESSION);
    if (script->depth > script->max_depth)
        script->max_depth = script->depth;
    return CLV_OK;
}

Symbol *script_find(const Script *script, const char *spelling, size_t length) {
    int64_t number = numbering_find(script->spellings, spelling, length);
    return number < 0 ? NULL : &script->symbols.items[number];
}

clv_status script_intern(Script *script, const char *spelling, size_t length, uint32_t *symbol) {
    size_t number;
    TRY(numbering_add(script->spellings, spelling, length, &number));
    *symbol = (uint32_t)number;
    if (number < script->symbols.count)
        return CLV_OK;
    Symbol added = {.name = numbering_key(script->spellings, number),
                    .argument = -1,
                    .output = -1,
                    .op = OP_COUNT,
                    .dtype = DTYPE_NONE};
    return list_append(&script->symbols, added);
}
