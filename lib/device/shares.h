/* The records of foreign storage, found by buffer or by host address. For lib/device alone. */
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

/* The record of one foreign storage. */
typedef struct Share {
    HashEntry entry;
    Storage *storage;
    /* If it is known to be host memory: the address of byte 0, and the addresses that arrays use.
     */
    uintptr_t base;
    Interval used;
    Loan *loan;
} Share;

typedef struct Shares {
    HashTable by_buffer;
    Interval *by_address;
} Shares;

/* Makes a storage that has a buffer foreign. */
Share *share_add(Device *device, Storage *storage);
void share_place_on_host(Device *device, Share *share, uintptr_t base, uintptr_t begin);

/* NULL is no error. */
Share *share_of_buffer(const Device *device, const void *buffer);
Share *share_overlapping(const Device *device, uintptr_t begin, uintptr_t end);

/* For storage that is being freed. */
void share_forget(Device *device, const Storage *storage);

/* Accepts NULL. */
void loan_release(Loan *loan);

#endif
