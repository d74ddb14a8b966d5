/* Writes through a mask that the statement itself computes, as in `x[x < 0] = f(x[x < 0])`.
 *
 * A masked view needs the list of its positions, and a wait for their count. If the value is
 * elementwise in scalars and in arrays under the same mask, the choice `x = where(x < 0, f(x), x)`
 * does the same in one kernel. A mask with a name keeps its list, which serves again while the mask
 * is unchanged. */
#ifndef CLVIEW_FORMULA_MASKED_H
#define CLVIEW_FORMULA_MASKED_H

#include "formula/machine.h"

/* The value of one step that is no statement. */
typedef Datum Evaluator(Machine *machine, const ScriptStep *step, const Datum *operands);

/* `target` is the first subscript that a statement writes, and `stack` holds just its two operands.
 * If the statement is such a write, the second becomes the new value of the whole of the first, and
 * `chosen` is set. Otherwise the operands are as they were. */
clv_status masked_write_as_choice(Machine *machine, const ScriptStep *target, Datum *stack,
                                  Evaluator *evaluate, bool *chosen);

#endif
