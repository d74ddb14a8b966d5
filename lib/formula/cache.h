/* The programs that a context ran last. */
#ifndef CLVIEW_FORMULA_CACHE_H
#define CLVIEW_FORMULA_CACHE_H

#include "formula/program.h"

/* At most this many programs, of at most this much text and names together. */
enum { CACHED_PROGRAMS = 128, CACHED_BYTES = 1 << 18 };

/* program_compile, unless the context still has the result. Valid until the pool is drained or
 * this is called again. */
const Program *cached_program(clv_context *ctx, const char *text, const char *arguments,
                              const char *outputs);

#endif
