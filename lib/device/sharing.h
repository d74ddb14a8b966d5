/* Queues, buffers and host memory that the application also uses.
 *
 * Arrays are taken to overlap only if they have the same Storage. So a buffer with all its
 * sub-buffers, or a range of host memory, has one Storage however often it is wrapped. */
#ifndef CLVIEW_DEVICE_SHARING_H
#define CLVIEW_DEVICE_SHARING_H

#include "device/device.h"
#include "device/runtime.h"

/* For the application, which may then put its own commands there. */
cl_command_queue device_queue(Device *device);

/* Its place in the list of devices, or -1 after a failure. A sub-device counts as device 0. */
int device_index(const Device *device);

clv_status device_await_events(Device *device, size_t count, const cl_event *events);
/* The event belongs to the application. */
clv_status device_record_event(Device *device, cl_event *event);

/* A range of bytes in a storage. A NULL storage stands for a failure. */
typedef struct Region {
    Storage *storage;
    int64_t start, bytes;
} Region;

Region sharing_wrap_buffer(Device *device, cl_mem buffer);
Region sharing_wrap_host(Device *device, void *memory, int64_t bytes);

/* Makes the storage foreign. Storage that has no buffer stays as it is. */
clv_status sharing_export(Device *device, Storage *storage);

/* Exports storage that has a buffer, waits for the queue, and gives the address of byte 0. */
char *sharing_export_to_host(Device *device, Storage *storage);

/* Calls `give_back(owner)` once the library is done with the wrapped storage. After a failure it
 * is never called. */
clv_status sharing_adopt(Device *device, Storage *storage, void (*give_back)(void *), void *owner);

/* A hold on the memory of foreign storage. It can outlast the device, and end in any thread. */
typedef struct Lease {
    cl_mem buffer;
    struct Loan *loan;
} Lease;

clv_status sharing_lease(Device *device, Storage *storage, Lease *lease);
void sharing_end_lease(Lease lease);

#endif
