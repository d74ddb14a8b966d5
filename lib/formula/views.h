/* Taking views so that NumPy's sharing holds.
 *
 * A view of a computed array joins its cell. A pick is what NumPy would copy: a single element, or
 * those that index arrays or masks choose. Of a computed array it is a new value, and of any other
 * it is marked for strict mode. On the way to a destination it is a view like any other. */
#ifndef CLVIEW_FORMULA_VIEWS_H
#define CLVIEW_FORMULA_VIEWS_H

#include "formula/functions.h"
#include "formula/machine.h"

/* Whether it gives a view or a pick of its first parameter. */
bool function_gives_view(const Function *function);

Datum view_subscript(const Machine *machine, const Datum *base, const Datum *index,
                     bool in_destination);
Datum view_attribute(const Machine *machine, const Datum *base, const char *name);

/* builtin_call, for any function. */
Datum view_call(const Machine *machine, const Function *function, size_t count, const Datum *data,
                bool in_destination);

/* unpack_datum. */
Datum view_rows(const Machine *machine, const Datum *datum);

/* The view that a cell stands for, of the present value of its base. */
clv_array *view_again(clv_context *ctx, const Cell *cell);

#endif
