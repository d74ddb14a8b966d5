/* The order in which to contract several arrays, two at a time. */
#ifndef CLVIEW_GRAPH_PAIR_ORDER_H
#define CLVIEW_GRAPH_PAIR_ORDER_H

#include "base/shape.h"

/* One index for each letter, and for each axis that an ellipsis can stand for. */
enum { LETTER_INDICES = 52, MAX_INDICES = LETTER_INDICES + CLV_MAX_RANK, MAX_FACTORS = 64 };

/* Bit k stands for index k. */
__extension__ typedef unsigned __int128 IndexSet;

static inline IndexSet index_set_of(int index) {
    return (IndexSet)1 << index;
}

/* The indices of each factor and of the output, and the length of each index. */
typedef struct Network {
    int count;
    IndexSet factors[MAX_FACTORS]; /* 0 for one that has been contracted into another */
    IndexSet output;
    int64_t lengths[MAX_INDICES];
} Network;

/* The result of contracting two factors takes the place of the first. */
typedef struct Pair {
    int first, second;
} Pair;

/* Fills in count - 1 pairs, after which factor 0 is the result. */
void order_pairs(const Network *network, Pair *pairs);

/* The indices that the output has, or a factor outside the pair. */
IndexSet indices_needed_after(const Network *network, Pair pair);

#endif
