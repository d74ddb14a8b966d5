/* Running a text again without planning it, when its arguments have the same layout as last time.
 *
 * The layout is their types, shapes, strides and sharing of memory, and the values of host scalars.
 * The second call in a row with one layout logs its commands, and later calls only run the log. A
 * text that waits for a value, prints, or uses index arrays is planned each time. */
#ifndef CLVIEW_FORMULA_REUSE_H
#define CLVIEW_FORMULA_REUSE_H

#include "formula/machine.h"

/* machine_run, for a call that hands nothing back. */
clv_status run_or_reuse(Machine *machine);

#endif
