#include "base/function.h"

#include <string.h>

static void release_others(void *self) {
    UserFunction *function = self;
    for (int result = 0; result < MAX_RESULTS; result++)
        for (int k = 0; k < MAX_OPERANDS; k++)
            object_release(function->derivatives[result][k]);
    object_release(function->module);
    object_release(function->older);
}

static const char *keep_string(char **room, const char *string) {
    size_t bytes = strlen(string) + 1;
    const char *kept = memcpy(*room, string, bytes);
    *room += bytes;
    return kept;
}

UserFunction *function_new(uint32_t id, const char *name, const char *symbol, UserModule *module,
                           const Signature *signature) {
    if (!name || !symbol || !module)
        return NULL;
    size_t bytes = strlen(name) + strlen(symbol) + 2;
    for (int k = 0; k < signature->arity; k++)
        bytes += strlen(signature->parameter_names[k]) + 1;
    UserFunction *function = object_new(sizeof *function + bytes, release_others);
    if (!function)
        return NULL;
    char *room = function->text;
    function->id = id;
    function->name = keep_string(&room, name);
    function->symbol = keep_string(&room, symbol);
    function->module = object_retain(module);
    function->body = module->text;
    function->signature = *signature;
    for (int k = 0; k < signature->arity; k++)
        function->signature.parameter_names[k] = keep_string(&room, signature->parameter_names[k]);
    return function;
}

UserFunction *function_find(UserFunction *newest, const char *name) {
    while (newest && strcmp(newest->name, name) != 0)
        newest = newest->older;
    return newest;
}
