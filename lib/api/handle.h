/* Handles, and the way in and out of every public function:
 *
 *     Call call;
 *     if (!call_begin(&call, CLV_ARRAYS(a, b)))
 *         return NULL;                       // or error_status()
 *     return call_return_node(&call, build(handle_node(a), handle_node(b)));
 *
 * Between the two, new objects belong to the pool, so no path needs to free anything. */
#ifndef CLVIEW_API_HANDLE_H
#define CLVIEW_API_HANDLE_H

#include "api/context.h"
#include "graph/fieldwise.h"

#include <clview/clview.h>

struct clv_array {
    clv_context *context;
    Value value;  /* retained */
    size_t depth; /* of the scope that owns it */
    clv_array *prev, *next;
};

typedef struct Call {
    clv_context *context;
    Executor *executor;
    PoolMark mark;
} Call;

/* A handle in the innermost scope, or NULL for a failed value. */
clv_array *handle_new(clv_context *context, Value value);

/* Whether a handle or context is there. NULL leaves a standing error as it is, or else sets one. */
bool handle_present(const void *handle);

/* Each refuses NULL, and arrays of two contexts. After a false there is nothing to finish.
 * call_begin needs at least one array. */
bool call_begin(Call *call, size_t count, clv_array *const *arrays);
bool call_begin_in(Call *call, clv_context *context, size_t count, clv_array *const *arrays);

/* call_begin for work along one axis of `a`, which comes back counted from the start. */
bool call_begin_along(Call *call, clv_array *a, int *axis);

/* Each drains the pool. The first two give a new handle, or NULL for a failed result. */
clv_array *call_return(Call *call, Value result);
clv_array *call_return_node(Call *call, Node *result);
clv_status call_finish(Call *call, clv_status status);

/* call_return for a view, which folds a stack of views that has grown too deep. */
clv_array *call_return_view(Call *call, Value view);

/* The node of a numeric array or component vector. Structs and columns are an error. */
Node *handle_node(const clv_array *a);

/* The values of handles, in pool memory. */
Value *handle_values(size_t count, clv_array *const *arrays);

/* Gives a handle to the scope at `depth`. */
void handle_move(clv_array *a, size_t depth);

/* A whole public elementwise function: value_apply over handles, giving a new handle. */
clv_array *handles_apply(NodeFunction function, const void *argument, size_t count,
                         clv_array *const *operands);
clv_array *handles_apply_op(Op op, clv_array *const *operands);
clv_array *handles_apply_function(UserFunction *function, clv_array *const *operands);

/* clv_explain for the clv_update whose operation gave `result`. */
clv_status explain_update(clv_array *dst, clv_array *result, FILE *stream);

/* Frees the handles of every scope from `depth` inwards. */
void handles_release_from(clv_context *context, size_t depth);

#endif
