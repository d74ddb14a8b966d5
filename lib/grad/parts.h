/* Collecting the cotangents that an array receives from each of its uses, and adding them up. A use
 * of the whole array gives one of the same shape. A use through a view gives a part, which belongs
 * at the positions that the view shows. */
#ifndef CLVIEW_GRAD_PARTS_H
#define CLVIEW_GRAD_PARTS_H

#include "base/list.h"
#include "grad/cotangent.h"

/* A cotangent of the shape of `map`, to be added at its positions. */
typedef struct Part {
    const Map *map;
    Cotangent cotangent;
    size_t serial; /* keeps the order of the sum the same on every run */
} Part;

/* Starts as {0}, and lives in the pool. */
typedef struct Parts {
    Cotangent whole; /* the sum of those that have the array's own shape, if there are any */
    LIST_OF(Part) placed;
} Parts;

clv_status parts_add_whole(Parts *parts, Cotangent cotangent);
clv_status parts_add(Parts *parts, const Map *map, Cotangent cotangent);

static inline bool parts_are_empty(const Parts *parts) {
    return !parts->whole.value && !parts->placed.count;
}

/* The first steps of parts_total, for a caller that adds the parts to memory itself. parts_simplify
 * makes each as plain as it can. parts_find_grid looks for a shape of `count` elements in which the
 * largest part is a block (see grad/inverse.h). parts_invert_large adds each large block of that
 * shape to `whole`. */
clv_status parts_simplify(Parts *parts);
bool parts_find_grid(const Parts *parts, int64_t count, Shape *grid);
clv_status parts_invert_large(Parts *parts, const Shape *shape);

/* The sum of all the parts, of which there is at least one, for an array of `shape`. It uses them
 * up. */
Cotangent parts_total(Parts *parts, const Shape *shape);

#endif
