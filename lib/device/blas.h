/* Matrix products by CLBlast. */
#ifndef CLVIEW_DEVICE_BLAS_H
#define CLVIEW_DEVICE_BLAS_H

#include "base/product.h"
#include "device/device.h"

clv_status blas_multiply(Device *device, const BlasProduct *product);

/* CLBlast's cache of programs holds on to contexts. Call this before releasing one. */
void blas_forget(Device *device);

#endif
