/* Deciding whether the commands of a traced trip can make the next trip too.
 *
 * A local is carried if one trip assigns it and the next reads it. The commands fit the next trip
 * if each local has the same types, shapes and views at the end of the trip as at its start. Its
 * array may be in other memory, as after `u = step(u)`. The two storages then swap their memory
 * between trips, so the commands find the new values where they found the old. */
#ifndef CLVIEW_FORMULA_CARRIED_H
#define CLVIEW_FORMULA_CARRIED_H

#include "command/loop.h"
#include "formula/machine.h"

/* A local at the start of the traced trip. */
typedef struct LocalAtStart {
    Sequence *box; /* retained; NULL if it was not held */
    bool read;
} LocalAtStart;

typedef LIST_OF(Swap) Swaps;

/* Compares each local with what it was at the start of the trip. If the commands can make the next
 * trip, this lists the swaps to make before it, and tells the recipe of each carried number where
 * its next value comes from. Otherwise it sets `unrepeatable` in the recipes. Only storages that
 * were made since `epoch`, the start of the loop, may be swapped. */
clv_status carry_over(const Machine *machine, const LocalAtStart *entries, uint64_t epoch,
                      Swaps *swaps);

#endif
