/* Running a script, one statement at a time.
 *
 * Each statement has a scope and a pool mark of its own, so a long formula holds only what its
 * locals hold. There is no recursion, so the locals of every definition have fixed places. */
#ifndef CLVIEW_FORMULA_MACHINE_H
#define CLVIEW_FORMULA_MACHINE_H

#include "formula/recipes.h"

typedef struct Local {
    Sequence *box; /* of one item, retained; or NULL */
    bool held;     /* its value may be read again, so it holds its cells */
} Local;

/* A loop that is running. */
typedef struct Loop {
    const ScriptStep *opening;
    Local iterable;
    int64_t trip, trip_count; /* the count is -1 for a `while` */
    uint64_t last_serial;     /* the serial of the newest cell that was held when it started */
    struct Chapter *chapter;  /* of the trip that is running, if that may ask for a gradient */
    uint64_t epoch;           /* storages from this epoch on were made by the loop */
    int failures;             /* how many traces in a row could not be repeated */
    int64_t next_attempt;     /* the first trip that may be traced */
} Loop;

/* The caller sets the members up to `wants_last`, and zeroes the rest. */
typedef struct Machine {
    clv_context *ctx;
    const Script *script;
    clv_array *const *arguments;
    FILE *explanation; /* if set, writes are described there and not run */
    FILE *print_stream;
    bool wants_last; /* the caller wants the value of the last line */

    Local *locals; /* for each symbol, then for the last line, then for what was last returned */
    Holdings holdings;
    const ScriptStep *statement; /* the one that is running */
    uint64_t effects;            /* counts what has been written and printed */

    Loop *loops; /* from the outermost */
    size_t loop_count;
    struct Chapter *chapter; /* of the whole text, unless that is in a capture */

    struct Trace *trace; /* of the trip that is running, or NULL; retained */
    Recipes *recipes;    /* those of `trace`, or NULL */
    uint64_t trace_count;
    uint64_t traced_serial; /* the serial of the newest cell that was held when that trip started */

    bool *running; /* for each definition */
    int call_depth;
    int64_t calls; /* of definitions, since a trip last ended */
} Machine;

/* NULL unless commands are going to a trace. */
static inline Recipes *machine_recipes(const Machine *machine) {
    return machine->recipes && !machine->recipes->tape->ended ? machine->recipes : NULL;
}

/* Runs the whole script. An error gets the line and column where it arose. Whatever the outcome,
 * call machine_finish before draining the pool. */
clv_status machine_run(Machine *machine);
void machine_finish(Machine *machine);

#endif
