/* The values of a running script's names. */
#ifndef CLVIEW_FORMULA_LOCALS_H
#define CLVIEW_FORMULA_LOCALS_H

#include "formula/machine.h"

/* A sequence of one item, or NULL. */
Sequence *box_datum(const Datum *datum);

/* box_datum for a value that gets a name. */
Sequence *box_named(clv_context *ctx, const Datum *datum);

/* Gives a local the one item of `box`, or no value for NULL. A datum with its old value is no
 * longer valid. */
void local_bind(Machine *machine, Local *local, Sequence *box);

/* The present value of a name. */
Datum machine_load(const Machine *machine, uint32_t symbol);

/* The value of the last line, or NULL if it has none. */
const Datum *machine_result(const Machine *machine);

/* As the running statement starts: frees the locals that nothing will read. */
void machine_free_dead(Machine *machine);

/* Once it has its operands: stops holding the locals that nothing will read after it. */
void machine_unhold_spent(Machine *machine);

#endif
