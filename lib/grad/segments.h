/* Gradients through reductions over segments, and through segment fills. A sum and a fill are each
 * other's transpose. */
#ifndef CLVIEW_GRAD_SEGMENTS_H
#define CLVIEW_GRAD_SEGMENTS_H

#include "grad/parts.h"

clv_status through_segments(Node *node, size_t index, Cotangent cotangent, Parts *parts);
clv_status through_segment_fill(Node *node, size_t index, Cotangent cotangent, Parts *parts);

#endif
