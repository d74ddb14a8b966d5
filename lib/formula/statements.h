/* Assignments: writing into arrays, and giving values to locals. */
#ifndef CLVIEW_FORMULA_STATEMENTS_H
#define CLVIEW_FORMULA_STATEMENTS_H

#include "formula/machine.h"

/* `a = b = value`: `data` holds the targets and then the value. All of its writes are one
 * clv_assign_many. */
clv_status run_assignment(Machine *machine, size_t target_count, const Datum *data);

/* `target += operand` and its kin: `data` holds the two. */
clv_status run_update(Machine *machine, Op op, const Datum *data);

/* `destination.fill(value)`. */
clv_status write_fill(Machine *machine, const Datum *destination, const Datum *value);

/* The `out` of a call, and its `where` or NULL. Only an elementwise result is broadcast. */
clv_status write_out(Machine *machine, const Datum *out, const Datum *value, const Datum *where,
                     bool elementwise);

/* Stores what must be stored before a function writes into `destination`, if that can be written.
 */
clv_status prepare_write(Machine *machine, const Datum *destination);

#endif
