/* The rules of strict mode that only a text can break. Each passes unless the mode is on. */
#ifndef CLVIEW_FORMULA_STRICT_H
#define CLVIEW_FORMULA_STRICT_H

#include "formula/machine.h"

/* A named pick, where NumPy would have a copy, can't be written, or read after its source was. */
clv_status strict_check_written(const Machine *machine, const Datum *destination);
clv_status strict_check_read(const Machine *machine, size_t count, const Datum *data);

/* `name = value` for a passed-in array, which Python would have rebound. */
clv_status strict_check_rebinding(const Machine *machine, const char *name, clv_array *destination,
                                  const Datum *value);

/* The value of a statement that did nothing else. */
clv_status strict_check_dropped(const Machine *machine, const Datum *value);

#endif
