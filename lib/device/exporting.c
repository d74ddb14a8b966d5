/* Letting the application reach the library's storage. */
#include "device/custody.h"
#include "device/sharing.h"
#include "device/state.h"

clv_status sharing_export(Device *device, Storage *storage) {
    if (storage->foreign || !storage->buffer)
        return CLV_OK;
    return share_add(device, storage) ? CLV_OK : error_status();
}

/* A CPU device's buffer is ordinary memory, which stays where a mapping showed it to be. */
static clv_status locate_on_host(Device *device, Storage *storage) {
    TRY(sharing_export(device, storage));
    Share *share = share_of_buffer(&device->shares, storage->buffer);
    cl_command_queue queue = device->queue.handle;
    cl_mem buffer = share->storage->buffer;
    cl_int code = CL_SUCCESS;
    void *host =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &code);
    TRY(runtime_check("clEnqueueMapBuffer", code));
    TRY(runtime_check("clEnqueueUnmapMemObject",
                      clEnqueueUnmapMemObject(queue, buffer, host, 0, NULL, NULL)));
    share_place_on_host(device, share, (uintptr_t)host, (uintptr_t)host);
    return CLV_OK;
}

/* A GPU's buffer may be at another address each time that it is mapped. So the elements move, once,
 * to a buffer on pages of our own. */
static clv_status move_to_host(Device *device, Storage *storage) {
    if (storage->foreign || storage->temporary)
        return error_set(CLV_ERR_UNSUPPORTED,
                         "the application has this array's OpenCL buffer, so on %s it can't become "
                         "host memory too; export a clv_copy",
                         device->properties.info.name);
    char *host = NULL;
    Storage *twin = memory_allocate_on_host(device, storage->bytes, &host);
    TRY(device_copy(device, storage, 0, twin, 0, storage->bytes));
    device_exchange(storage, twin);
    Share *share = share_add(device, storage);
    if (!share)
        return error_status();
    share_place_on_host(device, share, (uintptr_t)host, (uintptr_t)host);
    return CLV_OK;
}

char *sharing_export_to_host(Device *device, Storage *storage) {
    if (shares_require_host_memory(device) != CLV_OK)
        return NULL;
    const Share *known = share_of_buffer(&device->shares, storage->buffer);
    if ((!known || !known->base) &&
        (device->properties.host_cpu ? locate_on_host : move_to_host)(device, storage) != CLV_OK)
        return NULL;
    Share *share = share_of_buffer(&device->shares, storage->buffer);
    custody_start(device, share);
    return device_sync(device) ? NULL : (char *)share->base; /* NOLINT(performance-no-int-to-ptr) */
}

clv_status sharing_lease(Device *device, Storage *storage, Lease *lease) {
    *lease = (Lease){0};
    if (!storage->buffer)
        return CLV_OK;
    TRY(sharing_export(device, storage));
    TRY(runtime_acquired("clRetainMemObject", clRetainMemObject(storage->buffer)));
    *lease = (Lease){storage->buffer, share_of_buffer(&device->shares, storage->buffer)->loan};
    if (lease->loan)
        atomic_fetch_add(&lease->loan->holders, 1);
    return CLV_OK;
}

void sharing_end_lease(Lease lease) {
    release_buffer(lease.buffer);
    loan_release(lease.loan);
}
