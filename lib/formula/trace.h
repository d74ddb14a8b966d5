/* Tracing a loop, so that its body is planned once and not for each trip.
 *
 * A traced trip runs on the host like any other, but its commands are collected on a tape
 * (exec/tape.h). If the trip leaves the locals with the types and shapes that they had, the tape
 * runs for that trip and the following ones, until one would differ. Otherwise the tape runs once.
 * Nothing is ever undone, so a trace can be stopped at any point, and a loop that can't be traced
 * is only slower. */
#ifndef CLVIEW_FORMULA_TRACE_H
#define CLVIEW_FORMULA_TRACE_H

#include "formula/machine.h"

/* Call these before and after each trip of the innermost loop. The second may run many more trips
 * from the tape, and advances the loop's count by those. */
clv_status trace_start(Machine *machine);
clv_status trace_end_trip(Machine *machine);

bool trace_is_of_innermost(const Machine *machine);

/* Ends the trace, if there is one, and runs its commands once. */
clv_status trace_stop(Machine *machine);

/* Between statements: stops a trace that is of no more use, or holds too much. */
clv_status trace_review(Machine *machine);

/* Notes that a statement may read a local. */
void trace_note_read(Machine *machine, uint32_t symbol);

#endif
