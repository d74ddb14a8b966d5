/* Collecting what an array receives from each of its uses, and adding it all up. */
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

/* The first steps of parts_total, for a caller that adds the parts to memory. The second finds the
 * shape, of `count` elements, on which the largest is a block, if any is worth inverting. The third
 * moves those that are to the whole. */
clv_status parts_simplify(Parts *parts);
bool parts_find_grid(const Parts *parts, int64_t count, Shape *grid);
clv_status parts_invert_large(Parts *parts, const Shape *shape);

/* The total for an array of `shape`, of parts that are not empty. It uses them up. */
Cotangent parts_total(Parts *parts, const Shape *shape);

#endif
