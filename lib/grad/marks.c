#include "grad/marks.h"

#include "grad/rules.h"

static const Mark *mark_of(const Marks *marks, const Node *node) {
    return &marks->items[order_place(&marks->order, node)];
}

static bool cuts_graph(const Node *node, const void *fixed) {
    return node_stops_gradient(node, NULL) ||
           (fixed && order_place(fixed, node) < ((const Order *)fixed)->count);
}

clv_status refuse_reinterpreting(clv_dtype from, clv_dtype to) {
    return error_set(CLV_ERR_GRADIENT,
                     "the loss reinterprets the bits of %s as %s, which has no derivative",
                     dtypes[from].name, dtypes[to].name);
}

static clv_status mark_variables(const Variables *variables, const Node *node, Mark *mark) {
    TRY(variables_find(variables, node, &mark->variables));
    for (size_t k = 0; k < mark->variables.count; k++) {
        const Node *own = mark->variables.items[k]->node;
        mark->variables.items[k]->reached = true;
        if (!node_varies_smoothly(own))
            continue;
        if (dtypes[own->dtype].real != dtypes[node->dtype].real)
            return refuse_reinterpreting(own->dtype, node->dtype);
        mark->smooth = true;
    }
    return CLV_OK;
}

static clv_status mark_from_input(const Node *node, const Node *input, Mark *mark) {
    if (node->kind == NODE_REINTERPRET ||
        (node->kind == NODE_ELEMENTWISE && node->op == OP_BITCAST))
        return refuse_reinterpreting(input->dtype, node->dtype);
    if (dtype_is_integer(input->dtype) && dtype_is_integer(node->dtype) && !node->weak)
        return error_set(CLV_ERR_GRADIENT, "the variable is a host integer that meets an integer "
                                           "array; make it a float, as in 2.0");
    mark->smooth = mark->smooth || node_varies_smoothly(node);
    return CLV_OK;
}

clv_status marks_find(Marks *marks, size_t output_count, Node *const *outputs, size_t count,
                      const Gradient *gradients, const Order *fixed) {
    *marks = (Marks){.fixed = fixed};
    for (size_t k = 0; k < output_count; k++)
        TRY(outputs[k] ? node_require_fresh(outputs[k]) : error_status());
    TRY(graph_walk(output_count, outputs, cuts_graph, fixed, &marks->order));
    marks->items = pool_array(marks->order.count + 1, sizeof(Mark));
    TRY(marks->items ? variables_start(&marks->variables, count, gradients) : error_status());
    for (size_t place = 0; place < marks->order.count; place++) {
        const Node *node = marks->order.nodes[place];
        if (node->kind == NODE_LOAD || node->constant)
            TRY(mark_variables(&marks->variables, node, &marks->items[place]));
        size_t inputs = cuts_graph(node, fixed) ? 0 : node->input_count;
        for (size_t k = 0; k < inputs; k++)
            if (mark_of(marks, node->inputs[k])->smooth)
                TRY(mark_from_input(node, node->inputs[k], &marks->items[place]));
    }
    return CLV_OK;
}

bool derivative_passes(const Marks *marks, const Node *node, size_t k) {
    return !cuts_graph(node, marks->fixed) && !rule_is_zero(node, k) &&
           mark_of(marks, rule_recipient(node, k))->smooth &&
           shape_count(&node->inputs[k]->shape) > 0;
}
