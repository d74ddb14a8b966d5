/* One tree of intervals holds every period, each in its own stretch of 2^64 positions. Period 0
 * holds plain ranges of bytes. */
#include "view/footprint.h"

#include "view/overlap.h"

static Wide start_of(int64_t period) {
    return (Wide)period << 64;
}

static int64_t period_of(const Interval *interval) {
    return (int64_t)(interval->low >> 64);
}

/* The interval under which a map is filed. A range of remainders starts below the period and may
 * run past it, so a search also looks one period to either side. */
static Interval place(const Map *map, int64_t size, int64_t period) {
    Wide low = start_of(period) + (period ? map->low % period : map->low);
    return (Interval){.low = low, .high = low + map_width(map, size, period)};
}

void footprints_add(Interval **set, Footprint *footprint, const Storage *storage) {
    int64_t period = map_best_period(footprint->map, footprint->size, storage->bytes);
    footprint->interval = place(footprint->map, footprint->size, period);
    intervals_add(set, &footprint->interval);
}

static Interval *next_in_period(Interval *set, const Map *map, int64_t size, int64_t period,
                                const Interval *after) {
    Interval range = place(map, size, period);
    if (period == 0)
        return intervals_next(set, range.low, range.high, after);
    Interval *first = NULL;
    for (Wide shift = -period; shift <= period; shift += period) {
        Wide low = range.low + shift < start_of(period) ? start_of(period) : range.low + shift;
        Interval *found = intervals_next(set, low, range.high + shift, after);
        if (found && (!first || interval_precedes(found, first)))
            first = found;
    }
    return first;
}

Footprint *footprints_next(Interval *set, const Map *map, int64_t size, const Footprint *after) {
    const Interval *last = after ? &after->interval : NULL;
    for (int64_t period = last ? period_of(last) : 0;;) {
        Footprint *found = (Footprint *)next_in_period(set, map, size, period, last);
        if (found && maps_may_overlap(found->map, found->size, map, size))
            return found;
        if (found) {
            last = &found->interval;
            continue;
        }
        const Interval *further =
            intervals_next(set, start_of(period + 1), start_of(INT64_MAX), NULL);
        if (!further)
            return NULL;
        period = period_of(further);
    }
}
