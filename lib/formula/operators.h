/* Applying operators and elementwise functions to data. On arrays the two are the same. On host
 * integers, lists and tuples, an operator follows Python and a function follows NumPy. */
#ifndef CLVIEW_FORMULA_OPERATORS_H
#define CLVIEW_FORMULA_OPERATORS_H

#include "formula/datum.h"
#include "syntax/script.h"

/* An elementwise operation as NumPy's function, with one datum for each of its operands. */
Datum apply_elementwise(clv_context *ctx, Op op, const Datum *operands);

/* The same as an operator, which is Python's own on integers, lists and tuples. `op` may be
 * OP_MATRIX_PRODUCT. */
Datum apply_operator(clv_context *ctx, Op op, size_t count, const Datum *operands);

#endif
