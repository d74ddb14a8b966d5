/* Reductions over segments: runs of one axis, whose bounds are on the device.
 *
 * Segment k starts at bound k, and ends before the next. There are two conventions. With as many
 * bounds as segments, it is that of numpy's reduceat: the last segment ends with the axis, and one
 * whose next bound is not greater holds its first element alone. Such segments may overlap. With
 * one more bound than segments, as in a sparse matrix, the bounds never fall, they span the axis,
 * and a segment may be empty.
 *
 * Input 1 of NODE_SEGMENTS and of NODE_SEGMENT_FILL is the bounds. A fill whose bounds may fall has
 * an input 2: one bool, which says whether they do. */
#ifndef CLVIEW_GRAPH_SEGMENTS_H
#define CLVIEW_GRAPH_SEGMENTS_H

#include "graph/node.h"

typedef struct Segments {
    Node *bounds; /* a checked table, as a vector in memory; NULL after a failure */
    int axis;
    int64_t count;   /* of segments */
    int64_t length;  /* of the axis that they cut */
    int64_t longest; /* of their lengths, or a guess; it only steers how work is shared out */
} Segments;

/* The first is reduceat's convention, and the second the sparse matrix's. `table` may be NULL,
 * after a failure. */
Segments segments_from_starts(const Table *table, int axis, int64_t length);
Segments segments_from_offsets(const Table *table, int axis, int64_t length);

/* Those of a NODE_SEGMENTS or a NODE_SEGMENT_FILL. */
Segments segments_of(const Node *node);

static inline bool segments_may_be_empty(const Segments *segments) {
    return segments->bounds->shape.dims[0] > segments->count;
}

/* Reduces each segment, in the type of the terms. If segments may be empty, it must be a sum. */
Node *node_segments(Node *terms, Reduction reduction, const Segments *segments);

/* The transpose of a sum over segments: each value is added to every element of its segment. The
 * values are not float16. */
Node *node_segment_fill(Node *values, const Segments *segments);

#endif
