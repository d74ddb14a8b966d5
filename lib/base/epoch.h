/* A clock that ticks when a loop or a capture starts. What is stamped with it can then be told from
 * what was there before. All contexts share it, since only the order of stamps matters. */
#ifndef CLVIEW_BASE_EPOCH_H
#define CLVIEW_BASE_EPOCH_H

#include <stdint.h>

uint64_t epoch_now(void);

/* Later than every stamp so far, and no later than any to come. Never 0. */
uint64_t epoch_advance(void);

#endif
