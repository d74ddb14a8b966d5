/* `.reduce`, `.accumulate` and `.outer` of the binary elementwise functions. */
#ifndef CLVIEW_FORMULA_UFUNCS_H
#define CLVIEW_FORMULA_UFUNCS_H

#include "formula/keywords.h"

typedef enum UfuncMethod { UFUNC_REDUCE, UFUNC_ACCUMULATE, UFUNC_OUTER } UfuncMethod;

/* A function whose order matters is unrolled along its axis, up to this length. */
enum { MAX_UNROLLED_LENGTH = 1024 };

/* Takes from `keywords` those that it uses. */
Datum ufunc_call(clv_context *ctx, Op op, UfuncMethod method, size_t count, const Datum *arguments,
                 Keywords *keywords);

#endif
