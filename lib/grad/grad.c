/* Reverse mode: from the outputs down, each node's cotangent is totalled and handed on. */
#include "grad/grad.h"

#include "grad/marks.h"
#include "grad/rules.h"
#include "grad/slopes.h"
#include "simplify/simplify.h"

typedef struct ReverseSweep {
    Marks marks;
    Parts *parts; /* one for each node of the order */
    Slopes slopes;
} ReverseSweep;

static Parts *parts_of(const ReverseSweep *sweep, const Node *node) {
    return &sweep->parts[order_place(&sweep->marks.order, node)];
}

static clv_status hand_on(ReverseSweep *sweep, size_t place) {
    Node *node = sweep->marks.order.nodes[place];
    const Mark *mark = &sweep->marks.items[place];
    if (!mark->smooth || parts_are_empty(&sweep->parts[place]) || shape_count(&node->shape) == 0)
        return CLV_OK;
    Cotangent total = parts_total(&sweep->parts[place], &node->shape);
    if (!total.value)
        return error_status();
    if (slopes_take(&sweep->slopes, node, total))
        return CLV_OK;
    for (size_t k = 0; k < mark->variables.count; k++)
        TRY(variable_receive(mark->variables.items[k], node, total));
    for (size_t k = 0; k < node->input_count; k++)
        if (derivative_passes(&sweep->marks, node, k))
            TRY(rule_apply(node, k, total, parts_of(sweep, rule_recipient(node, k))));
    return CLV_OK;
}

/* Without simplifying, each order of derivative would be several times the size of the last. */
static clv_status collect_gradients(ReverseSweep *sweep, const Node *output, size_t count,
                                    Gradient *gradients) {
    Nodes values = {0};
    for (size_t k = 0; k < count; k++) {
        Variable *variable = &sweep->marks.variables.items[k];
        gradients[k].reached = variable->reached;
        gradients[k].cotangent = variable->inside.whole;
        if (variable->node->kind == NODE_LOAD)
            continue;
        Node *value = variable_gradient(variable, output);
        TRY(value ? list_append(&values, value) : error_status());
    }
    if (values.count > 0)
        TRY(simplify_gradients(values.count, values.items, &sweep->marks.order));
    for (size_t k = count; k-- > 0;)
        if (gradients[k].variable->kind != NODE_LOAD)
            gradients[k].value = values.items[--values.count];
    return CLV_OK;
}

clv_status grad_backward(size_t seed_count, const Seed *seeds, size_t count, Gradient *gradients,
                         const Order *fixed) {
    ReverseSweep sweep;
    const Order *order = &sweep.marks.order;
    Node **outputs = pool_array(seed_count, sizeof(Node *));
    if (!outputs)
        return error_status();
    for (size_t k = 0; k < seed_count; k++)
        outputs[k] = seeds[k].output;
    TRY(marks_find(&sweep.marks, seed_count, outputs, count, gradients, fixed));
    sweep.parts = pool_array(order->count, sizeof(Parts));
    TRY(sweep.parts ? slopes_start(&sweep.slopes, order) : error_status());
    for (size_t k = 0; k < order->count; k++)
        if (sweep.marks.items[k].smooth)
            slopes_mark(&sweep.slopes, order->nodes[k], &sweep.marks.items[k].variables);
    for (size_t k = 0; k < seed_count; k++)
        TRY(parts_add_whole(parts_of(&sweep, outputs[k]), seeds[k].cotangent));
    for (size_t k = order->count; k-- > 0;)
        TRY(hand_on(&sweep, k));
    TRY(slopes_finish(&sweep.slopes));
    return collect_gradients(&sweep, outputs[0], count, gradients);
}
