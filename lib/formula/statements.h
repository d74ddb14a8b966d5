/* Assignments: writing into arrays, and giving values to locals. */
#ifndef CLVIEW_FORMULA_STATEMENTS_H
#define CLVIEW_FORMULA_STATEMENTS_H

#include "formula/machine.h"

/* `a = b = value`: `data` holds the targets and then the value. All of its writes are one
 * clv_assign_many. */
clv_status run_assignment(Machine *machine, size_t target_count, const Datum *data);

/* `target += operand` and its kin: `data` holds the two. */
clv_status run_update(Machine *machine, Op op, const Datum *data);

#endif
