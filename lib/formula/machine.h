/* Running a script, one statement at a time.
 *
 * Each statement has a scope and a pool mark of its own, so a long formula holds only what its
 * locals hold. */
#ifndef CLVIEW_FORMULA_MACHINE_H
#define CLVIEW_FORMULA_MACHINE_H

#include "formula/datum.h"
#include "syntax/script.h"

/* Starts with its first five members set. */
typedef struct Machine {
    clv_context *ctx;
    const Script *script;
    clv_array *const *arguments;
    FILE *explanation; /* if set, writes are described there and not run */
    bool wants_last;   /* the value of the last line */

    /* For each symbol, and then for the last line: a sequence of one item, retained, or NULL. */
    Sequence **locals;
    bool wrote; /* to an array, so that an expression may have gone stale */
} Machine;

/* Errors are located. Whatever the outcome, call machine_finish before draining the pool. */
clv_status machine_run(Machine *machine);
void machine_finish(Machine *machine);

/* The present value of a name. */
Datum machine_load(const Machine *machine, uint32_t symbol);

/* The value of the last line, or NULL if it has none. */
const Datum *machine_result(const Machine *machine);

/* Gives a local the one item of `box`. A datum with its old value is no longer valid. */
void machine_bind(Machine *machine, size_t symbol, Sequence *box);

#endif
