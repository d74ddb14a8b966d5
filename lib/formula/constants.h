/* The names that have a value without being variables: `pi`, `None`, `float32`. */
#ifndef CLVIEW_FORMULA_CONSTANTS_H
#define CLVIEW_FORMULA_CONSTANTS_H

#include "formula/datum.h"
#include "formula/suggest.h"
#include "syntax/script.h"

bool has_builtin_value(const Symbol *symbol);
Datum builtin_value(clv_context *ctx, const Symbol *symbol);

/* Whether the name is `True`, `False` or `None`, which can't be assigned. */
bool is_reserved_name(const char *name);

void consider_constants(Suggestion *suggestion);

#endif
