/* Footprints: the bytes that a map reaches in one storage, kept in a set that finds which of them
 * another map may overlap without trying them all.
 *
 * Rows lie in separate ranges of bytes. Columns and struct fields don't, but they have separate
 * ranges of remainders by their stride, which is called their period. Each footprint is filed by
 * whichever range is the smaller share of its whole. */
#ifndef CLVIEW_VIEW_FOOTPRINT_H
#define CLVIEW_VIEW_FOOTPRINT_H

#include "base/intervals.h"
#include "view/map.h"

/* Embedded in its owner, who sets `map` and `size` and keeps the map alive. */
typedef struct Footprint {
    Interval interval;
    const Map *map;
    int size; /* of an element */
} Footprint;

/* Remove it with intervals_remove. */
void footprints_add(Interval **set, Footprint *footprint, const Storage *storage);

/* The first for which maps_may_overlap holds, or NULL. `after` is NULL, or the last one found,
 * which may have been removed since. */
Footprint *footprints_next(Interval *set, const Map *map, int64_t size, const Footprint *after);

#endif
