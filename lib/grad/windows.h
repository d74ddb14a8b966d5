/* The gradient of overlapping windows, as in a convolution. To fold windows is to add each of their
 * elements back to the position that it came from. Here each position gathers and sums what it is
 * due, which needs no scatter. */
#ifndef CLVIEW_GRAD_WINDOWS_H
#define CLVIEW_GRAD_WINDOWS_H

#include "grad/cotangent.h"

/* Wherever two axes of the map's top layer reach the same positions, replaces them by one axis, and
 * the cotangent by its sums at each position. Broadcast axes join the same sum. A sum of products
 * stays one, of the padded factors, so an infinite factor gives NaN where it meets padding. */
clv_status windows_fold(const Map **map, Cotangent *cotangent);

#endif
