/* The checks of strict mode (api/strict.h) that apply only to formulas. Each finds a statement that
 * would mean something else in NumPy, and each passes if the mode is off. */
#ifndef CLVIEW_FORMULA_STRICT_H
#define CLVIEW_FORMULA_STRICT_H

#include "formula/machine.h"

/* A pick such as `b = x[x > 1]` is a view here and a copy in NumPy. The first of these refuses a
 * write into one. The second refuses a read of one whose source has been written since. */
clv_status strict_check_written(const Machine *machine, const Datum *destination);
clv_status strict_check_read(const Machine *machine, size_t count, const Datum *data);

/* Refuses `name = value` for a passed-in array if the write would truncate floats or broadcast an
 * array. Python would have rebound the name. */
clv_status strict_check_rebinding(const Machine *machine, const char *name, clv_array *destination,
                                  const Datum *value);

/* Refuses a statement that only computes a value and drops it. */
clv_status strict_check_dropped(const Machine *machine, const Datum *value);

#endif
