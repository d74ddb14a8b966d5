/* Who may use a context: one thread at a time, in the process that opened it, until it is closed.
 *
 * A thread claims the context for the length of each public call. Calls nest, so claims are
 * counted. A context's memory is never freed, which lets a late call find it closed. */
#ifndef CLVIEW_API_CLAIM_H
#define CLVIEW_API_CLAIM_H

#include "api/context.h"

/* A closed context's memory is reused only once this many have been opened, and then oldest first.
 * Until then, a call on it gets a clear error. */
enum { RESTING_CONTEXTS = 1024 };

/* An empty context that this thread has claimed, or NULL. */
clv_context *claim_new_context(void);

/* Fails, and never waits, if another thread has the context. */
bool claim_take(clv_context *context);
void claim_drop(clv_context *context);

/* Drops this thread's only claim, and refuses all later ones. */
void claim_close(clv_context *context);

#endif
