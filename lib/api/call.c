#include "api/call.h"

#include "api/capture.h"
#include "api/check.h"
#include "api/claim.h"
#include "exec/indices.h"
#include "graph/elementwise.h"

#include <string.h>

/* NULL handles are looked for before any other fault, so that the error which caused one is not
 * replaced. */
static bool all_present(size_t count, clv_array *const *arrays) {
    if (count > 0 && check_pointer(arrays, "the list of arrays"))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!arrays[k]) {
            error_status();
            return false;
        }
    return true;
}

static bool all_belong(const clv_context *context, size_t count, clv_array *const *arrays) {
    for (size_t k = 0; k < count; k++) {
        const clv_context *owner = handle_context(arrays[k]);
        if (owner == context)
            continue;
        if (owner)
            error_set(CLV_ERR_ARGUMENT, "the arguments belong to different contexts");
        return false;
    }
    return true;
}

/* Handles are checked after the claim, since until then another thread could release them. */
static bool enter(Call *call, clv_context *context, size_t count, clv_array *const *arrays) {
    if (!context) {
        error_status();
        return false;
    }
    if (!claim_take(context))
        return false;
    *call = (Call){context, &context->executor, pool_mark(), call->function};
    if (context->claims == 1) {
        context->executor.caller =
            strncmp(call->function, "clv_", 4) == 0 ? call->function : "this";
        context->progress =
            (Progress){.callback = context->progress.callback, .data = context->progress.data};
        if (context->capture)
            capture_notice_failures(context->capture);
    }
    return all_belong(context, count, arrays);
}

bool call_begin_in(Call *call, clv_context *context, size_t count, clv_array *const *arrays) {
    return (!context || all_present(count, arrays)) && enter(call, context, count, arrays);
}

bool call_begin(Call *call, size_t count, clv_array *const *arrays) {
    if (count == 0) {
        error_set(CLV_ERR_ARGUMENT, "the list of arrays is empty");
        return false;
    }
    return all_present(count, arrays) && enter(call, handle_context(arrays[0]), count, arrays);
}

bool call_begin_on(Call *call, const clv_array *a) {
    return enter(call, handle_context(a), 1, (clv_array *const *)&a);
}

bool call_begin_along(Call *call, clv_array *a, int *axis) {
    return call_begin_on(call, a) && !check_axis(*axis, handle_shape(a)->rank, axis);
}

bool call_check(const Call *call, size_t count, clv_array *const *arrays) {
    return all_present(count, arrays) && all_belong(call->context, count, arrays);
}

void call_end(const Call *call) {
    if (!call->context)
        return;
    pool_drain(call->mark);
    if (call->context->capture && call->context->claims == 1)
        capture_notice_failures(call->context->capture);
    claim_drop(call->context);
}

clv_array *call_return(Call *call, Value result) {
    return handle_new(call->context, result);
}

clv_array *call_return_node(Call *call, Node *result) {
    return call_return(call, value_plain(result));
}

static Node *limit_depth(Node *node, void *executor) {
    return exec_limit_depth(executor, node);
}

clv_array *call_return_view(Call *call, Value view) {
    return call_return(call, value_replace_nodes(view, limit_depth, call->executor));
}

clv_array *handle_field(clv_array *a, size_t index) {
    CALL(call);
    return call_begin_on(&call, a) ? call_return_view(&call, value_field(handle_value(a), index))
                                   : NULL;
}

static clv_array *handles_choose(NodeFunction function, const void *argument, size_t count,
                                 clv_array *const *operands, size_t moved) {
    CALL(call);
    if (!call_begin(&call, count, operands))
        return NULL;
    Value values[MAX_OPERANDS];
    for (size_t k = 0; k < count; k++)
        values[k] = handle_value(operands[k]);
    return call_return(&call, value_choose(function, argument, count, values, moved));
}

clv_array *handles_apply(NodeFunction function, const void *argument, size_t count,
                         clv_array *const *operands) {
    return handles_choose(function, argument, count, operands, 0);
}

static Node *apply_op(Node *const *operands, const void *op) {
    return node_apply(*(const Op *)op, operands);
}

clv_array *handles_apply_op(Op op, clv_array *const *operands) {
    return handles_choose(apply_op, &op, (size_t)ops[op].arity, operands, op == OP_WHERE ? 2 : 0);
}
