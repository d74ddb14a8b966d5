/* The parameters of planning that only change speed, and so can be tuned for a device.
 *
 * A tuning is a text such as "group=128 tile=200 products=generated", or "off" for the defaults. It
 * comes from the options, else from CLVIEW_TUNING, else from the disk cache. */
#ifndef CLVIEW_DEVICE_TUNING_H
#define CLVIEW_DEVICE_TUNING_H

#include "device/device.h"

/* A member at zero leaves the default. */
typedef struct Tuning {
    int group_size;
    int tile_percent;
    bool generates_products;
    bool flushes_each; /* a way out for a driver that mishandles a flush from its callback */
} Tuning;

/* Finds the device's tuning, and changes its capabilities to suit. A wrong one is an error, unless
 * it is the cache's, which is ignored. */
clv_status tuning_apply(Device *device, const clv_options *options);

/* Keeps the device's tuning in the disk cache. */
clv_status tuning_save(const Device *device);

#endif
