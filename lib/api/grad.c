/* Gradients of handles: each array in a variable, or in a record, gets one. */
#include "grad/grad.h"

#include "api/call.h"
#include "api/capture.h"
#include "api/check.h"
#include "api/strict.h"
#include "graph/elementwise.h"

/* The arrays of variable k are gradients[starts[k]] up to gradients[starts[k + 1]]. */
typedef struct Request {
    LIST_OF(Gradient) gradients;
    size_t *starts;
} Request;

static Node *real_output(const clv_array *handle) {
    Node *output = node_snapshot(handle_node(handle));
    if (!output || dtypes[output->dtype].kind == KIND_FLOAT ||
        (output->weak && output->constant && dtype_is_integer(output->dtype)))
        return output;
    return error_null(CLV_ERR_GRADIENT, "only real floats have a derivative, but the loss is %s",
                      dtypes[output->dtype].name);
}

static Node *unit_seed(const Node *loss) {
    if (!loss)
        return NULL;
    if (loss->shape.rank)
        return error_null(CLV_ERR_SHAPE,
                          "the loss must be 0-d, but has shape %s; sum it, or use vjp",
                          shape_text(&loss->shape).text);
    return loss->weak ? node_real(1) : node_cast(node_real(1), loss->dtype);
}

static Node *given_seed(const Node *output, const Layout *parts, const clv_array *handle) {
    Node *seed = output ? node_cast(node_snapshot(handle_node(handle)), output->dtype) : NULL;
    if (!seed || components_agree(parts, handle_value(handle).layout))
        return NULL;
    if (!seed->shape.rank)
        return seed;
    Shape joint;
    if (shape_broadcast(&output->shape, &seed->shape, &joint) != CLV_OK ||
        !shape_equal(&joint, &output->shape))
        return error_null(CLV_ERR_SHAPE, "a cotangent of shape %s does not fit an output of %s",
                          shape_text(&seed->shape).text, shape_text(&output->shape).text);
    return node_broadcast(seed, &joint);
}

static clv_status list_variables(size_t count, clv_array *const *wrt, Request *request) {
    request->starts = pool_array(count + 1, sizeof(size_t));
    if (!request->starts)
        return error_status();
    for (size_t k = 0; k < count; k++) {
        Leaves leaves;
        TRY(value_leaves(handle_value(wrt[k]), &leaves));
        for (size_t leaf = 0; leaf < leaves.count; leaf++) {
            Node *node = leaves.nodes[leaf];
            if (node->kind != NODE_STORED && !node->constant)
                return error_set(
                    CLV_ERR_GRADIENT,
                    "a variable must be a stored array or a host scalar, and this is "
                    "an expression; store it with clv_copy and build the loss on that");
            TRY(list_append(&request->gradients, (Gradient){.variable = node}));
        }
        request->starts[k + 1] = request->gradients.count;
    }
    return CLV_OK;
}

static Value gradient_of(const Request *request, size_t index, Value variable) {
    size_t first = request->starts[index];
    size_t count = request->starts[index + 1] - first;
    Node **nodes = pool_array(count, sizeof(Node *));
    if (!nodes)
        return NO_VALUE;
    bool reached = false;
    bool varies = false;
    for (size_t k = 0; k < count; k++) {
        nodes[k] = request->gradients.items[first + k].value;
        reached = reached || request->gradients.items[first + k].reached;
        varies = varies || grad_varies_smoothly(request->gradients.items[first + k].variable);
    }
    if (reached && !varies)
        return error_value(CLV_ERR_GRADIENT,
                           "variable %zu holds no floats, so it has no derivative; "
                           "store it as floats, as in array([1.0, 2.0])",
                           index + 1);
    if (!reached)
        return error_value(CLV_ERR_GRADIENT,
                           "the loss never reaches variable %zu; copies, assignments and "
                           "stop_gradient cut the way to it",
                           index + 1);
    return value_from_leaves(variable, nodes);
}

static clv_status differentiate(Node *output, Node *seed, size_t count, clv_array *const *wrt,
                                Value *results) {
    if (!seed || !results)
        return error_status();
    Request request = {0};
    TRY(list_variables(count, wrt, &request));
    for (size_t k = 0; k < request.gradients.count; k++) {
        clv_context *context = handle_context(wrt[0]);
        Node *variable = request.gradients.items[k].variable;
        TRY(strict_check_gradient(context, output, variable));
        TRY(capture_note_gradient(context->capture, output, variable));
    }
    TRY(grad_backward(output, seed, request.gradients.count, request.gradients.items));
    for (size_t k = 0; k < count; k++) {
        results[k] = gradient_of(&request, k, handle_value(wrt[k]));
        if (value_failed(results[k]))
            return error_status();
    }
    return CLV_OK;
}

clv_array *clv_grad(clv_array *loss, clv_array *wrt) {
    clv_array *gradient = NULL;
    clv_grad_many(loss, 1, &wrt, &gradient);
    return gradient;
}

/* All of the handles, or none. */
static clv_status hand_over(const Call *call, size_t count, const Value *values,
                            clv_array **handles) {
    for (size_t k = 0; k < count; k++) {
        handles[k] = handle_new(call->context, values[k]);
        if (handles[k])
            continue;
        while (k-- > 0) {
            clv_release(handles[k]);
            handles[k] = NULL;
        }
        return error_status();
    }
    return CLV_OK;
}

static clv_status grad_many(clv_array *loss, size_t count, clv_array *const *wrt,
                            clv_array **gradients) {
    CALL(call);
    if (!call_begin_on(&call, loss) || !call_check(&call, count, wrt))
        return error_status();
    Node *output = real_output(loss);
    Node *seed = unit_seed(output);
    Value *values = seed ? pool_array(count, sizeof(Value)) : NULL;
    clv_status status = differentiate(output, seed, count, wrt, values);
    return status ? status : hand_over(&call, count, values, gradients);
}

clv_status clv_grad_many(clv_array *loss, size_t count, clv_array *const *wrt,
                         clv_array **gradients) {
    if (count)
        TRY(check_pointer(gradients, "the place for the gradients"));
    clv_status status = grad_many(loss, count, wrt, gradients);
    for (size_t k = 0; status != CLV_OK && k < count; k++)
        gradients[k] = NULL;
    return status;
}

clv_array *clv_vjp(clv_array *output, clv_array *cotangent, clv_array *wrt) {
    CALL(call);
    if (!call_begin(&call, 3, (clv_array *[]){output, cotangent, wrt}))
        return NULL;
    Node *node = real_output(output);
    Value gradient = NO_VALUE;
    differentiate(node, given_seed(node, handle_value(output).layout, cotangent), 1, &wrt,
                  &gradient);
    return call_return(&call, gradient);
}

clv_array *clv_stop_gradient(clv_array *a) {
    return handles_apply_op(OP_STOP_GRADIENT, &a);
}
