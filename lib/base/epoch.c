#include "base/epoch.h"

#include <stdatomic.h>

static _Atomic uint64_t epoch;

uint64_t epoch_now(void) {
    return atomic_load_explicit(&epoch, memory_order_relaxed);
}

uint64_t epoch_advance(void) {
    return atomic_fetch_add_explicit(&epoch, 1, memory_order_relaxed) + 1;
}
