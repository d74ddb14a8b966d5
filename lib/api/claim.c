#include "api/claim.h"

#include <pthread.h>
#include <string.h>

/* The values of `claimant` that are not threads. */
enum { NOBODY = 0, CLOSED = 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clv_context stock[RESTING_CONTEXTS];
static size_t stock_used;
static clv_context *oldest_closed, *newest_closed;

static uintptr_t this_thread(void) {
    return (uintptr_t)pthread_self();
}

static clv_context *unused_context(void) {
    if (stock_used < RESTING_CONTEXTS)
        return &stock[stock_used++];
    clv_context *context = oldest_closed;
    if (context) {
        oldest_closed = context->next_closed;
        return context;
    }
    context = memory_resize(NULL, sizeof *context);
    return context ? memset(context, 0, sizeof *context) : NULL;
}

clv_context *claim_new_context(void) {
    pthread_mutex_lock(&lock);
    clv_context *context = unused_context();
    pthread_mutex_unlock(&lock);
    if (!context)
        return NULL;
    atomic_store(&context->claimant, this_thread());
    context->claims = 1;
    return context;
}

bool claim_take(clv_context *context) {
    if (device_check_process())
        return false;
    uintptr_t self = this_thread();
    uintptr_t claimant = atomic_load_explicit(&context->claimant, memory_order_relaxed);
    if (claimant == self ||
        (claimant == NOBODY &&
         atomic_compare_exchange_strong_explicit(&context->claimant, &claimant, self,
                                                 memory_order_acquire, memory_order_relaxed))) {
        context->claims++;
        return true;
    }
    error_set(CLV_ERR_ARGUMENT, "%s",
              claimant == CLOSED
                  ? "the context was closed, and each of its handles was released"
                  : "another thread is using this context; give each thread a context of its "
                    "own, or make them take turns with a mutex");
    return false;
}

void claim_drop(clv_context *context) {
    if (--context->claims == 0)
        atomic_store_explicit(&context->claimant, NOBODY, memory_order_release);
}

void claim_close(clv_context *context) {
    size_t kept = offsetof(clv_context, claims);
    memset((char *)context + kept, 0, sizeof *context - kept);
    atomic_store(&context->claimant, CLOSED);
    pthread_mutex_lock(&lock);
    if (oldest_closed)
        newest_closed->next_closed = context;
    else
        oldest_closed = context;
    newest_closed = context;
    pthread_mutex_unlock(&lock);
}
