#include "formula/keywords.h"

#include <string.h>

bool function_has_parameter(const Function *function, const char *name) {
    for (int k = 0; function && k < MAX_PARAMETERS && function->parameters[k].name; k++)
        if (function->parameters[k].conversion == AS_NAMED ||
            strcmp(function->parameters[k].name, name) == 0)
            return true;
    return false;
}

static const Datum **place_of(const Function *function, const char *keyword, Keywords *keywords) {
    if (!keyword || function_has_parameter(function, keyword))
        return NULL;
    return strcmp(keyword, "out") == 0       ? &keywords->out
           : strcmp(keyword, "where") == 0   ? &keywords->where
           : strcmp(keyword, "initial") == 0 ? &keywords->initial
                                             : NULL;
}

clv_status keywords_take(const Function *function, size_t *count, const Datum **arguments,
                         Keywords *keywords) {
    const Datum *given = *arguments;
    if (*count == 0 || !given[*count - 1].keyword)
        return CLV_OK;
    Datum *rest = pool_array(*count, sizeof *rest);
    if (!rest)
        return error_status();
    size_t kept = 0;
    for (size_t k = 0; k < *count; k++) {
        const Datum **place = place_of(function, given[k].keyword, keywords);
        bool everywhere =
            place == &keywords->where && given[k].kind == DATUM_BOOL && given[k].integer;
        if (!place)
            rest[kept++] = given[k];
        else if (*place)
            return error_set(CLV_ERR_ARGUMENT, "'%s' is given twice", given[k].keyword);
        else if (given[k].kind != DATUM_NONE && !everywhere)
            *place = &given[k];
    }
    *count = kept;
    *arguments = rest;
    return CLV_OK;
}

clv_array *keywords_mask(clv_context *ctx, const Datum *where) {
    clv_array *mask = datum_to_array(ctx, where);
    if (mask && clv_dtype_of(mask) != CLV_BOOL)
        return error_null(CLV_ERR_TYPE, "where must be bool, not %s",
                          clv_dtype_name(clv_dtype_of(mask)));
    return mask;
}
