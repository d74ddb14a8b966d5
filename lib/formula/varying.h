/* Making the operations of a traced trip work for later trips too, where an operand is a host
 * number that may change (formula/recipes.h).
 *
 * When no trip is traced, each function gives back the value that it was given. */
#ifndef CLVIEW_FORMULA_VARYING_H
#define CLVIEW_FORMULA_VARYING_H

#include "formula/machine.h"

/* Takes the `result` of the operator `op`, or of the built-in `call`, for which `op` is OP_COUNT
 * unless it is elementwise. A host number comes back with a recipe. An elementwise array is built
 * again, on varying nodes. Anything else comes back as it is, and the operands are pinned. */
Datum varying_result(const Machine *machine, Op op, const ScriptStep *call, size_t count,
                     const Datum *operands, Datum result);

/* Each gives a varying node for `value` if it can, and otherwise pins it. The first is for a write
 * into an array of that type, and the second for an update of `destination`. */
Datum varying_operand(const Machine *machine, const Datum *value, clv_dtype dtype);
Datum varying_addend(const Machine *machine, Op op, clv_array *destination, const Datum *value);

/* datum_truth. The trace is then valid only for trips that give the same answer. */
clv_status varying_truth(const Machine *machine, const Datum *datum, bool *truth);

#endif
