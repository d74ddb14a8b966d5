/* What formulas need of numpy.linalg beyond the public calls. */
#ifndef CLVIEW_API_LINALG_H
#define CLVIEW_API_LINALG_H

#include "graph/least_squares.h"

/* clv_lstsq, with new handles for the first `count` of NumPy's results. */
clv_status handles_lstsq(clv_array *a, clv_array *b, double rcond, int count, clv_array **results);

#endif
