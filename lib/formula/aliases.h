/* Finding the other names of a gradient's variable.
 *
 * A computed variable must be stored before anything uses it: see store_variable in gradients.h.
 * After `b = a`, or a call `f(a)` of `def f(b)`, a gradient by `b` is one by `a`, so that holds for
 * `a` too. */
#ifndef CLVIEW_FORMULA_ALIASES_H
#define CLVIEW_FORMULA_ALIASES_H

#include "syntax/script.h"

/* Sets `differentiated_by` of each name whose array, or a view of it, may reach a name that has it
 * set already. It may mark too many, which only costs their storing. */
clv_status mark_aliases_of_variables(Script *script);

#endif
