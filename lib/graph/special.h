/* NumPy's functions that are short compositions of elementwise ones. Each passes NULL on. */
#ifndef CLVIEW_GRAPH_SPECIAL_H
#define CLVIEW_GRAPH_SPECIAL_H

#include "graph/node.h"

/* Unlike real + imag * 1j, this keeps an infinity or a NaN to its own part. */
Node *node_from_complex_parts(Node *real, Node *imag);

Node *node_angle(Node *node);
Node *node_sinc(Node *node);
Node *node_round_to(Node *node, int64_t decimals);

/* Each replacement broadcasts to the node's shape. A type without NaN is left as it is. */
Node *node_without_specials(Node *node, Node *nan, Node *positive, Node *negative);

/* The greatest finite number that the node's type holds, times `sign`, as a host scalar. */
Node *node_finite_limit(const Node *node, double sign);

/* The first of `choices` whose condition holds, or else item `count` of them. */
Node *node_select(size_t count, Node *const *conditions, Node *const *choices);

/* A bool of rank 0. */
Node *node_array_equal(Node *a, Node *b, bool equal_nan);

typedef struct Closeness {
    double relative, absolute;
    bool equal_nan;
} Closeness;

Node *node_isclose(Node *a, Node *b, const Closeness *closeness);

#endif
