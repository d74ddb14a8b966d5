/* numpy.linalg on stacks of matrices. Shapes fit, and operands have one type: float32, float64 or
 * a complex one. A function with several results gives NULL in each that failed. */
#ifndef CLVIEW_GRAPH_LINALG_H
#define CLVIEW_GRAPH_LINALG_H

#include "graph/node.h"

#include <clview/linalg.h>

/* `kind` is NODE_SOLVE or one of its triangular kin. `b` has matrices, and the stacks broadcast. */
Node *node_solve(NodeKind kind, Node *a, Node *b);

/* The same, for the identity. */
Node *node_inverse(NodeKind kind, Node *a);

Node *node_det(Node *a);
void node_slogdet(Node *a, Node **sign, Node **logarithm);
Node *node_cholesky(Node *a);

/* `q` may be NULL, which saves its work. */
void node_qr(Node *a, clv_qr_mode mode, Node **q, Node **r);

/* These two take any type, if the exponent is not negative. */
Node *node_matrix_power(Node *a, int64_t exponent);

/* The two axes stay, with length 1. */
Node *node_matrix_norm(Node *a, int row_axis, int column_axis, clv_matrix_norm_kind kind);

#endif
