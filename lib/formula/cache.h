/* A context's cache of parsed formulas, so that a text that runs again is not parsed again. The key
 * is the text together with the names of its arguments and outputs. */
#ifndef CLVIEW_FORMULA_CACHE_H
#define CLVIEW_FORMULA_CACHE_H

#include "syntax/script.h"

/* At most this many scripts, of at most this much text and names together. */
enum { CACHED_SCRIPTS = 128, CACHED_BYTES = 1 << 18 };

/* script_compile, unless the context still has the result. Valid until the pool is drained or
 * this is called again. */
const Script *cached_script(clv_context *ctx, const char *text, const char *arguments,
                            const char *outputs);

#endif
