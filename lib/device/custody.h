/* Passing wrapped host memory between the host and an integrated GPU.
 *
 * Both work on the same bytes, but a driver may cache them, or keep a copy. OpenCL makes the host's
 * view right only while the buffer is mapped. So each sync maps the buffers that the device has
 * used, and a command that uses one unmaps it first. A CPU device needs neither. */
#ifndef CLVIEW_DEVICE_CUSTODY_H
#define CLVIEW_DEVICE_CUSTODY_H

#include "device/shares.h"

/* For a share that is placed on the host. The device has it until the next sync. */
void custody_start(Device *device, Share *share);

/* Call before enqueueing a command on these storages, any of which may be NULL. */
clv_status custody_to_device(Device *device, int count, Storage *const *storages);

/* Gives every share to the host. If there is any to give, it waits for the queue. */
clv_status custody_to_host(Device *device);

/* Leaves the device's last writes in the host's memory, once the queue has been waited for. */
void custody_end(Device *device, Share *share);

#endif
