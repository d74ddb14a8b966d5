/* NumPy's Fourier transforms, composed around NODE_FFT and NODE_IFFT. These pass NULL on. */
#ifndef CLVIEW_GRAPH_FOURIER_H
#define CLVIEW_GRAPH_FOURIER_H

#include "graph/node.h"

#include <clview/fft.h>

typedef struct Transform {
    bool inverse;
    bool real; /* the signal is real, and its spectrum has only half of the last listed axis */
    clv_fft_norm norm;
    int count; /* at least 1; an axis may be listed twice */
    int axes[MAX_AXES];
    int64_t lengths[MAX_AXES]; /* of the signal: at least 1 */
} Transform;

Node *node_transform(Node *node, const Transform *transform);

/* The frequencies of a spectrum of `length`, or of its first half. */
Node *node_frequencies(clv_dtype dtype, int64_t length, double spacing, bool half);

/* A NODE_FFT or a NODE_IFFT of a complex node, where the axes leave anything to do. */
Node *node_fourier(Node *node, AxisSet axes, bool inverse);

#endif
