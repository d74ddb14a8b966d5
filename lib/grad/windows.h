/* The gradient of overlapping windows, as a sum that gathers and needs no scatter. */
#ifndef CLVIEW_GRAD_WINDOWS_H
#define CLVIEW_GRAD_WINDOWS_H

#include "grad/cotangent.h"

/* Wherever two axes of the map's top layer reach the same positions, replaces them by one axis, and
 * the cotangent by its sums at each position. Broadcast axes join the same sum. A sum of products
 * stays one, of the padded factors, so an infinite factor gives NaN where it meets padding. */
clv_status windows_fold(const Map **map, Cotangent *cotangent);

#endif
