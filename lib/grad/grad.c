/* A forward sweep marks how each node depends on the variables. A backward sweep then totals each
 * node's cotangent and hands it on, to those inputs alone that depend on them smoothly. So an
 * operation without a derivative is an error only if a gradient has to pass through it. */
#include "grad/grad.h"

#include "base/error.h"
#include "grad/rules.h"
#include "grad/variable.h"
#include "graph/walk.h"

typedef struct Slot {
    bool smooth;      /* the node changes with a variable, and not only in steps */
    bool is_variable; /* or reads one */
    Parts parts;
} Slot;

typedef struct Pass {
    Order order;
    Slot *slots; /* one for each node of the order */
    size_t count;
    Variable *variables;
    Gradient *gradients;
} Pass;

static bool cuts_graph(const Node *node) {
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

static clv_status mark_variable(Pass *pass, const Node *node, Slot *slot) {
    for (size_t k = 0; k < pass->count; k++) {
        const Node *own = pass->variables[k].node;
        if (!variable_meets(&pass->variables[k], node))
            continue;
        pass->gradients[k].reached = true;
        if (!grad_varies_smoothly(own))
            continue;
        if (dtypes[own->dtype].kind == KIND_COMPLEX || dtypes[node->dtype].kind == KIND_COMPLEX)
            return error_set(CLV_ERR_GRADIENT, "the loss reads the variable as complex numbers, or "
                                               "as part of them, and these have no derivative");
        if (own->dtype != node->dtype)
            return refuse_reinterpreting(own->dtype, node->dtype);
        slot->smooth = slot->is_variable = true;
    }
    return CLV_OK;
}

static clv_status mark_from_input(const Node *node, const Node *input, Slot *slot) {
    if (node->kind == NODE_REINTERPRET ||
        (node->kind == NODE_ELEMENTWISE && node->op == OP_BITCAST))
        return refuse_reinterpreting(input->dtype, node->dtype);
    if (dtype_is_integer(input->dtype) && dtype_is_integer(node->dtype) && !node->weak)
        return error_set(CLV_ERR_GRADIENT, "the variable is a host integer that meets an integer "
                                           "array; make it a float, as in 2.0");
    slot->smooth = slot->smooth || grad_varies_smoothly(node);
    return CLV_OK;
}

static clv_status mark(Pass *pass, const Node *node) {
    Slot *slot = &pass->slots[node->place];
    if (node->kind == NODE_LOAD && node->watch.stale)
        return error_set(CLV_ERR_STALE, "the loss reads elements that were written after it was "
                                        "built; build it again, or keep old values with clv_copy");
    if (node->kind == NODE_LOAD || node->constant)
        TRY(mark_variable(pass, node, slot));
    for (size_t k = 0; k < node->input_count && !cuts_graph(node); k++)
        if (pass->slots[node->inputs[k]->place].smooth)
            TRY(mark_from_input(node, node->inputs[k], slot));
    return CLV_OK;
}

static clv_status give_to_variables(Pass *pass, const Node *node, Cotangent cotangent) {
    for (size_t k = 0; k < pass->count; k++) {
        Variable *variable = &pass->variables[k];
        if (variable->node->dtype == node->dtype && variable_meets(variable, node))
            TRY(variable_receive(variable, node, cotangent));
    }
    return CLV_OK;
}

static clv_status hand_on(Pass *pass, Node *node) {
    Slot *slot = &pass->slots[node->place];
    if (!slot->smooth || parts_are_empty(&slot->parts) || shape_count(&node->shape) == 0)
        return CLV_OK;
    Cotangent total = parts_total(&slot->parts, &node->shape);
    if (!total.value)
        return error_status();
    if (slot->is_variable)
        TRY(give_to_variables(pass, node, total));
    for (size_t k = 0; k < node->input_count && !cuts_graph(node); k++) {
        Slot *input = &pass->slots[node->inputs[k]->place];
        if (input->smooth && shape_count(&node->inputs[k]->shape) > 0)
            TRY(rule_apply(node, k, total, &input->parts));
    }
    return CLV_OK;
}

clv_status grad_backward(Node *output, Node *seed, size_t count, Gradient *gradients) {
    Pass pass = {.count = count, .gradients = gradients};
    TRY(graph_walk(1, &output, cuts_graph, &pass.order));
    pass.slots = pool_array(pass.order.count, sizeof(Slot));
    pass.variables = pass.slots ? pool_array(count, sizeof(Variable)) : NULL;
    if (!pass.variables)
        return error_status();
    for (size_t k = 0; k < count; k++)
        pass.variables[k].node = gradients[k].variable;
    for (size_t k = 0; k < pass.order.count; k++)
        TRY(mark(&pass, pass.order.nodes[k]));
    TRY(parts_add_whole(&pass.slots[output->place].parts, cotangent_of(seed)));
    for (size_t k = pass.order.count; k-- > 0;)
        TRY(hand_on(&pass, pass.order.nodes[k]));
    for (size_t k = 0; k < count; k++) {
        gradients[k].value = variable_gradient(&pass.variables[k], output);
        if (!gradients[k].value)
            return error_status();
    }
    return CLV_OK;
}
