/* Running a text again from its commands, on arguments of the same layout.
 *
 * The second such call in a row is logged, and later ones run the log. Host scalars count as part
 * of the layout. A text that waits for a value, prints, or uses index arrays is planned each time.
 */
#ifndef CLVIEW_FORMULA_REUSE_H
#define CLVIEW_FORMULA_REUSE_H

#include "formula/machine.h"

/* machine_run, for a call that hands nothing back. */
clv_status run_or_reuse(Machine *machine);

#endif
