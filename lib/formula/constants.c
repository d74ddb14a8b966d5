#include "formula/constants.h"

#include "base/integer.h"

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
    {"newaxis", DATUM_NONE, false, 0}, {"e", DATUM_ARRAY, false, M_E},
};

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

bool has_builtin_value(const Symbol *symbol) {
    return find_constant(symbol->name) || symbol->dtype != DTYPE_NONE;
}

bool is_reserved_name(const char *name) {
    const Constant *constant = find_constant(name);
    return constant && constant->reserved;
}

void consider_constants(Suggestion *suggestion) {
    for (size_t k = 0; k < COUNT_OF(constants); k++)
        if (strlen(constants[k].name) > 1)
            suggestion_consider(suggestion, constants[k].name);
}
