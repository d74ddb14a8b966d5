/* Views, sums and joins act on a tangent as they do on a value, and a real elementwise rule is the
 * same in both directions. Any other forward rule is the transpose of the reverse one. That is
 * linear in its cotangent, so a backward pass through it gives the transpose. */
#include "grad/forward.h"

#include "grad/marks.h"
#include "grad/rules.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "graph/temporary.h"
#include "view/overlap.h"

typedef struct ForwardSweep {
    Marks marks;
    const Gradient *given;
    Parts *tangents; /* the whole of each, for each node of the order */
    bool *needed;
} ForwardSweep;

static Cotangent tangent_of(const ForwardSweep *sweep, const Node *node) {
    return sweep->tangents[order_place(&sweep->marks.order, node)].whole;
}

static Node *in_full(const Node *node, Cotangent tangent) {
    Node *value = tangent.value ? cotangent_resolve(tangent) : node_real(0);
    return node_filled(summing_type(node->dtype), &node->shape, value);
}

/* A placeholder for the node's cotangent. It is only differentiated by, and never computed. */
static Node *unknown_like(const Node *node) {
    return node_snapshot(node_temporary(summing_type(node->dtype), &node->shape, NULL));
}

/* `linear` is a linear function of `unknown`. Adds its transpose, applied to `tangent`, to the
 * sum. */
static clv_status add_transposed(const ForwardSweep *sweep, Node *unknown, Node *linear,
                                 Cotangent tangent, Parts *sum) {
    Gradient result = {.variable = unknown};
    TRY(grad_backward(1, &(Seed){linear, tangent}, 1, &result, &sweep->marks.order));
    return result.cotangent.value ? parts_add_whole(sum, result.cotangent) : CLV_OK;
}

static clv_status add_from_variable(const ForwardSweep *sweep, Node *node, const Variable *variable,
                                    Parts *sum) {
    Node *own = variable->node, *unknown;
    Cotangent tangent = cotangent_of(sweep->given[variable - sweep->marks.variables.items].value);
    const Map *positions = NULL;
    if (!node_varies_smoothly(own) || shape_count(&own->shape) == 0)
        return CLV_OK;
    if (own == node)
        return parts_add_whole(sum, tangent);
    if (own->dtype == node->dtype && map_is_affine(own->map) && node_is_one_to_one(own) &&
        map_locate(node->map, own->map, &positions))
        return parts_add_whole(sum, cotangent_view(tangent, positions));
    Variable gatherer = {.node = own};
    TRY(variable_receive(&gatherer, node, cotangent_of(unknown = unknown_like(node))));
    return add_transposed(sweep, unknown, variable_gradient(&gatherer, node), tangent, sum);
}

static bool has_real_elementwise_rule(const Node *node, const Node *input) {
    return node->kind == NODE_ELEMENTWISE && node->op != OP_NORM && !node_is_complex(node) &&
           !node_is_complex(input);
}

static clv_status add_from_input(const ForwardSweep *sweep, Node *node, size_t k, Parts *sum) {
    const Node *input = rule_recipient(node, k);
    Cotangent tangent = tangent_of(sweep, input);
    if (node->kind == NODE_VIEW)
        return parts_add_whole(sum, cotangent_view(tangent, node->map));
    if (node->kind == NODE_REDUCE && node->reduction == REDUCE_SUM)
        return parts_add_whole(sum, cotangent_sum(tangent, &input->shape, node->axes));
    if (node->kind == NODE_ELEMENTWISE && node->op == OP_CAST) {
        bool keeps_type = node->weak && !node_is_complex(node);
        if (!keeps_type)
            tangent.value = node_cast(tangent.value, summing_type(node->dtype));
        return parts_add_whole(sum, tangent);
    }
    if (has_real_elementwise_rule(node, input))
        return rule_apply_elementwise(node, k, tangent, sum);
    Node *unknown = unknown_like(node);
    Parts parts = {0};
    TRY(unknown ? rule_apply(node, k, cotangent_of(unknown), &parts) : error_status());
    if (parts_are_empty(&parts))
        return CLV_OK;
    Cotangent linear = parts_total(&parts, &input->shape);
    return linear.value ? add_transposed(sweep, unknown, in_full(input, linear), tangent, sum)
                        : error_status();
}

static clv_status add_from_parts(const ForwardSweep *sweep, const Node *node, Parts *sum) {
    Node **parts = pool_array(node->input_count, sizeof(Node *));
    if (!parts)
        return error_status();
    for (size_t k = 0; k < node->input_count; k++)
        parts[k] = in_full(node->inputs[k], tangent_of(sweep, node->inputs[k]));
    return parts_add_whole(
        sum, cotangent_of(node_from_parts(node->kind, summing_type(node->dtype), &node->shape,
                                          node->input_count, parts, node->part_maps)));
}

static clv_status find_tangent(const ForwardSweep *sweep, size_t place) {
    Node *node = sweep->marks.order.nodes[place];
    const Mark *mark = &sweep->marks.items[place];
    Parts *sum = &sweep->tangents[place];
    if (!mark->smooth || !sweep->needed[place] || shape_count(&node->shape) == 0)
        return CLV_OK;
    if (node->part_maps)
        return add_from_parts(sweep, node, sum);
    for (size_t k = 0; k < mark->variables.count; k++)
        TRY(add_from_variable(sweep, node, mark->variables.items[k], sum));
    for (size_t k = 0; k < node->input_count; k++)
        if (derivative_passes(&sweep->marks, node, k) &&
            tangent_of(sweep, rule_recipient(node, k)).value)
            TRY(add_from_input(sweep, node, k, sum));
    return CLV_OK;
}

clv_status grad_forward(size_t output_count, Node *const *outputs, size_t count,
                        Gradient *variables, Node **tangents) {
    ForwardSweep sweep = {.given = variables};
    const Order *order = &sweep.marks.order;
    TRY(marks_find(&sweep.marks, output_count, outputs, count, variables, NULL));
    if (!(sweep.tangents = pool_array(order->count + 1, sizeof(Parts))) ||
        !(sweep.needed = pool_array(order->count + 1, sizeof(bool))))
        return error_status();
    for (size_t k = 0; k < output_count; k++)
        sweep.needed[order_place(order, outputs[k])] = true;
    for (size_t k = order->count; k-- > 0;)
        for (size_t n = 0; sweep.needed[k] && n < order->nodes[k]->input_count; n++)
            if (derivative_passes(&sweep.marks, order->nodes[k], n))
                sweep.needed[order_place(order, rule_recipient(order->nodes[k], n))] = true;
    for (size_t k = 0; k < order->count; k++)
        TRY(find_tangent(&sweep, k));
    for (size_t k = 0; k < count; k++)
        variables[k].reached = sweep.marks.variables.items[k].reached;
    for (size_t k = 0; k < output_count; k++) {
        Cotangent tangent = tangent_of(&sweep, outputs[k]);
        tangents[k] = NULL;
        if (tangent.value && !(tangents[k] = in_full(outputs[k], tangent)))
            return error_status();
    }
    return CLV_OK;
}
