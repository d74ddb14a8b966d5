#include "graph/walk.h"

#include "base/error.h"

#include <stdatomic.h>

typedef struct Frame {
    Node *node;
    size_t next_input;
} Frame;

/* Process-wide, because a context can move between threads and no number may return. */
static atomic_uint_fast64_t walks;

typedef struct Walker {
    uint64_t walk;
    bool (*is_leaf)(const Node *node);
    Frame *frames;
    size_t depth, frame_capacity, order_capacity;
} Walker;

static clv_status enter(Walker *walker, Node *node) {
    if (node->walk == walker->walk)
        return CLV_OK;
    walker->frames =
        pool_grow(walker->frames, walker->depth, &walker->frame_capacity, sizeof(Frame));
    if (!walker->frames)
        return error_status();
    node->walk = walker->walk;
    bool leaf = walker->is_leaf && walker->is_leaf(node);
    walker->frames[walker->depth++] = (Frame){node, leaf ? node->input_count : 0};
    return CLV_OK;
}

static clv_status leave(Walker *walker, Order *order) {
    order->nodes = pool_grow(order->nodes, order->count, &walker->order_capacity, sizeof(Node *));
    if (!order->nodes)
        return error_status();
    Node *node = walker->frames[--walker->depth].node;
    node->place = order->count;
    order->nodes[order->count++] = node;
    return CLV_OK;
}

clv_status graph_walk(size_t root_count, Node *const *roots, bool (*is_leaf)(const Node *node),
                      Order *order) {
    Frame shallow[32];
    Walker walker = {.walk = atomic_fetch_add_explicit(&walks, 1, memory_order_relaxed) + 1,
                     .is_leaf = is_leaf,
                     .frames = shallow,
                     .frame_capacity = sizeof shallow / sizeof *shallow};
    *order = (Order){0};
    for (size_t k = 0; k < root_count; k++) {
        if (!roots[k])
            return error_status();
        TRY(enter(&walker, roots[k]));
        while (walker.depth > 0) {
            Frame *top = &walker.frames[walker.depth - 1];
            if (top->next_input < top->node->input_count)
                TRY(enter(&walker, top->node->inputs[top->next_input++]));
            else
                TRY(leave(&walker, order));
        }
    }
    return CLV_OK;
}
