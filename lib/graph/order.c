#include "graph/order.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"

static Node *along(Node *node, int axis) {
    if (node)
        node->axis = axis;
    return node;
}

Node *node_sort(Node *node, int axis) {
    node = node_strong(node);
    return node ? along(node_new(NODE_SORT, node->dtype, &node->shape, 1, &node), axis) : NULL;
}

Node *node_argsort(Node *node, int axis) {
    node = node_strong(node);
    return node ? along(node_new(NODE_ARGSORT, CLV_I64, &node->shape, 1, &node), axis) : NULL;
}

Node *node_place(Node *node, Node *order, int axis) {
    Node *inputs[] = {node, order};
    return node ? along(node_new(NODE_PLACE, node->dtype, &node->shape, 2, inputs), axis) : NULL;
}

Node *node_inverse_order(Node *order, int axis) {
    if (!order)
        return NULL;
    return node_place(node_cast(node_coordinate(&order->shape, axis), CLV_I64), order, axis);
}

Node *node_search(Node *sorted, Node *values, clv_dtype dtype, bool right) {
    Node *inputs[] = {node_cast(sorted, dtype), node_cast(values, dtype)};
    Node *places = values ? node_new(NODE_SEARCH, CLV_I64, &values->shape, 2, inputs) : NULL;
    if (places)
        places->right = right;
    return places;
}
