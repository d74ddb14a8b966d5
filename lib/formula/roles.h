/* Marking, once for each script, what its steps are used for: which take the views that a statement
 * writes through, which give iterators, and which statements and loops ask for gradients. */
#ifndef CLVIEW_FORMULA_ROLES_H
#define CLVIEW_FORMULA_ROLES_H

#include "syntax/script.h"

/* The script's names must be resolved. It also sets `writes` and `differentiates` of the whole. */
void mark_roles(const clv_context *ctx, Script *script);

#endif
