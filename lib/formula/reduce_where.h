/* Reductions with `where=`, which leaves elements out, and `initial=`, which adds one. Both are
 * built from the plain reductions. */
#ifndef CLVIEW_FORMULA_REDUCE_WHERE_H
#define CLVIEW_FORMULA_REDUCE_WHERE_H

#include "formula/keywords.h"

/* builtin_call for a reduction. It clears `where` and `initial` once it has dealt with them. */
Datum reduce_with_keywords(clv_context *ctx, const Function *function, size_t count,
                           const Datum *arguments, Keywords *keywords);

#endif
