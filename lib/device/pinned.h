/* Large transfers to and from a card that has memory of its own.
 *
 * A card can reach only host memory that is pinned, which means that the system won't move it. So
 * the bytes go through a pinned buffer of two halves, and the host copies one piece while the card
 * moves the other. */
#ifndef CLVIEW_DEVICE_PINNED_H
#define CLVIEW_DEVICE_PINNED_H

#include "device/device.h"
#include "device/runtime.h"

enum { PINNED_PIECE_BYTES = 4 << 20 };

typedef struct Pinned {
    cl_mem buffer;
    char *host; /* where it stays mapped; NULL until it is first needed */
} Pinned;

/* One of `to_host` and `from_host` is NULL. */
typedef struct Transfer {
    cl_mem buffer;
    int64_t offset, bytes;
    char *to_host;
    const char *from_host;
} Transfer;

/* Sets `ready` if the device wants such transfers, and the system had the memory to pin. */
clv_status pinned_prepare(Device *device, bool *ready);

/* Waits for the transfer, and so for all that was enqueued before it. */
clv_status pinned_transfer(Device *device, const Transfer *transfer);

/* Enqueues a command, so call it before the queue's last wait. */
void pinned_release(Device *device);

#endif
