/* The values of a running script's names.
 *
 * Each value is kept in a box, which is a sequence of one item. A datum owns nothing, but a
 * sequence owns the handles and cells of its items, so a boxed value outlives the statement that
 * made it. */
#ifndef CLVIEW_FORMULA_LOCALS_H
#define CLVIEW_FORMULA_LOCALS_H

#include "formula/machine.h"

/* A new box, or NULL after a failure. */
Sequence *box_datum(const Datum *datum);

/* box_datum for a value that is assigned to a name. An integer gets a handle too. */
Sequence *box_named(clv_context *ctx, const Datum *datum);

/* Gives a local the one item of `box`, or no value for NULL. A datum with its old value is no
 * longer valid. */
void local_bind(Machine *machine, Local *local, Sequence *box);

/* The present value of a name. */
Datum machine_load(const Machine *machine, uint32_t symbol);

/* The value of the last line, or NULL if it has none. */
const Datum *machine_result(const Machine *machine);

/* Call this as a statement starts. It frees the locals that nothing will read again. */
void machine_free_dead(Machine *machine);

/* Call this once a statement has its operands. Locals that no later statement reads are no longer
 * held, so this statement's writes don't store them first. */
void machine_unhold_spent(Machine *machine);

#endif
