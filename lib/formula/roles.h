/* Marking what each step of a script is for: which lead to a destination, which calls are only
 * iterated over, and which loops ask for a gradient. */
#ifndef CLVIEW_FORMULA_ROLES_H
#define CLVIEW_FORMULA_ROLES_H

#include "syntax/script.h"

/* The script's names must be resolved. It also sets `writes` and `differentiates` of the whole. */
void mark_roles(const clv_context *ctx, Script *script);

#endif
