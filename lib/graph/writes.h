/* A statement, as the stages take it: one or more pairs of a destination and a source, which take
 * effect together. */
#ifndef CLVIEW_GRAPH_WRITES_H
#define CLVIEW_GRAPH_WRITES_H

#include "graph/node.h"

/* The destination is stored. The source has its type, and its shape or rank 0. */
typedef struct Assignment {
    Node *destination, *source;
} Assignment;

/* Every source is read, and then the destinations are written in order. */
typedef struct Writes {
    const Assignment *pairs;
    size_t count;
    bool adds; /* each source is added to its destination, repeated elements included */
    /* How `adds` combines a source with its destination: REDUCE_SUM; or, with only one pair,
     * REDUCE_MIN or REDUCE_MAX, as in minimum.at. */
    Reduction merge;
} Writes;

#endif
