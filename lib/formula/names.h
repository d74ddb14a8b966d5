/* What each name of a script means, and the checks of names that come before anything runs. */
#ifndef CLVIEW_FORMULA_NAMES_H
#define CLVIEW_FORMULA_NAMES_H

#include "formula/datum.h"
#include "syntax/script.h"

/* Parses `text` and resolves its names. `arguments` and `outputs` are comma-separated lists.
 * `ctx` is only asked for the user's functions. */
Script *script_compile(const clv_context *ctx, const char *text, const char *arguments,
                       const char *outputs);

#endif
