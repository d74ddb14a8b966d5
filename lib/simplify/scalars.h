/* Spelling out a statement on tiny arrays: rewriting it with a scalar node for each element.
 *
 * Its joins, sums and scatters then vanish, and it is one kernel of one item. That kernel suits no
 * other sizes, so it only repays its build in commands that run many times. */
#ifndef CLVIEW_SIMPLIFY_SCALARS_H
#define CLVIEW_SIMPLIFY_SCALARS_H

#include "graph/writes.h"

enum { MOST_SPELT_ELEMENTS = 12 };

/* Leaves any other statement as it is. The sources must be fresh. */
clv_status spell_out_elements(Writes *writes);

#endif
