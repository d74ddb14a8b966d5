/* Adding the user's own names to the standing error.
 *
 * The layers below see only shapes and types, so their errors can't say which of the text's
 * variables they mean. These functions add that, for all operations in one way:
 *
 *     shapes (3, 4) and (3,) do not broadcast together; ...; here 'u' is float64 of shape (3, 4),
 *     and '2 * v' is float64 of shape (3,)
 *
 * Each returns the error's status, which it does not change. */
#ifndef CLVIEW_FORMULA_BLAME_H
#define CLVIEW_FORMULA_BLAME_H

#include "formula/machine.h"

/* For a step that failed on these operands. If shapes or types may be the cause, it describes the
 * arrays among them. If the error gives a gradient's variable by its number, it adds the name. */
clv_status blame_operands(const Machine *machine, const ScriptStep *step, const Datum *operands);

/* If the error is that of a stale expression, it names the stale ones that were passed in. The
 * text's own can't go stale, since they are stored first. */
clv_status blame_stale_arguments(const Machine *machine);

#endif
