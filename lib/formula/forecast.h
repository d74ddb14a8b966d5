/* Working out the host numbers of the trips after a traced one, for as long as its trace holds. */
#ifndef CLVIEW_FORMULA_FORECAST_H
#define CLVIEW_FORMULA_FORECAST_H

#include "formula/machine.h"

typedef struct Forecast {
    Machine *machine;
    const Recipes *recipes;
    int64_t trip;               /* the last that was worked out; the traced one is 0 */
    HostNumber *numbers, *next; /* for each recipe */
    clv_status failure;         /* if it ran out of memory */
} Forecast;

/* It lives in the pool. */
clv_status forecast_start(Forecast *forecast, Machine *machine, const Recipes *recipes);

/* Goes on by one trip, and fills in the counter's `row` for it. Returns false, with no error, if
 * that trip would fail or differ from the trace. The host then makes it, and finds out. */
bool forecast_advance(Forecast *forecast, Scalar *row);

#endif
