/* numpy.convolve and numpy.correlate. Each checks the shapes; the mode is valid. */
#ifndef CLVIEW_GRAPH_CONVOLUTION_H
#define CLVIEW_GRAPH_CONVOLUTION_H

#include "graph/node.h"

#include <clview/products.h>

Node *node_convolve(Node *a, Node *v, clv_convolve_mode mode);
Node *node_correlate(Node *a, Node *v, clv_convolve_mode mode);

#endif
