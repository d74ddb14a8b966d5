/* Simplifying the graph of a gradient as soon as it is built, before any statement computes it.
 *
 * Only merging and identities apply. The other rewrites suit kernels, and make nodes that have no
 * gradient rule. */
#include "graph/rewrite.h"
#include "simplify/rewrites.h"

/* Whether a node of the forward graph must not be copied or merged. A copy of a reduction would
 * lose the result that the original has or will get. A host scalar may be a variable, and those are
 * known by their addresses. */
static bool must_stay(const Node *node, const void *forward) {
    if (node->constant ? node->literal || node->memo.inner
                       : node_is_fusible(node) && !node->memo.result)
        return false;
    return order_place(forward, node) < ((const Order *)forward)->count;
}

clv_status simplify_gradients(size_t count, Node **gradients, const Order *forward) {
    Order order;
    TRY(graph_walk(count, gradients, must_stay, forward, &order));
    Merger merger;
    TRY(merger_start(&merger, true));
    Node **replacements = pool_array(order.count, sizeof(Node *));
    if (!replacements)
        return error_status();
    for (size_t k = 0; k < order.count; k++) {
        Node *node = order.nodes[k];
        if (must_stay(node, forward))
            node = merge_opaque(&merger, node);
        else if ((node = node_over_replacements(node, &order, replacements)))
            node = merge_node(&merger, drop_identity(node));
        if (!(replacements[k] = node))
            return error_status();
        if (!node->memo.demand && order_place(forward, node) == forward->count)
            node->memo.inner = true;
    }
    for (size_t k = 0; k < count; k++) {
        gradients[k] = replacements[order_place(&order, gradients[k])];
        gradients[k]->memo.inner = false;
    }
    return CLV_OK;
}
