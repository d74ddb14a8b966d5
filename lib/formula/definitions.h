/* Entering and leaving the functions that a text defines. */
#ifndef CLVIEW_FORMULA_DEFINITIONS_H
#define CLVIEW_FORMULA_DEFINITIONS_H

#include "formula/machine.h"

/* Each call unrolls its function into the graph, so the calls of one trip are limited. */
enum { MAX_CALLS_PER_TRIP = 100000 };

/* Runs a DO_DEFINE. */
clv_status definition_bind(Machine *machine, const ScriptStep *step, const Datum *defaults);

/* Gives the parameters their values. If this succeeds, definition_leave must follow. */
clv_status definition_enter(Machine *machine, const Datum *function, size_t count,
                            const Datum *arguments);
void definition_leave(Machine *machine, const Datum *function);

static inline const Definition *definition_of(const Machine *machine, const Datum *function) {
    return &machine->script->definitions.items[function->integer];
}

#endif
