/* A context: one device, its executor, and the scopes that own handles. */
#ifndef CLVIEW_API_CONTEXT_H
#define CLVIEW_API_CONTEXT_H

#include "base/list.h"
#include "device/log.h"
#include "exec/exec.h"

#include <clview/context.h>
#include <stdatomic.h>

typedef struct Scope {
    uint64_t serial; /* grows with depth; never used twice in a context */
    struct Slot *handles;
} Scope;

struct clv_context {
    /* These two outlast closing, which zeroes the rest. */
    _Atomic uintptr_t claimant; /* see api/claim.h */
    uint64_t last_serial;

    size_t claims; /* the calls that the claimant is inside */
    clv_context *next_closed;

    Device *device;
    Executor executor;

    Log log;
    clv_strictness strictness; /* never the default; a text may raise it while it runs */
    bool defers_tiny_arrays; /* in a text's loop: what would be a tiny new array stays an expression
                              */
    TextPlace place;         /* what the running formula is at, for warnings */
    Progress progress;       /* of the call that is running */
    int64_t gradient_bytes;

    LIST_OF(Scope) scopes; /* the first is the context itself, and the last the innermost */

    struct Slot *free_slots;
    int64_t handle_count;

    /* State of other modules. Each is retained, or NULL, and released by clv_close. */
    struct Capture *capture; /* while one is open */
    Object *functions;       /* the user's functions */
    Object *formulas;        /* parsed formulas */
};

/* For what NumPy does in float64 whatever the operands are, where float32 work must not need it. */
static inline clv_dtype context_widest_float(const clv_context *context) {
    return context->executor.capabilities->fp64 ? CLV_F64 : CLV_F32;
}

#endif
