/* Views of nodes. A view of a stored node is a stored node with a longer map. A view of an
 * expression is a node of its own: pushing it down to the leaves here would copy the expression
 * once for each view of it. */
#include "graph/node.h"

#include "graph/elementwise.h"
#include "view/movement.h"

/* Views of views merge into one node up to this weight. */
enum { MAX_VIEW_WEIGHT = 4 };

static Node *view_of_expression(Node *node, const Map *movement) {
    Node *operand = node;
    const Map *map = movement;
    if (node->kind == NODE_VIEW) {
        const Map *merged = map_compose(movement, node->map);
        if (!merged)
            return NULL;
        if (merged->weight <= MAX_VIEW_WEIGHT) {
            operand = node->inputs[0];
            map = merged;
        }
    }
    Node *view = node_new(NODE_VIEW, node->dtype, &map->shape, 1, &operand);
    if (!view)
        return NULL;
    view->map = object_retain(map);
    view->weak = node->weak;
    view->low = node->low;
    view->high = node->high;
    if (node->single) {
        view->single = object_retain(node_view(node->single, movement));
        if (!view->single)
            return NULL;
    }
    return view;
}

/* Copies of a host scalar are a weak array, which needs a twin in single precision. */
static Node *view_of_constant(Node *node, const Map *movement) {
    Node *view = view_of_expression(node, movement);
    if (!view || !view->weak || !dtype_needs_fp64(view->dtype))
        return view;
    Node *single = node_cast(node, node->dtype == CLV_F64 ? CLV_F32 : CLV_C64);
    view->single = object_retain(node_view(single, movement));
    return view->single ? view : NULL;
}

Node *node_view(Node *node, const Map *movement) {
    if (!node || !movement)
        return NULL;
    if (map_moves_nothing(movement, &node->shape))
        return node;
    if (node->kind == NODE_STORED)
        return node_stored(node->storage, map_compose(movement, node->map), node->dtype);
    return node->constant ? view_of_constant(node, movement) : view_of_expression(node, movement);
}

Node *node_view_leading(Node *node, const Map *movement, int rank) {
    if (!node || rank == node->shape.rank)
        return node_view(node, movement);
    Shape trailing = {.rank = node->shape.rank - rank};
    for (int axis = 0; axis < trailing.rank; axis++)
        trailing.dims[axis] = node->shape.dims[rank + axis];
    return node_view(node, map_append_axes(movement, &trailing, shape_count(&trailing), 1));
}

Node *node_reshape(Node *node, const Shape *shape) {
    if (!node || shape_equal(&node->shape, shape))
        return node;
    return node_view(node, move_reshape(shape));
}

Node *node_broadcast(Node *node, const Shape *shape) {
    if (!node || shape_equal(&node->shape, shape))
        return node;
    return node_view(node, move_broadcast(&node->shape, shape));
}

Node *node_permute(Node *node, const int *order) {
    return node ? node_view(node, move_permute(&node->shape, order)) : NULL;
}

Node *node_beneath_reshape(Node *node) {
    while (node->kind == NODE_VIEW && map_is_dense(node->map, 1) &&
           shape_count(&node->shape) == shape_count(&node->inputs[0]->shape))
        node = node->inputs[0];
    return node;
}
