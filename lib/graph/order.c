#include "graph/order.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"

Node *node_argsort(Node *node, int axis) {
    node = node_strong(node);
    Node *order = node ? node_new(NODE_ARGSORT, CLV_I64, &node->shape, 1, &node) : NULL;
    if (order)
        order->axis = axis;
    return order;
}

Node *node_search(Node *sorted, Node *values, clv_dtype dtype, bool right) {
    Node *inputs[] = {node_cast(sorted, dtype), node_cast(values, dtype)};
    Node *places = values ? node_new(NODE_SEARCH, CLV_I64, &values->shape, 2, inputs) : NULL;
    if (places)
        places->right = right;
    return places;
}
