/* The keywords that many of NumPy's functions share: `out`, `where` and `initial`. */
#ifndef CLVIEW_FORMULA_KEYWORDS_H
#define CLVIEW_FORMULA_KEYWORDS_H

#include "formula/functions.h"

/* Each is NULL if it is left out, or has been dealt with. */
typedef struct Keywords {
    const Datum *out, *where, *initial;
} Keywords;

/* A NULL `function` has none. */
bool function_has_parameter(const Function *function, const char *name);

/* Moves these keywords from a call's arguments to `keywords`, except those that `function` has as
 * parameters of its own. */
clv_status keywords_take(const Function *function, size_t *count, const Datum **arguments,
                         Keywords *keywords);

/* The mask that `where` gives, or NULL with an error. */
clv_array *keywords_mask(clv_context *ctx, const Datum *where);

#endif
