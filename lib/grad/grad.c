/* A forward sweep marks how each node depends on the variables. A backward sweep then totals each
 * node's cotangent and hands it on, to those inputs alone that depend on them smoothly. So an
 * operation without a derivative is an error only if a gradient has to pass through it. */
#include "grad/grad.h"

#include "base/error.h"
#include "grad/rules.h"
#include "grad/slopes.h"
#include "simplify/simplify.h"

/* What passes through one node. */
typedef struct Flow {
    bool smooth;            /* the node changes with a variable, and not only in steps */
    VariableList variables; /* those that it is, or reads */
    Parts parts;
} Flow;

typedef struct Sweep {
    Order order;
    Flow *flows; /* one for each node of the order */
    Variables variables;
    Slopes slopes;
} Sweep;

static Flow *flow_of(const Sweep *sweep, const Node *node) {
    return &sweep->flows[order_place(&sweep->order, node)];
}

static bool cuts_graph(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_ELEMENTWISE && node->op == OP_STOP_GRADIENT;
}

bool grad_varies_smoothly(const Node *node) {
    return dtypes[node->dtype].kind >= KIND_FLOAT || (node->weak && dtype_is_integer(node->dtype));
}

static clv_status refuse_reinterpreting(clv_dtype from, clv_dtype to) {
    return error_set(CLV_ERR_GRADIENT,
                     "the loss reinterprets the bits of %s as %s, which has no derivative",
                     dtypes[from].name, dtypes[to].name);
}

static clv_status mark_variables(const Sweep *sweep, const Node *node, Flow *flow) {
    TRY(variables_find(&sweep->variables, node, &flow->variables));
    for (size_t k = 0; k < flow->variables.count; k++) {
        const Node *own = flow->variables.items[k]->node;
        flow->variables.items[k]->reached = true;
        if (!grad_varies_smoothly(own))
            continue;
        if (dtypes[own->dtype].kind == KIND_COMPLEX || dtypes[node->dtype].kind == KIND_COMPLEX)
            return error_set(CLV_ERR_GRADIENT, "the loss reads the variable as complex numbers, or "
                                               "as part of them, and these have no derivative");
        if (own->dtype != node->dtype)
            return refuse_reinterpreting(own->dtype, node->dtype);
        flow->smooth = true;
    }
    return CLV_OK;
}

static clv_status mark_from_input(const Node *node, const Node *input, Flow *flow) {
    if (node->kind == NODE_REINTERPRET ||
        (node->kind == NODE_ELEMENTWISE && node->op == OP_BITCAST))
        return refuse_reinterpreting(input->dtype, node->dtype);
    if (dtype_is_integer(input->dtype) && dtype_is_integer(node->dtype) && !node->weak)
        return error_set(CLV_ERR_GRADIENT, "the variable is a host integer that meets an integer "
                                           "array; make it a float, as in 2.0");
    flow->smooth = flow->smooth || grad_varies_smoothly(node);
    return CLV_OK;
}

static clv_status mark(Sweep *sweep, const Node *node) {
    Flow *flow = flow_of(sweep, node);
    if (node->kind == NODE_LOAD || node->constant)
        TRY(mark_variables(sweep, node, flow));
    for (size_t k = 0; k < node->input_count && !cuts_graph(node, NULL); k++)
        if (flow_of(sweep, node->inputs[k])->smooth)
            TRY(mark_from_input(node, node->inputs[k], flow));
    if (flow->smooth)
        slopes_mark(&sweep->slopes, node, &flow->variables);
    return CLV_OK;
}

static clv_status give_to_variables(const VariableList *variables, const Node *node,
                                    Cotangent cotangent) {
    for (size_t k = 0; k < variables->count; k++)
        if (variables->items[k]->node->dtype == node->dtype)
            TRY(variable_receive(variables->items[k], node, cotangent));
    return CLV_OK;
}

static clv_status hand_on(Sweep *sweep, Node *node) {
    Flow *flow = flow_of(sweep, node);
    if (!flow->smooth || parts_are_empty(&flow->parts) || shape_count(&node->shape) == 0)
        return CLV_OK;
    Cotangent total = parts_total(&flow->parts, &node->shape);
    if (!total.value)
        return error_status();
    if (slopes_take(&sweep->slopes, node, total))
        return CLV_OK;
    TRY(give_to_variables(&flow->variables, node, total));
    for (size_t k = 0; k < node->input_count && !cuts_graph(node, NULL); k++) {
        Flow *input = flow_of(sweep, rule_recipient(node, k));
        if (input->smooth && shape_count(&node->inputs[k]->shape) > 0)
            TRY(rule_apply(node, k, total, &input->parts));
    }
    return CLV_OK;
}

/* Without simplifying, each order of derivative would be several times the size of the last. */
static clv_status collect_gradients(Sweep *sweep, const Node *output, size_t count,
                                    Gradient *gradients) {
    Node **values = pool_array(count, sizeof(Node *));
    for (size_t k = 0; values && k < count; k++)
        if (!(values[k] = variable_gradient(&sweep->variables.items[k], output)))
            return error_status();
    TRY(values ? simplify_gradients(count, values, &sweep->order) : error_status());
    for (size_t k = 0; k < count; k++) {
        gradients[k].reached = sweep->variables.items[k].reached;
        gradients[k].value = values[k];
    }
    return CLV_OK;
}

clv_status grad_backward(Node *output, Node *seed, size_t count, Gradient *gradients) {
    Sweep sweep = {0};
    TRY(node_require_fresh(output));
    TRY(graph_walk(1, &output, cuts_graph, NULL, &sweep.order));
    sweep.flows = pool_array(sweep.order.count, sizeof(Flow));
    TRY(sweep.flows ? variables_start(&sweep.variables, count, gradients) : error_status());
    TRY(slopes_start(&sweep.slopes, &sweep.order));
    for (size_t k = 0; k < sweep.order.count; k++)
        TRY(mark(&sweep, sweep.order.nodes[k]));
    TRY(parts_add_whole(&flow_of(&sweep, output)->parts, cotangent_of(seed)));
    for (size_t k = sweep.order.count; k-- > 0;)
        TRY(hand_on(&sweep, sweep.order.nodes[k]));
    TRY(slopes_finish(&sweep.slopes));
    return collect_gradients(&sweep, output, count, gradients);
}
