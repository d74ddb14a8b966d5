/* numpy.linalg.lstsq for a matrix of full rank, by its QR factors. */
#ifndef CLVIEW_GRAPH_LEAST_SQUARES_H
#define CLVIEW_GRAPH_LEAST_SQUARES_H

#include "graph/node.h"

/* NumPy's four results. Computing the last is an error. */
enum { FIT_SOLUTION, FIT_RESIDUALS, FIT_RANK, FIT_SINGULAR_VALUES, FIT_RESULTS };

/* `a` and `b` have two axes, as many rows, and one type that node_qr takes. Computing a result
 * fails unless all singular values are surely above `rcond` times the greatest. */
void node_least_squares(Node *a, Node *b, double rcond, Node *results[FIT_RESULTS]);

#endif
