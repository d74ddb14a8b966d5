/* The epoch is a counter that goes up whenever a loop or a capture starts. A storage records the
 * epoch in which it was made, which tells whether it is older than some loop or was made inside it.
 * All contexts share the counter, since only the order of its values matters. */
#ifndef CLVIEW_BASE_EPOCH_H
#define CLVIEW_BASE_EPOCH_H

#include <stdint.h>

uint64_t epoch_now(void);

/* Starts a new epoch, and returns it. It is never 0. */
uint64_t epoch_advance(void);

#endif
