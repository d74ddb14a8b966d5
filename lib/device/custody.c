#include "device/custody.h"

#include "device/state.h"

#include <utlist.h>

static void note_on_device(Device *device, Share *share) {
    share->custody = CUSTODY_DEVICE;
    DL_APPEND(device->shares.on_device, share);
}

void custody_start(Device *device, Share *share) {
    if (!device->properties.host_cpu && share->custody == CUSTODY_NONE)
        note_on_device(device, share);
}

/* The buffer may start before the application's memory. Those bytes are left out, since a driver
 * that keeps a copy would write old values over them. */
static cl_int map(Device *device, Share *share) {
    size_t start = (size_t)(share->used.low - share->base);
    size_t bytes = (size_t)(share->used.high - share->used.low);
    cl_int code = CL_SUCCESS;
    share->mapping =
        clEnqueueMapBuffer(device->queue.handle, share->storage->buffer, CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, start, bytes, 0, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return code;
    DL_DELETE(device->shares.on_device, share);
    share->custody = CUSTODY_HOST;
    return CL_SUCCESS;
}

static cl_int unmap(const Device *device, const Share *share) {
    return clEnqueueUnmapMemObject(device->queue.handle, share->storage->buffer, share->mapping, 0,
                                   NULL, NULL);
}

clv_status custody_to_device(Device *device, int count, Storage *const *storages) {
    for (int k = 0; device->shares.by_address && k < count; k++) {
        Share *share = storages[k] && storages[k]->foreign
                           ? share_of_buffer(&device->shares, storages[k]->buffer)
                           : NULL;
        if (!share || share->custody != CUSTODY_HOST)
            continue;
        TRY(runtime_check("clEnqueueUnmapMemObject", unmap(device, share)));
        note_on_device(device, share);
    }
    return CLV_OK;
}

clv_status custody_to_host(Device *device) {
    while (device->shares.on_device)
        TRY(runtime_check("clEnqueueMapBuffer", map(device, device->shares.on_device)));
    return CLV_OK;
}

void custody_end(Device *device, Share *share) {
    if (share->custody == CUSTODY_DEVICE && !queue_note(&device->queue, map(device, share)))
        DL_DELETE(device->shares.on_device, share);
    if (share->custody == CUSTODY_HOST)
        queue_note(&device->queue, unmap(device, share));
}
