/* The kinds of reduction, and the numbers that the running total of each is made of. */
#ifndef CLVIEW_BASE_REDUCTION_H
#define CLVIEW_BASE_REDUCTION_H

#include "base/ops.h"

typedef enum Reduction {
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MIN, /* of bools: all */
    REDUCE_MAX, /* of bools: any */
    REDUCE_ARGMIN,
    REDUCE_ARGMAX,
    REDUCE_SPREAD, /* of real floats: the sum of their squared distances from their mean */
} Reduction;

/* Whether it only applies one operation over and over. */
static inline bool reduction_is_plain(Reduction reduction) {
    return reduction <= REDUCE_MAX;
}

static inline bool reduction_finds_place(Reduction reduction) {
    return reduction == REDUCE_ARGMIN || reduction == REDUCE_ARGMAX;
}

static inline Op reduction_op(Reduction reduction) {
    static const Op by_reduction[] = {
        [REDUCE_SUM] = OP_ADD,     [REDUCE_PRODUCT] = OP_MULTIPLY, [REDUCE_MIN] = OP_MINIMUM,
        [REDUCE_MAX] = OP_MAXIMUM, [REDUCE_ARGMIN] = OP_MINIMUM,   [REDUCE_ARGMAX] = OP_MAXIMUM,
        [REDUCE_SPREAD] = OP_ADD};
    return by_reduction[reduction];
}

/* A stream is one of the numbers that make up a running total. An ARG reduction has a value and its
 * position. A spread has the sum of squared distances from a centre, that centre, the sum of the
 * distances, and their count. */
enum { MAX_STREAMS = 4 };

static inline int reduction_streams(Reduction reduction) {
    return reduction == REDUCE_SPREAD ? 4 : reduction_finds_place(reduction) ? 2 : 1;
}

#endif
