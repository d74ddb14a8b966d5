/* Undoing the top layer of a view by another view, so that its gradient needs no scatter. The
 * gradient of a[1:], for one, is the cotangent shifted by one place, with 0 in the first.
 *
 * If each stride of an affine layer divides the next longer one, the strides cut the operand into a
 * grid, and the layer shows one block of that grid. The inverse shows the whole grid. It clamps
 * each coordinate to the block, under the condition that no clamping was needed. */
#ifndef CLVIEW_GRAD_INVERSE_H
#define CLVIEW_GRAD_INVERSE_H

#include "grad/cotangent.h"

typedef struct Inverse {
    Shape grid;
    int64_t corner[MAX_AXES], size[MAX_AXES]; /* of the block */
    Affine source;                            /* positions in the layer's shape, over the block */
} Inverse;

/* False if the top layer, whose results lie in [0, count), has terms or is no such block. */
bool inverse_find(const Map *layer, int64_t count, Inverse *inverse);

/* A cotangent of the layer's shape, as one of `shape`, which has that count of elements. */
Cotangent inverse_apply(const Inverse *inverse, Cotangent cotangent, const Shape *shape);

/* Rolls the cotangent back along each axis that the top layer of `*map` rolls, and takes those
 * rolls out of the map. */
Cotangent inverse_unroll(Cotangent cotangent, const Map **map);

#endif
