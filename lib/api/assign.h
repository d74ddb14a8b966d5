/* The writes that formulas need beyond the public calls. */
#ifndef CLVIEW_API_ASSIGN_H
#define CLVIEW_API_ASSIGN_H

#include "base/ops.h"
#include "graph/node.h"

#include <clview/clview.h>

/* clv_explain for the clv_update whose operation gave `result`. */
clv_status explain_update(clv_array *dst, clv_array *result, FILE *stream);

/* clv_minimum_at or clv_maximum_at. With a stream, it is explained there and not run. */
clv_status keep_extremes(Reduction reduction, clv_array *dst, clv_array *src, FILE *stream);

#endif
