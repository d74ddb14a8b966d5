/* A cotangent taken apart into the small arrays that it is a product of.
 *
 * The cotangent of one operand of a contraction is the output's cotangent times the other operand,
 * each broadcast along some axes. Moving those two, and not their product, keeps it a contraction.
 */
#ifndef CLVIEW_GRAD_TERMS_H
#define CLVIEW_GRAD_TERMS_H

#include "grad/cotangent.h"

/* The product of the factors is added at the positions of `map`. Each node has the rank of the
 * map, and length 1 along the axes where it is known not to vary. */
typedef struct Terms {
    const Map *map;
    int count; /* 1 or 2 */
    Node *factors[2];
    Node *condition; /* NULL: true everywhere. A factor is already 0 where it is false. */
} Terms;

/* If the cotangent is itself a sum, its terms are given, and the map gets a broadcast axis at its
 * end for each summed one. */
clv_status terms_find(const Map *map, Cotangent cotangent, Terms *terms);

/* Whether it holds many products of two factors, each the same along some axis. */
bool is_large_product(const Node *node);

/* Whether a reduction sums such a product as one of two matrices does. */
bool is_large_contraction(const Node *sum);

#endif
