/* A loop is normally planned once, from its first trip. A gradient that is asked for inside it can
 * be repeated like that only if it does not reach back into earlier trips. */
#ifndef CLVIEW_JOURNAL_TRIPS_H
#define CLVIEW_JOURNAL_TRIPS_H

#include "journal/journal.h"

/* Takes the chapter of a trip that has ended, and the loop's swaps. Sets `spans` if a gradient of
 * that trip may depend on its variable through values that an earlier trip hands on. */
clv_status gradients_span_trips(const Chapter *chapter, size_t swap_count, const Swap *swaps,
                                bool *spans);

#endif
