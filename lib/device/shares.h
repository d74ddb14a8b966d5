/* Foreign storage is storage that the application can reach. Each has a record, called a share,
 * which can be found by its buffer or by a host address. For lib/device alone. */
#ifndef CLVIEW_DEVICE_SHARES_H
#define CLVIEW_DEVICE_SHARES_H

#include "base/hash.h"
#include "base/intervals.h"
#include "device/device.h"

#include <stdatomic.h>

/* Memory that must go back to its owner when the last holder is done. */
typedef struct Loan {
    atomic_int holders;
    void (*give_back)(void *);
    void *owner;
    struct Loan *older; /* another on the same storage, which this one holds */
} Loan;

/* Who may touch a share's host memory: see custody.h. */
typedef enum Custody { CUSTODY_NONE, CUSTODY_DEVICE, CUSTODY_HOST } Custody;

/* The record of one foreign storage. */
typedef struct Share {
    HashEntry entry;
    Storage *storage;
    Loan *loan;

    /* The rest are for storage that is known to be host memory. */
    uintptr_t base; /* the address of byte 0 */
    Interval used;  /* the addresses that arrays use */
    Custody custody;
    void *mapping;             /* while the host has it */
    struct Share *prev, *next; /* while the device has it */
} Share;

typedef struct Shares {
    HashTable by_buffer;
    Interval *by_address;
    Share *on_device; /* a list of those in CUSTODY_DEVICE */
} Shares;

/* Fails unless the device can work in the host's memory. */
clv_status shares_require_host_memory(const Device *device);

/* Makes a storage that has a buffer foreign. */
Share *share_add(Device *device, Storage *storage);

/* Notes that its byte 0 is at the address `base`, and that arrays use the bytes from `begin` on. */
void share_place_on_host(Device *device, Share *share, uintptr_t base, uintptr_t begin);

/* Each gives NULL if there is none, which is no error. */
static inline Share *share_of_buffer(const Shares *shares, const void *buffer) {
    return hash_find(&shares->by_buffer, &buffer, sizeof buffer);
}
Share *share_overlapping(const Device *device, uintptr_t begin, uintptr_t end);

/* For storage that is being freed, while it still has its buffer. The caller releases the
 * loan, which may be NULL. */
Loan *share_forget(Device *device, const Storage *storage);

/* Accepts NULL. */
void loan_release(Loan *loan);

#endif
