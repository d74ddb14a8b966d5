/* Weighted means, covariances and correlations. Each passes NULL on. */
#ifndef CLVIEW_GRAPH_MOMENTS_H
#define CLVIEW_GRAPH_MOMENTS_H

#include "graph/node.h"

typedef struct Average {
    Node *mean;
    Node *weight; /* the sums of the weights, which broadcast to the mean's shape */
} Average;

/* Over `axes`, which stay, with length 1. The weights have the rank of the values, and their
 * lengths along those axes; along the others they broadcast. */
Average node_average(Node *values, Node *weights, AxisSet axes);

/* The covariances of the rows of a matrix of floats or complex numbers. */
Node *node_covariance(Node *rows, double ddof);

/* The same where each column has a count of repeats and a weight: real vectors of that type. */
Node *node_weighted_covariance(Node *rows, double ddof, Node *repeats, Node *weights);

/* Pearson's coefficients, from a matrix of covariances. */
Node *node_correlation(Node *covariance);

#endif
