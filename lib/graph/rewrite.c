#include "graph/rewrite.h"

Node *node_moved(const Node *node, Storage *storage, const Map *map) {
    Node *stored = node_stored(storage, map, node->dtype);
    return node->kind == NODE_LOAD ? node_snapshot(stored) : stored;
}

static bool ends_walk(const Node *node, const void *context) {
    const Rewrite *rewrite = context;
    return node->constant || (rewrite->is_leaf && rewrite->is_leaf(node, rewrite->data));
}

/* The single-precision twin of a weak node is a graph of its own, and must be rewritten too. Twins
 * are walked first, so each comes before its node in the order. */
static clv_status walk_with_twins(size_t count, Node *const *roots, const Rewrite *rewrite,
                                  Order *order) {
    Nodes starts = {0};
    TRY(graph_walk(count, roots, ends_walk, rewrite, order));
    for (size_t k = 0; k < order->count; k++)
        if (order->nodes[k]->single)
            TRY(list_append(&starts, order->nodes[k]->single));
    if (starts.count == 0)
        return CLV_OK;
    for (size_t k = 0; k < count; k++)
        TRY(list_append(&starts, roots[k]));
    return graph_walk(starts.count, starts.items, ends_walk, rewrite, order);
}

Node *node_over_replacements(Node *node, const Order *order, Node *const *replacements) {
    Node *few[MAX_OPERANDS];
    Node **inputs =
        node->input_count <= MAX_OPERANDS ? few : pool_array(node->input_count, sizeof(Node *));
    bool changed = false;
    for (size_t k = 0; inputs && k < node->input_count; k++) {
        inputs[k] = replacements[order_place(order, node->inputs[k])];
        changed = changed || inputs[k] != node->inputs[k];
    }
    if (!inputs)
        return NULL;
    return changed ? node_with_inputs(node, inputs) : node;
}

static Node *over_new_inputs(Node *node, const Order *order, Node *const *replacements) {
    Node *copy = node_over_replacements(node, order, replacements);
    if (copy && copy != node && node->single) {
        object_release(copy->single);
        copy->single = object_retain(replacements[order_place(order, node->single)]);
    }
    return copy;
}

clv_status graph_rewrite(size_t count, Node **roots, const Rewrite *rewrite) {
    Order order;
    TRY(walk_with_twins(count, roots, rewrite, &order));
    Node **replacements = pool_array(order.count + 1, sizeof(Node *));
    if (!replacements)
        return error_status();
    for (size_t k = 0; k < order.count; k++) {
        Node *node = order.nodes[k];
        if (!ends_walk(node, rewrite))
            node = over_new_inputs(node, &order, replacements);
        if (node && !node->constant)
            node = rewrite->replace(node, rewrite->data);
        if (!(replacements[k] = node))
            return error_status();
    }
    for (size_t k = 0; k < count; k++)
        roots[k] = replacements[order_place(&order, roots[k])];
    return CLV_OK;
}
