/* CLBlast's tuned parameters, which it picks by the device's name.
 *
 * A small product goes to its direct kernel. A large one goes to one of two tiled kernels, on
 * padded copies. The second of those, GEMMK=1, is never used here: before CLBlast 1.6.3 it overruns
 * its buffers unless its tile is square, and in every version the batched routine pads the inner
 * axis too little for it. */
#ifndef CLVIEW_DEVICE_BLAS_PARAMETERS_H
#define CLVIEW_DEVICE_BLAS_PARAMETERS_H

#include "device/blas.h"
#include "device/runtime.h"

/* Finds the elements that the padded copies of one of the product's matrices, all three together,
 * can take: 0 if it goes to the direct kernel. First replaces the device's parameters for that
 * precision, if they choose the faulty kernel. The caller holds the lock on CLBlast. */
cl_int blas_padded_elements(Device *device, const BlasProduct *product, int64_t *elements);

#endif
