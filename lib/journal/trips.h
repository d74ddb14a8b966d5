/* Whether a gradient that was derived in one trip of a loop holds for the later ones. */
#ifndef CLVIEW_JOURNAL_TRIPS_H
#define CLVIEW_JOURNAL_TRIPS_H

#include "journal/journal.h"

/* For the chapter of a trip that has ended, and the loop's swaps. Sets `spans` if a way to one of
 * its variables may pass through what an earlier trip hands on. */
clv_status gradients_span_trips(const Chapter *chapter, size_t swap_count, const Swap *swaps,
                                bool *spans);

#endif
