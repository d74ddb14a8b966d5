/* The rules of a sum over segments and of its transpose, which are each other's. */
#ifndef CLVIEW_GRAD_SEGMENTS_H
#define CLVIEW_GRAD_SEGMENTS_H

#include "grad/parts.h"

clv_status through_segments(Node *node, size_t index, Cotangent cotangent, Parts *parts);
clv_status through_segment_fill(Node *node, size_t index, Cotangent cotangent, Parts *parts);

#endif
