/* Python's print. */
#ifndef CLVIEW_FORMULA_PRINT_H
#define CLVIEW_FORMULA_PRINT_H

#include "formula/datum.h"

/* Takes the keywords `sep`, `end` and `flush`. The stream is always flushed. */
clv_status print_data(FILE *stream, size_t count, const Datum *data);

#endif
