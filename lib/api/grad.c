/* The public derivatives. A variable may be a record, and then each array in it gets a
 * derivative. */
#include "api/grad.h"

#include "api/call.h"
#include "api/check.h"
#include "api/derive.h"
#include "api/outputs.h"
#include "api/store.h"
#include "grad/variable.h"
#include "graph/elementwise.h"
#include "graph/fieldwise.h"
#include "graph/sequence.h"

/* The arrays of variable k are gradients[starts[k]] up to gradients[starts[k + 1]]. */
typedef struct Request {
    size_t count;
    LIST_OF(Gradient) gradients;
    size_t *starts;
} Request;

Node *differentiable_output(const clv_array *handle, bool may_be_complex) {
    Node *output = node_snapshot(handle_node(handle));
    TypeKind kind = output ? dtypes[output->dtype].kind : KIND_FLOAT;
    if (kind == KIND_FLOAT || (kind == KIND_COMPLEX && may_be_complex) ||
        (output->weak && output->constant && dtype_is_integer(output->dtype)))
        return output;
    return error_null(CLV_ERR_GRADIENT,
                      "only %s have a %s, but the %s is %s; compute it from floats: write 1.0 for "
                      "1, or convert its inputs with clv_astype(...)",
                      may_be_complex ? "floats" : "real floats",
                      may_be_complex ? "derivative" : "gradient",
                      may_be_complex ? "output" : "loss", dtypes[output->dtype].name);
}

static Node *unit_seed(const Node *loss) {
    if (!loss)
        return NULL;
    if (loss->shape.rank)
        return error_null(CLV_ERR_SHAPE,
                          "the loss must be 0-d, but has shape %s; sum it, or use clv_vjp(...)",
                          shape_text(&loss->shape).text);
    return loss->weak ? node_real(1) : node_cast(node_real(1), loss->dtype);
}

/* Converts a cotangent or a tangent to `dtype`, and broadcasts it to the shape of `like` unless it
 * is 0-d. `what` says which of the two it is. */
static Node *fitted(Value given, Value like, clv_dtype dtype, const char *what) {
    if (value_failed(given) || value_failed(like))
        return NULL;
    if (value_is_record(given))
        return error_null(CLV_ERR_TYPE, "the %s has fields, where an array is needed", what);
    Node *node = node_cast(node_snapshot(given.node), dtype);
    if (!node || components_agree(like.layout, given.layout))
        return NULL;
    const Shape *shape = &like.node->shape;
    Shape joint;
    if (shape_broadcast(shape, &node->shape, &joint) != CLV_OK || !shape_equal(&joint, shape))
        return error_null(CLV_ERR_SHAPE, "a %s of shape %s does not fit %s of %s", what,
                          shape_text(&node->shape).text, *what == 'c' ? "an output" : "a variable",
                          shape_text(shape).text);
    return node->shape.rank ? node_broadcast(node, shape) : node;
}

clv_status check_variable(const Node *node, size_t index) {
    if (node->kind == NODE_STORED || node->constant)
        return CLV_OK;
    return error_set(CLV_ERR_GRADIENT,
                     VARIABLE_BY_NUMBER
                     "%zu is an expression, and must be a stored array or a host scalar; name the "
                     "result of clv_store(...) on it, and build the loss from that",
                     index + 1);
}

static clv_status list_variables(size_t count, clv_array *const *wrt, Request *request) {
    *request = (Request){.count = count, .starts = pool_array(count + 1, sizeof(size_t))};
    if (!request->starts)
        return error_status();
    for (size_t k = 0; k < count; k++) {
        Leaves leaves;
        TRY(value_leaves(handle_value(wrt[k]), &leaves));
        for (size_t leaf = 0; leaf < leaves.count; leaf++) {
            TRY(check_variable(leaves.nodes[leaf], k));
            TRY(list_append(&request->gradients, (Gradient){.variable = leaves.nodes[leaf]}));
        }
        request->starts[k + 1] = request->gradients.count;
    }
    return CLV_OK;
}

