/* `.reduce`, `.accumulate` and `.outer` of the binary elementwise functions. */
#ifndef CLVIEW_FORMULA_UFUNCS_H
#define CLVIEW_FORMULA_UFUNCS_H

#include "formula/keywords.h"

typedef enum UfuncMethod { UFUNC_REDUCE, UFUNC_ACCUMULATE, UFUNC_OUTER } UfuncMethod;

/* A function that is not associative takes one step for each element along the axis. This is the
 * longest axis that is accepted. */
enum { MAX_UNROLLED_LENGTH = 1024 };

/* Clears each member of `keywords` that it has dealt with. */
Datum ufunc_call(clv_context *ctx, Op op, UfuncMethod method, size_t count, const Datum *arguments,
                 Keywords *keywords);

#endif
