/* A footprint is the bytes that a map reaches in one storage. A set of them finds those that
 * another map may overlap, without trying them all.
 *
 * Rows of a matrix lie in separate ranges of bytes, so an interval tree tells them apart. Columns
 * and struct fields interleave, and their ranges all overlap. But their offsets modulo the row's
 * stride, which is called their period, do lie in separate ranges. Each footprint is filed under
 * whichever of the two ranges is the more selective. */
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

/* The next footprint that may overlap the elements of `map`, or NULL. Pass NULL as `after` to
 * start, and then the last one found, which may have been removed since. */
Footprint *footprints_next(Interval *set, const Map *map, int64_t size, const Footprint *after);

#endif
