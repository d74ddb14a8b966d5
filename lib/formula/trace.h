/* Planning a loop's body once.
 *
 * A traced trip runs on the host like any other, but its commands go to a tape. If it leaves the
 * locals in the form that it found them in, the tape makes that trip and the following ones, until
 * one would differ. Otherwise the tape runs once. Nothing is ever undone, so a trace can be cut
 * short at any point, and a loop that can't be traced is only slower. */
#ifndef CLVIEW_FORMULA_TRACE_H
#define CLVIEW_FORMULA_TRACE_H

#include "formula/machine.h"

/* These two are for the innermost loop, between its trips. The second may make more of them. */
clv_status trace_start(Machine *machine);
clv_status trace_end_trip(Machine *machine);

bool trace_is_of_innermost(const Machine *machine);

/* Runs what has been collected. Harmless without a trace. */
clv_status trace_stop(Machine *machine);

/* Between statements: stops a trace that is of no more use, or holds too much. */
clv_status trace_review(Machine *machine);

/* Notes that a statement may read a local. */
void trace_note_read(Machine *machine, uint32_t symbol);

#endif
