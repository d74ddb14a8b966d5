/* Catching the loops that an older llvmpipe cuts short.
 *
 * It gives an item 65,535 trips for all of its loops together, and after that silently leaves each
 * loop at the end of its first trip. So on that device every kernel ends with a loop of its own,
 * and sets a flag in an extra argument if that was cut. The flag fails the next read or sync. On
 * other devices these functions do nothing. */
#ifndef CLVIEW_DEVICE_LOOP_GUARD_H
#define CLVIEW_DEVICE_LOOP_GUARD_H

#include "device/device.h"
#include "device/runtime.h"

/* CLBlast's kernels have no guard, and stay within the trips up to this inner length. */
enum { GUARDED_INNER_LENGTH = 2048 };

/* Creates Device.loop_flag, which is the last argument of each guarded kernel. */
clv_status loop_guard_start(Device *device);

/* The source with each kernel guarded, in the pool. NULL after a failure. */
const char *loop_guard_source(const Device *device, const char *source);

/* Call when the queue has drained. Reports the flag, and clears it. */
clv_status loop_guard_check(Device *device);

#endif
