#include "device/shares.h"

#include "device/custody.h"
#include "device/state.h"

#include <stdlib.h>

clv_status shares_require_host_memory(const Device *device) {
    if (device->properties.info.shares_memory)
        return CLV_OK;
    return error_set(CLV_ERR_UNSUPPORTED,
                     "%s does not share the host's memory; copy with clv_from_host and clv_read",
                     device->properties.info.name);
}

Share *share_add(Device *device, Storage *storage) {
    Share *share = memory_resize(NULL, sizeof *share);
    if (!share)
        return NULL;
    *share = (Share){.storage = storage};
    if (hash_insert(&device->shares.by_buffer, &share->entry, &storage->buffer, sizeof(void *))) {
        free(share);
        return NULL;
    }
    device->counters.shares++;
    storage->foreign = true;
    return share;
}

void share_place_on_host(Device *device, Share *share, uintptr_t base, uintptr_t begin) {
    share->base = base;
    share->used = (Interval){.low = begin, .high = base + (uintptr_t)share->storage->bytes};
    intervals_add(&device->shares.by_address, &share->used);
}

Share *share_overlapping(const Device *device, uintptr_t begin, uintptr_t end) {
    char *used = (char *)intervals_next(device->shares.by_address, begin, end, NULL);
    return used ? (Share *)(void *)(used - offsetof(Share, used)) : NULL;
}

void loan_release(Loan *loan) {
    while (loan && atomic_fetch_sub(&loan->holders, 1) == 1) {
        Loan *older = loan->older;
        loan->give_back(loan->owner);
        free(loan);
        loan = older;
    }
}

Loan *share_forget(Device *device, const Storage *storage) {
    Share *share = storage->foreign ? share_of_buffer(&device->shares, storage->buffer) : NULL;
    if (!share)
        return NULL;
    hash_remove(&device->shares.by_buffer, &share->entry);
    if (share->used.high)
        intervals_remove(&device->shares.by_address, &share->used);
    custody_end(device, share);
    /* OpenCL keeps a buffer alive for pending commands, but not the memory behind it. */
    if (share->base || share->loan)
        queue_settle(&device->queue);
    Loan *loan = share->loan;
    free(share);
    return loan;
}
