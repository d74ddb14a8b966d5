/* numpy.einsum: from its subscripts to a contraction. */
#ifndef CLVIEW_GRAPH_EINSUM_H
#define CLVIEW_GRAPH_EINSUM_H

#include "graph/record.h"

/* Checks the subscripts against the operands, which are not records. `count` is at least 1. */
Node *node_einsum(const char *subscripts, size_t count, const Value *operands);

#endif
