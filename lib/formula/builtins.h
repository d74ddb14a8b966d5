/* Finding the functions of formulas among the rows of every subject. */
#ifndef CLVIEW_FORMULA_BUILTINS_H
#define CLVIEW_FORMULA_BUILTINS_H

#include "formula/functions.h"

/* Row number `index` of all of them, or NULL past the end. */
const Function *builtin_at(size_t index);
const Function *builtin_find(const char *name);

#endif
