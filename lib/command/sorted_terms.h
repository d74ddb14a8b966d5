/* Totals of terms by their bins, with no atomics: the terms are sorted by bin, and each bin's run
 * is reduced as a segment. The order of the additions is then the same on every run. */
#ifndef CLVIEW_COMMAND_SORTED_TERMS_H
#define CLVIEW_COMMAND_SORTED_TERMS_H

#include "command/commands.h"

/* Both have the shape of the bins, and are NULL after a failure. */
typedef struct BinTotals {
    Node *totals;
    Node *changes; /* false where the total would leave any element as it is */
} BinTotals;

/* `places` sends each of the `terms` to a bin of an array with the shape `bins`. */
BinTotals record_sorted_terms(Recorder *recorder, Reduction reduction, const Shape *bins,
                              const Map *places, Node *terms);

#endif
