/* NumPy 2's rules for the types that an elementwise operation computes in and gives. */
#ifndef CLVIEW_GRAPH_PROMOTION_H
#define CLVIEW_GRAPH_PROMOTION_H

#include "graph/node.h"

/* The type that `op` converts these operands to; for OP_WHERE, its two branches. A comparison of a
 * signed integer with a uint64 gets float64, which is inexact, so the caller must treat that case
 * apart. */
clv_dtype operand_type(Op op, Node *const *operands);

clv_dtype result_type(Op op, clv_dtype operand);

/* The range of the host scalars that a weak bool or integer node can hold. */
Wide weak_least(const Node *node);
Wide weak_greatest(const Node *node);

/* Records that range on a new weak integer node, as far as its type can hold it. */
void node_set_range(Node *node, Wide least, Wide greatest);

/* The single-precision twin of `node` if it has one and `dtype` is a narrow float; else `node`. */
Node *node_for_type(Node *node, clv_dtype dtype);

/* False for a weak integer with values outside `dtype`, an integer type. */
bool weak_fits(const Node *node, clv_dtype dtype);

#endif
