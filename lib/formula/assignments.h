/* Assignments: writing into arrays, and giving values to locals. */
#ifndef CLVIEW_FORMULA_ASSIGNMENTS_H
#define CLVIEW_FORMULA_ASSIGNMENTS_H

#include "formula/machine.h"

/* Runs `a = b = value`. `data` holds the targets and then the value. All of its writes are one
 * clv_assign_many. */
clv_status run_assignment(Machine *machine, size_t target_count, const Datum *data);

/* Runs an update such as `target += operand`. `data` holds the target and the operand. */
clv_status run_update(Machine *machine, Op op, const Datum *data);

/* `destination.fill(value)`. */
clv_status write_fill(Machine *machine, const Datum *destination, const Datum *value);

/* Writes a call's result into its `out=`, under the mask `where` unless that is NULL. Only an
 * elementwise result is broadcast. */
clv_status write_out(Machine *machine, const Datum *out, const Datum *value, const Datum *where,
                     bool elementwise);

/* Call this before a function writes into `destination`. It stores the destination if that is
 * computed, and then the locals that the write would make stale. */
clv_status prepare_write(Machine *machine, const Datum *destination);

#endif
