/* Handles.
 *
 * A clv_array pointer is not an address. Its bits name a slot in one table, and the generation
 * that the slot had when the handle was made. Releasing a handle moves its slot to the next
 * generation, so the slot serves again at once and the old handle never matches again. The table
 * never shrinks, so any thread can check any handle. */
#ifndef CLVIEW_API_HANDLE_H
#define CLVIEW_API_HANDLE_H

#include "api/context.h"
#include "graph/record.h"

typedef struct Slot {
    _Atomic uint64_t bits;          /* of the handle that it serves, or will serve next */
    _Atomic(clv_context *) context; /* NULL while it is free */

    /* The rest is only for the thread that has claimed the context. */
    Value value;              /* retained */
    const Layout *packed;     /* for handle_packed_layout; retained, or NULL */
    Object *program;          /* if the handle is a clv_program: its tape; retained */
    size_t depth;             /* of the scope that owns it */
    struct Slot *prev, *next; /* in that scope, or among free slots */
} Slot;

/* The context of a live handle. Otherwise NULL and an error, which for a NULL handle is the one
 * that stands. Only this function may be given a handle that is not checked yet. */
clv_context *handle_context(const clv_array *a);

/* The rest need the context claimed and the handles checked, as call_begin leaves them. */

/* A handle in the innermost scope, or NULL for a failed value. */
clv_array *handle_new(clv_context *context, Value value);

Slot *handle_slot(const clv_array *a);

static inline Value handle_value(const clv_array *a) {
    return handle_slot(a)->value;
}

static inline const Shape *handle_shape(const clv_array *a) {
    return value_shape(handle_value(a));
}

/* The node of a numeric array or component vector. Structs and columns are an error. */
Node *handle_node(const clv_array *a);

/* The layout of a value that has names; for columns, that of the structs which hold them on the
 * host. The handle remembers it, since callers ask once for each field. */
const Layout *handle_packed_layout(const clv_array *a);

/* The values of handles, in pool memory. */
Value *handle_values(size_t count, clv_array *const *arrays);

/* Makes a handle that the user never sees stand for another value. */
void handle_replace(clv_array *a, Value value);

/* Gives a handle to the scope at `depth`, unless it belongs to one further out. */
void handle_move_out(clv_array *a, size_t depth);

void handle_release(clv_array *a);

/* Releases the handles of every scope from `depth` inwards. */
void handles_release_from(clv_context *context, size_t depth);

/* Leaves the free slots of a context that is closing to other contexts. */
void handles_return_slots(clv_context *context);

#endif
