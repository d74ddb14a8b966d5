/* How to add terms to a view that may show an element many times.
 *
 * The terms usually go to bins, a dense temporary that is then added to the elements. Integers can
 * often go straight to their elements.
 *
 * Any number of terms may meet in one bin, so a bin of floats is compensated: it holds a sum, and
 * then what rounding took from that. Long sums have two faster ways. Where only a few terms can
 * meet, they are added as plainly as integers are. And a CPU adds doubles faster than it
 * compensates floats.
 *
 * A GPU uses atomics. Where it has none for the type, or the order of additions must not change, it
 * sorts the terms instead. */
#ifndef CLVIEW_COMMAND_SCATTER_METHOD_H
#define CLVIEW_COMMAND_SCATTER_METHOD_H

#include "plan/plan.h"

/* More bins than this for each term cost more to clear and read than the terms do to add. */
enum { BINS_PER_TERM = 8 };

typedef struct ScatterMethod {
    Action action;
    bool binned;
    int64_t groups;
    clv_dtype dtype; /* of the bins */
    int width;       /* the numbers in a bin: 2 if it is compensated, else 1 */
    bool sorted;     /* see sorted_terms.h; `action` and `groups` then mean nothing */
    Reduction reduction;
} ScatterMethod;

/* `bins` is how many the terms would need. */
ScatterMethod choose_scatter_method(const Capabilities *device, Reduction reduction,
                                    const Node *destination, int64_t bins);

/* The most that one bin takes in any one buffer. */
int64_t scatter_bin_bytes(ScatterMethod method);

/* Whether additions to `destination` might be faster if the repeats in this one of its tables were
 * counted first. */
bool additions_want_count(const Node *destination, const Table *table);

#endif
