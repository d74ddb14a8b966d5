/* What a traced trip hands to the next, and whether that has the form of what it was handed. */
#ifndef CLVIEW_FORMULA_CARRIED_H
#define CLVIEW_FORMULA_CARRIED_H

#include "command/loop.h"
#include "formula/machine.h"

/* A local as the trip found it. */
typedef struct Entry {
    Sequence *box; /* retained; NULL if it was not held */
    bool read;
} Entry;

typedef LIST_OF(Swap) Swaps;

/* Compares each local with its entry. If the same commands can make the next trip, `swaps` gives
 * them the new arrays in the place of the old, and the recipes of carried numbers are complete.
 * Otherwise the recipes become unrepeatable. Only what was made since `epoch` may be swapped. */
clv_status carry_over(const Machine *machine, const Entry *entries, uint64_t epoch, Swaps *swaps);

#endif
