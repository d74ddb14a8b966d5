/* The way in and out of every public function that takes a context or a handle:
 *
 *     CALL(call);
 *     if (!call_begin(&call, CLV_ARRAYS(a, b)))
 *         return NULL;                       // or error_status()
 *     return call_return_node(&call, build(handle_node(a), handle_node(b)));
 *
 * Nothing may be read from a context or a handle before call_begin. From then on this thread has
 * the context, and new objects belong to the pool. Leaving the block by any path drains the pool
 * and lets the context go. */
#ifndef CLVIEW_API_CALL_H
#define CLVIEW_API_CALL_H

#include "api/handle.h"
#include "graph/fieldwise.h"

#include <clview/clview.h>

typedef struct Call {
    clv_context *context; /* NULL until it has begun */
    Executor *executor;
    PoolMark mark;
    const char *function;
} Call;

#define CALL(name) __attribute__((cleanup(call_end))) Call name = {.function = __func__}

/* Each refuses NULL, released handles, arrays of two contexts, and a context that this thread may
 * not use. A call begins once. call_begin needs at least one array. */
bool call_begin(Call *call, size_t count, clv_array *const *arrays);
bool call_begin_in(Call *call, clv_context *context, size_t count, clv_array *const *arrays);
bool call_begin_on(Call *call, const clv_array *a);

/* call_begin for work along one axis of `a`, which comes back counted from the start. */
bool call_begin_along(Call *call, clv_array *a, int *axis);

/* Checks more arrays for a call that has begun. */
bool call_check(const Call *call, size_t count, clv_array *const *arrays);

/* Runs by itself when the block with CALL is left. */
void call_end(const Call *call);

/* Each gives a new handle, or NULL for a failed result. */
clv_array *call_return(Call *call, Value result);
clv_array *call_return_node(Call *call, Node *result);

/* call_return for a view. If its map has too many layers, they are first replaced by one table of
 * offsets, which runs a kernel. */
clv_array *call_return_view(Call *call, Value view);

/* clv_field_at for a valid index. It also gives fields that can't be computed with, such as text,
 * which clv_field_at refuses. */
clv_array *handle_field(clv_array *a, size_t index);

/* A whole public elementwise function: value_apply over handles, giving a new handle. */
clv_array *handles_apply(NodeFunction function, const void *argument, size_t count,
                         clv_array *const *operands);
clv_array *handles_apply_op(Op op, clv_array *const *operands);

#endif
