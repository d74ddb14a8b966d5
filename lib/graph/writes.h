/* A statement, as the stages take it. */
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
    /* REDUCE_SUM; or REDUCE_MIN or REDUCE_MAX, to take the place of that addition in one pair. */
    Reduction merge;
} Writes;

#endif
