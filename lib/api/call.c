/* The way in and out of every public function. */
#include "api/check.h"
#include "api/handle.h"
#include "graph/elementwise.h"

bool call_begin_in(Call *call, clv_context *context, size_t count, clv_array *const *arrays) {
    if (!handle_present(context) || (count > 0 && check_pointer(arrays, "the list of arrays")))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!handle_present(arrays[k]))
            return false;
    for (size_t k = 0; k < count; k++)
        if (arrays[k]->context != context) {
            error_set(CLV_ERR_ARGUMENT, "the arguments belong to different contexts");
            return false;
        }
    *call = (Call){context, &context->executor, pool_mark()};
    return true;
}

bool call_begin(Call *call, size_t count, clv_array *const *arrays) {
    if (count == 0) {
        error_set(CLV_ERR_ARGUMENT, "the list of arrays is empty");
        return false;
    }
    return !check_pointer(arrays, "the list of arrays") && handle_present(arrays[0]) &&
           call_begin_in(call, arrays[0]->context, count, arrays);
}

bool call_begin_along(Call *call, clv_array *a, int *axis) {
    return call_begin(call, 1, &a) && !check_axis(*axis, value_shape(a->value)->rank, axis);
}

clv_array *call_return(Call *call, Value result) {
    clv_array *a = handle_new(call->context, result);
    pool_drain(call->mark);
    return a;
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

clv_status call_finish(Call *call, clv_status status) {
    pool_drain(call->mark);
    return status;
}

clv_array *handles_apply(NodeFunction function, const void *argument, size_t count,
                         clv_array *const *operands) {
    Call call;
    if (!call_begin(&call, count, operands))
        return NULL;
    Value values[MAX_OPERANDS];
    for (size_t k = 0; k < count; k++)
        values[k] = operands[k]->value;
    return call_return(&call, value_apply(function, argument, count, values));
}

static Node *apply_op(Node *const *operands, const void *op) {
    return node_apply(*(const Op *)op, operands);
}

clv_array *handles_apply_op(Op op, clv_array *const *operands) {
    return handles_apply(apply_op, &op, (size_t)ops[op].arity, operands);
}

static Node *apply_function(Node *const *operands, const void *function) {
    return node_call((UserFunction *)function, operands);
}

clv_array *handles_apply_function(UserFunction *function, clv_array *const *operands) {
    return handles_apply(apply_function, function, (size_t)function->arity, operands);
}
