/* Flushing a queue later, when a command that is running ends.
 *
 * A driver may hold commands back until they are flushed, and the application may never call
 * clview again. So whoever leaves a command unflushed asks the driver to call back, and the flush
 * happens there, in the driver's thread. */
#ifndef CLVIEW_DEVICE_FLUSHER_H
#define CLVIEW_DEVICE_FLUSHER_H

#include "device/runtime.h"

typedef struct Flusher Flusher;

Flusher *flusher_new(cl_command_queue queue);

/* Once this returns, the queue is not touched again. Accepts NULL. */
void flusher_close(Flusher *flusher);

/* Whether a flush is still to come. If so, it covers all that was enqueued before this call. */
bool flusher_is_armed(const Flusher *flusher);

/* Flushes when `event` ends. Its own command must have been flushed. */
cl_int flusher_arm(Flusher *flusher, cl_event event);

/* For when every command has ended. Stops counting on a callback, which a driver might never make
 * for a command that failed. Accepts NULL. */
void flusher_disarm(Flusher *flusher);

#endif
