/* From a user's OpenCL C to text that can stand in any kernel. Every line keeps its number.
 *
 *   - Functions, types, constants and macros get a prefix, so they clash with nothing. Within its
 *     own definition, the name of a function or a macro still means the built-in one.
 *   - Functions become static.
 *   - An array parameter becomes a struct, and `grid[i][j]` a call that checks both indices. See
 *     codegen/user.c.
 *   - In a function with an array parameter, each loop returns once an index was bad. A search
 *     that has run off its table might otherwise never end. */
#ifndef CLVIEW_SYNTAX_KERNEL_REWRITE_H
#define CLVIEW_SYNTAX_KERNEL_REWRITE_H

#include "syntax/kernel_outline.h"

/* The prefix of the names in the module with that id. */
#define MODULE_PREFIX_FORMAT "user%u_"

/* Unless `functions_are_shared`, no function can call another. */
UserModule *kernel_rewrite(Outline *outline, uint32_t id, bool functions_are_shared);

#endif
