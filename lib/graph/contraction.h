/* Contractions: sums of products over numbered indices, as in einsum. Its relatives, such as
 * tensordot, are written in them too.
 *
 * Two arrays are contracted by multiplying views of them over all their indices, and summing some
 * axes of the product. No operand is copied, so the planner sees its strides. */
#ifndef CLVIEW_GRAPH_CONTRACTION_H
#define CLVIEW_GRAPH_CONTRACTION_H

#include "graph/pair_order.h"
#include "graph/record.h"

/* For each axis of an array, the number of its index, as a letter names it in einsum. Each is below
 * MAX_INDICES. */
typedef struct Indices {
    int count;
    int items[MAX_AXES];
} Indices;

typedef struct Factor {
    Value value; /* not a record */
    Indices indices;
} Factor;

/* The product of 1 to MAX_FACTORS factors, summed over each index that `output` lacks, in their
 * common type. Axes with one index have one length, or else length 1. An index that a factor has
 * twice takes its diagonal. `output` has no index twice, and none that the factors lack. A lone
 * factor with nothing to sum gives a view. */
Node *node_contract(size_t count, const Factor *factors, const Indices *output);

/* The sum over `axes`, which stay, with length 1. It keeps the type of the terms, so for bools it
 * is whether any is true. */
Node *node_sum_terms(Node *terms, AxisSet axes);

/* `count` indices that count up from `first`. */
Indices indices_from(int first, int count);

#endif