clv_status check_reached(const Gradient *gradients, size_t count, size_t index) {
    bool reached = false, varies = false;
    for (size_t k = 0; k < count; k++) {
        reached = reached || gradients[k].reached;
        varies = varies || node_varies_smoothly(gradients[k].variable);
    }
    if (count > 0 && !varies)
        return error_set(CLV_ERR_GRADIENT,
                         VARIABLE_BY_NUMBER "%zu holds no floats, so it has no derivative; "
                                            "store it as floats: write 1.0 for 1, or use "
                                            "clv_store(...) on the result of clv_astype(...)",
                         index + 1);
    if (!reached)
        return error_set(
            CLV_ERR_GRADIENT,
            "the loss never reaches " VARIABLE_BY_NUMBER
            "%zu; compute the loss from that very array or number, after the last write to it. "
            "A gradient stops at clv_stop_gradient(...), at clv_copy(...), for which write "
            "clv_store(...), and at a write into one of the caller's arrays, unless that is made "
            "in a capture",
            index + 1);
    return CLV_OK;
}

static clv_status answer(clv_context *context, Request *request, Question *question) {
    question->count = request->gradients.count;
    question->gradients = request->gradients.items;
    TRY(derive_answers(context, question));
    for (size_t k = 0; k < request->count; k++)
        TRY(check_reached(question->gradients + request->starts[k],
                          request->starts[k + 1] - request->starts[k], k));
    return CLV_OK;
}

static clv_status backwards(const Call *call, Node *output, Node *seed, size_t count,
                            clv_array *const *wrt, Request *request) {
    TRY(seed ? list_variables(count, wrt, request) : error_status());
    return answer(call->context, request, &(Question){.output = output, .seed = seed});
}

static Value gradient_of(const Request *request, size_t index, const clv_array *variable) {
    size_t first = request->starts[index], count = request->starts[index + 1] - first;
    Node **nodes = pool_array(count + 1, sizeof(Node *));
    for (size_t k = 0; nodes && k < count; k++)
        nodes[k] = request->gradients.items[first + k].value;
    return nodes ? value_from_leaves(handle_value(variable), nodes) : NO_VALUE;
}

/* Computes the loss and its gradients together, so that they share the forward pass. */
static clv_status compute_together(Executor *executor, Node **loss, Request *request) {
    LIST_OF(Node **) places = {0};
    LIST_OF(Node *) nodes = {0};
    TRY(list_append(&places, loss));
    for (size_t k = 0; k < request->gradients.count; k++) {
        Node **value = &request->gradients.items[k].value;
        if (!(*value)->storage && !(*value)->no_step)
            TRY(list_append(&places, value));
    }
    for (size_t k = 0; k < places.count; k++)
        TRY(list_append(&nodes, *places.items[k]));
    TRY(store_nodes(executor, nodes.count, nodes.items));
    for (size_t k = 0; k < places.count; k++)
        if (!(*places.items[k] = computed_result(executor, nodes.items[k])))
            return error_status();
    return CLV_OK;
}

static clv_status grad_many(const char *function, clv_array *loss, size_t count,
                            clv_array *const *wrt, clv_array **value, clv_array **gradients) {
    CALL(call);
    call.function = function;
    if (!call_begin_on(&call, loss) || !call_check(&call, count, wrt))
        return error_status();
    Node *output = differentiable_output(loss, false);
    Request request;
    TRY(backwards(&call, output, unit_seed(output), count, wrt, &request));
    if (value)
        TRY(compute_together(call.executor, &output, &request));
    Value *results = pool_array(count + 1, sizeof *results);
    clv_array **handles = results ? pool_array(count + 1, sizeof *handles) : NULL;
    if (!handles)
        return error_status();
    for (size_t k = 0; k < count; k++)
        results[k] = gradient_of(&request, k, wrt[k]);
    results[count] = value_plain(output);
    TRY(call_return_all(&call, count + (value != NULL), results, handles));
    for (size_t k = 0; k < count; k++)
        gradients[k] = handles[k];
    if (value)
        *value = handles[count];
    return CLV_OK;
}

/* A failure leaves NULLs. */
static clv_status grad_or_clear(const char *function, clv_array *loss, size_t count,
                                clv_array *const *wrt, clv_array **value, clv_array **gradients) {
    if (count)
        TRY(check_pointer(gradients, "the place for the gradients"));
    clv_status status = grad_many(function, loss, count, wrt, value, gradients);
    for (size_t k = 0; status != CLV_OK && k < count; k++)
        gradients[k] = NULL;
    return status;
}

clv_array *clv_grad(clv_array *loss, clv_array *wrt) {
    clv_array *gradient = NULL;
    grad_or_clear(__func__, loss, 1, &wrt, NULL, &gradient);
    return gradient;
}

