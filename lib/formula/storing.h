/* Storing computed arrays when a text needs that: to write them, to keep them from going stale, and
 * to carry them from one trip of a loop to the next. */
#ifndef CLVIEW_FORMULA_STORING_H
#define CLVIEW_FORMULA_STORING_H

#include "formula/machine.h"

typedef LIST_OF(Cell *) Cells;

/* Adds the root of the datum's cell, if that is held and unstored. It skips one that was passed in,
 * or is in `cells` already. */
clv_status cells_add_unstored(Cells *cells, const Datum *datum);

/* Stores cells that are views of no other, as one statement. Their views follow them. */
clv_status store_cells(Machine *machine, Cells cells);

/* Stores the held, unstored cells whose serial is greater than `serial`. */
clv_status store_newer(Machine *machine, uint64_t serial);

/* Stores the computed array that `destination` is or is a view of, if there is one. Strict mode
 * refuses a pick. Afterwards, the destination can be written if its handle is stored. */
clv_status store_for_writing(Machine *machine, const Datum *destination);

/* Call this before each write. It stores the held cells that the write would make stale. */
clv_status store_before_writing(Machine *machine, size_t count, clv_array *const *destinations);

#endif
