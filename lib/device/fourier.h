/* Fourier transforms by VkFFT, and the cache of their plans. */
#ifndef CLVIEW_DEVICE_FOURIER_H
#define CLVIEW_DEVICE_FOURIER_H

#include "base/fourier.h"
#include "device/device.h"

/* `buffers` are the source, the result and, for long lines, scratch memory. Whatever has no plan
 * yet gets one before anything is written. */
clv_status fourier_run(Device *device, const Fourier *fourier, int buffer_count,
                       Storage *const *buffers);

#endif
