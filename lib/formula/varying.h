/* Where the operations of a traced trip meet host numbers that may differ in the next.
 *
 * Each passes its argument through when no trip is traced. */
#ifndef CLVIEW_FORMULA_VARYING_H
#define CLVIEW_FORMULA_VARYING_H

#include "formula/machine.h"

/* `result` is what an operator gave, or else the built-in `call`, whose `op` is OP_COUNT unless it
 * is elementwise. Returns it with a recipe, or built again to suit every trip, or as it is. */
Datum varying_result(const Machine *machine, Op op, const ScriptStep *call, size_t count,
                     const Datum *operands, Datum result);

/* What to write to an array of that type, and what to update `destination` by. */
Datum varying_operand(const Machine *machine, const Datum *value, clv_dtype dtype);
Datum varying_addend(const Machine *machine, Op op, clv_array *destination, const Datum *value);

/* datum_truth. The trace then holds for trips that give the same answer. */
clv_status varying_truth(const Machine *machine, const Datum *datum, bool *truth);

#endif
