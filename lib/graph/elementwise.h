/* Elementwise nodes: broadcasting, NumPy's result types, weak scalars and constant folding. */
#ifndef CLVIEW_GRAPH_ELEMENTWISE_H
#define CLVIEW_GRAPH_ELEMENTWISE_H

#include "graph/node.h"

/* A host scalar. `dtype` is bool, int64, uint64 (past the range of int64), float64 or complex128.
 */
Node *node_weak(clv_dtype dtype, Scalar value);

/* Literals: weak constants for the library's own formulas. Their values may be written into a
 * kernel's source, so use node_weak_integer and node_weak_real for any that vary. */
Node *node_integer(int64_t value);
Node *node_real(double value);

/* Checks types and shapes, and converts and broadcasts the operands. */
Node *node_apply(Op op, Node *const *operands);
Node *node_unary(Op op, Node *a);
Node *node_binary(Op op, Node *a, Node *b);
Node *node_where(Node *condition, Node *a, Node *b);

/* The complex conjugate. It makes no node for a real number, or to undo another conjugate. */
Node *node_conjugate(Node *node);

/* One result of a user's function. Each array parameter takes a NODE_WHOLE. */
Node *node_call(UserFunction *function, int result, Node *const *operands);

/* The operand, checked and converted for the function's parameter k. */
Node *node_argument(const UserFunction *function, int k, Node *operand);

/* For rewriting a graph: these check and convert nothing, and their results are never weak or
 * folded. Operands have one type, and one shape or rank 0. A unary operation ignores `b`. */
Node *node_operation(Op op, Node *a, Node *b);
Node *node_ternary(Op op, Node *a, Node *b, Node *c); /* the type is that of `b` */
Node *node_literal(clv_dtype dtype, double value);

/* elements + sums, added in the type of the sums and given in that of the elements. */
Node *node_increased(Node *elements, Node *sums);

/* astype; the result is never weak. A node that needs no change is returned as it is, even a
 * stored one. Complex to real, and a host integer outside `dtype`, are errors. */
Node *node_cast(Node *node, clv_dtype dtype);

/* The same bits as another type of the same size. */
Node *node_bitcast(Node *node, clv_dtype dtype);

/* numpy.result_type, with weak nodes as Python scalars. */
clv_dtype node_result_type(size_t count, Node *const *nodes);

#endif
