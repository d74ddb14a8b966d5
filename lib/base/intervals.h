/* Sets of intervals, in which those that meet a range are found in logarithmic time.
 *
 * A set is a pointer to its root, and NULL when empty. Intervals are embedded in their owners, so
 * nothing here allocates or fails. They are ordered by `low`, and then by address. */
#ifndef CLVIEW_BASE_INTERVALS_H
#define CLVIEW_BASE_INTERVALS_H

#include "base/number.h"

typedef struct Interval {
    Wide low, high; /* from `low` up to `high`; the owner sets them before adding */
    Wide reach;     /* the greatest `high` in its subtree */
    struct Interval *children[2];
} Interval;

void intervals_add(Interval **set, Interval *interval);
void intervals_remove(Interval **set, Interval *interval);

/* The first that meets the range from `low` up to `high`, or NULL. If `after` is not NULL, only
 * later ones count. It may have been removed. */
Interval *intervals_next(Interval *set, Wide low, Wide high, const Interval *after);

bool interval_precedes(const Interval *a, const Interval *b);

#endif
