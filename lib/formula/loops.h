/* Running `for` and `while` loops. A trip is one run of a loop's body.
 *
 * The computed arrays that a trip leaves for the next are stored when it ends. So every trip builds
 * the same graphs from stored arrays, and neither kernels nor memory grow with the number of trips.
 * formula/trace.h then lets most trips run without being planned. */
#ifndef CLVIEW_FORMULA_LOOPS_H
#define CLVIEW_FORMULA_LOOPS_H

#include "formula/machine.h"

/* `iterable` is NULL for a `while`. */
clv_status loop_open(Machine *machine, const ScriptStep *opening, const Datum *iterable);

/* These are about the innermost loop. */
bool loop_has_item(const Machine *machine);
Datum loop_item(const Machine *machine);
clv_status loop_end_trip(Machine *machine);
clv_status loop_close(Machine *machine);

/* Tells the application's callback, if there is one. CLV_ERR_CANCELLED if it asks to stop. */
clv_status report_progress(Machine *machine);

#endif
