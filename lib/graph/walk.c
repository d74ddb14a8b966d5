#include "graph/walk.h"

#include "base/integer.h"
#include "base/list.h"

enum { FEW_NODES = 24 };

typedef struct WalkFrame {
    Node *node;
    size_t next_input;
} WalkFrame;

typedef struct Walker {
    IsLeaf is_leaf;
    const void *context;
    Order *order;
    LIST_OF(WalkFrame) frames;
    Nodes nodes;
} Walker;

size_t order_place(const Order *order, const Node *node) {
    if (order->places) {
        int64_t place = numbering_find(order->places, &node, sizeof node);
        return place < 0 ? order->count : (size_t)place;
    }
    size_t place = 0;
    while (place < order->count && order->nodes[place] != node)
        place++;
    return place;
}

/* A graph has no cycles, so a node that was entered is not met again before it is listed. */
static clv_status enter(Walker *walker, Node *node) {
    if (order_place(walker->order, node) < walker->order->count)
        return CLV_OK;
    bool leaf = walker->is_leaf && walker->is_leaf(node, walker->context);
    return list_append(&walker->frames, (WalkFrame){node, leaf ? node->input_count : 0});
}

static clv_status leave(Walker *walker) {
    Order *order = walker->order;
    TRY(list_append(&walker->nodes, walker->frames.items[--walker->frames.count].node));
    order->nodes = walker->nodes.items;
    order->count = walker->nodes.count;
    if (order->count <= FEW_NODES)
        return CLV_OK;
    if (!order->places && !(order->places = numbering_new()))
        return error_status();
    for (size_t place = numbering_count(order->places); place < order->count; place++)
        TRY(numbering_add(order->places, &order->nodes[place], sizeof(Node *), &(size_t){0}));
    return CLV_OK;
}

clv_status graph_walk(size_t root_count, Node *const *roots, IsLeaf is_leaf, const void *context,
                      Order *order) {
    WalkFrame shallow[32];
    Walker walker = {is_leaf, context, order, {shallow, .capacity = COUNT_OF(shallow)}, {0}};
    *order = (Order){0};
    for (size_t k = 0; k < root_count; k++) {
        if (!roots[k])
            return error_status();
        TRY(enter(&walker, roots[k]));
        while (walker.frames.count > 0) {
            WalkFrame *top = list_last(&walker.frames);
            if (top->next_input < top->node->input_count)
                TRY(enter(&walker, top->node->inputs[top->next_input++]));
            else
                TRY(leave(&walker));
        }
    }
    return CLV_OK;
}
