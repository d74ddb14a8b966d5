/* What can be proven about the offsets that maps reach.
 *
 * Every answer errs on the safe side: "may overlap" and "not proven one-to-one". */
#ifndef CLVIEW_VIEW_OVERLAP_H
#define CLVIEW_VIEW_OVERLAP_H

#include "view/map.h"

/* Whether an element of `a` may share a byte with one of `b`. Both maps give byte offsets in one
 * storage. They differ for maps that follow a loop's index: the first compares them within the same
 * trip, and the second compares any trip with any other. */
bool maps_may_overlap(const Map *a, int64_t a_size, const Map *b, int64_t b_size);
bool maps_may_ever_overlap(const Map *a, int64_t a_size, const Map *b, int64_t b_size);

/* The length of a range that holds all the bytes of the elements, starting at map->low. With a
 * period other than 0 they are taken modulo that period, and the length is at most the period. */
int64_t map_width(const Map *map, int64_t size, int64_t period);

/* The period under which to file the map's footprint (view/footprint.h): the one for which width /
 * period is least. 0 if the plain width over the storage's `bytes` is less still. */
int64_t map_best_period(const Map *map, int64_t size, int64_t bytes);

/* Whether no two positions share memory, if each element takes `size` units from its offset. */
bool map_is_one_to_one(const Map *map, int64_t size);

/* At most this many positions share an element of `size` units. */
int64_t map_most_repeats(const Map *map, int64_t size);

/* The axes along which repeats can't occur, as along the columns of a[indices, :]. Positions that
 * differ along one of them never share an element, and the repeats among the other axes are the
 * same at each coordinate along it. */
AxisSet map_row_axes(const Map *map, int64_t size);

/* Splits `map` as box(positions(i)), where `box` is affine and one-to-one. Returns false, with no
 * error, when its bottom layer overlaps itself. After a true, either may be NULL for an error. */
bool map_split_box(const Map *map, int64_t size, const Map **positions, const Map **box);

/* Whether each result of `part` is provably a result of `whole`, an affine one-to-one map. If so,
 * `positions` gives where in whole's shape, or is NULL for an error. */
bool map_locate(const Map *part, const Map *whole, const Map **positions);

#endif