clv_status clv_grad_many(clv_array *loss, size_t count, clv_array *const *wrt,
                         clv_array **gradients) {
    return grad_or_clear(__func__, loss, count, wrt, NULL, gradients);
}

clv_status clv_value_and_grad(clv_array *loss, size_t count, clv_array *const *wrt,
                              clv_array **value, clv_array **gradients) {
    TRY(check_pointer(value, "the place for the value"));
    *value = NULL;
    return grad_or_clear(__func__, loss, count, wrt, value, gradients);
}

clv_array *clv_vjp(clv_array *output, clv_array *cotangent, clv_array *wrt) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(output, cotangent, wrt)))
        return NULL;
    Node *node = differentiable_output(output, true);
    Node *seed =
        node ? fitted(handle_value(cotangent), handle_value(output), node->dtype, "cotangent")
             : NULL;
    Request request;
    return backwards(&call, node, seed, 1, &wrt, &request)
               ? NULL
               : call_return(&call, gradient_of(&request, 0, wrt));
}

/* Gives the arrays of a variable their tangents, in the order of its leaves. */
/* NOLINTNEXTLINE(misc-no-recursion): records nest to a limited depth. */
static clv_status give_tangents(Value variable, Value tangent, const Node *output,
                                Gradient **next) {
    if (value_failed(variable) || value_failed(tangent))
        return error_status();
    for (size_t k = 0; value_is_record(variable) && k < variable.layout->count; k++)
        TRY(give_tangents(value_field(variable, k), value_counterpart(tangent, variable.layout, k),
                          output, next));
    if (value_is_record(variable))
        return CLV_OK;
    Gradient *own = (*next)++;
    if (!node_varies_smoothly(own->variable))
        return CLV_OK;
    clv_dtype dtype =
        own->variable->weak ? host_gradient_type(own->variable, output) : own->variable->dtype;
    own->value = fitted(tangent, variable, summing_type(dtype), "tangent");
    return own->value ? CLV_OK : error_status();
}

static Node *forwards(const Call *call, Node *output, size_t count, clv_array *const *wrt,
                      clv_array *const *tangents) {
    Request request;
    Question question = {.output = output};
    if (!output || list_variables(count, wrt, &request))
        return NULL;
    Gradient *next = request.gradients.items;
    Node *strong = dtype_is_integer(output->dtype) ? node_cast(output, CLV_F64) : output;
    for (size_t k = 0; k < count; k++)
        if (!strong ||
            give_tangents(handle_value(wrt[k]), handle_value(tangents[k]), strong, &next))
            return NULL;
    if (!(question.output = strong) || answer(call->context, &request, &question))
        return NULL;
    return node_filled(strong->dtype, &output->shape,
                       question.tangent ? question.tangent : node_real(0));
}

clv_array *clv_jvp_many(clv_array *output, size_t count, clv_array *const *wrt,
                        clv_array *const *tangents) {
    CALL(call);
    if (!call_begin_on(&call, output) || !call_check(&call, count, wrt) ||
        !call_check(&call, count, tangents))
        return NULL;
    Node *tangent = forwards(&call, differentiable_output(output, true), count, wrt, tangents);
    return call_return(&call, value_labelled(tangent, handle_value(output).layout));
}

clv_array *clv_jvp(clv_array *output, clv_array *wrt, clv_array *tangent) {
    return clv_jvp_many(output, 1, &wrt, &tangent);
}

/* Takes the gradient of the derivative along `vector`. In that order it also works for a variable
 * with fields. */
clv_array *clv_hvp(clv_array *loss, clv_array *wrt, clv_array *vector) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(loss, wrt, vector)))
        return NULL;
    Node *output = differentiable_output(loss, false), *seed = unit_seed(output);
    clv_array *fixed = seed ? clv_stop_gradient(vector) : NULL;
    Node *slope = fixed ? forwards(&call, output, 1, &wrt, &fixed) : NULL;
    clv_release(fixed);
    Request request;
    Question question = {.output = slope, .seed = unit_seed(slope)};
    if (!question.seed || list_variables(1, &wrt, &request))
        return NULL;
    question.count = request.gradients.count;
    question.gradients = request.gradients.items;
    /* A loss that is linear in the variable has a slope that never reaches it, and gives zeros. */
    return derive_answers(call.context, &question)
               ? NULL
               : call_return(&call, gradient_of(&request, 0, wrt));
}

clv_array *clv_stop_gradient(clv_array *a) {
    return handles_apply_op(OP_STOP_GRADIENT, &a);
}
