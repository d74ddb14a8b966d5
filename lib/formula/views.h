/* Taking views in a formula, so that they share elements exactly where NumPy's would.
 *
 * A view of a computed array is linked to that array's cell (formula/cell.h), so that it follows
 * when the array is stored. A pick is a subscript that NumPy copies: a single element, or those
 * that index arrays or masks choose. A pick of a computed array is an independent value. A pick of
 * a stored array is a view, and is marked so that strict mode can catch the difference. In the
 * target of a write, a pick is a view like any other. */
#ifndef CLVIEW_FORMULA_VIEWS_H
#define CLVIEW_FORMULA_VIEWS_H

#include "formula/functions.h"
#include "formula/machine.h"

/* Whether it gives a view or a pick of its first parameter. */
bool function_gives_view(const Function *function);

/* Whether its result may be a view of its argument, or that array itself. */
bool function_shares_array(const Function *function);

Datum view_subscript(const Machine *machine, const Datum *base, const Datum *index,
                     bool in_destination);
Datum view_attribute(const Machine *machine, const Datum *base, const char *name);

/* builtin_call. If the function gives a view, that is linked to its base. */
Datum view_call(const Machine *machine, const Function *function, size_t count, const Datum *data,
                bool in_destination);

/* unpack_datum, but each row is linked to its base. */
Datum view_rows(const Machine *machine, const Datum *datum);

/* The view that a cell stands for, of the present value of its base. */
clv_array *view_again(clv_context *ctx, const Cell *cell);

#endif
