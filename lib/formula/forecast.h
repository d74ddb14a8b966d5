/* Working out the host numbers of the trips after a traced one, from their recipes and without
 * running the loop's body. The forecast ends at the first trip that the trace does not fit. */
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

/* Works out the next trip, and fills `row` with the numbers that its kernels take. Returns false,
 * with no error, if that trip would fail or differ from the trace. The machine then runs that trip
 * in the ordinary way, and reports any error. */
bool forecast_advance(Forecast *forecast, Scalar *row);

#endif
