#include "graph/lines.h"

#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/sequence.h"
#include "view/movement.h"

Node *node_as_line(Node *node) {
    if (!node)
        return NULL;
    return node_snapshot(node_reshape(node_strong(node), &(Shape){1, {shape_count(&node->shape)}}));
}

Node *node_as_lines(Node *node, AxisSet axes) {
    if (!node)
        return NULL;
    /* The chosen axes are moved next to the last of them, so if they are neighbours nothing
     * moves. */
    int order[MAX_AXES];
    int placed = 0;
    Shape lines = {3, {1, 1, 1}};
    for (int part = 0; part < 3; part++)
        for (int axis = 0; axis < node->shape.rank; axis++)
            if (part == (axes_have(axes, axis) ? 1 : axes >> axis ? 0 : 2)) {
                lines.dims[part] *= node->shape.dims[axis];
                order[placed++] = axis;
            }
    return node_reshape(node_permute(node, order), &lines);
}

Node *node_section(Node *node, int axis, int64_t start, int64_t count) {
    return node ? node_view(node, move_slice(&node->shape, axis, start, count, 1)) : NULL;
}

Node *node_backwards(Node *node, int axis) {
    if (!node || node->shape.dims[axis] == 0)
        return node;
    int64_t length = node->shape.dims[axis];
    return node_view(node, move_slice(&node->shape, axis, length - 1, length, -1));
}

Node *node_followed_by(Node *a, Node *b, int axis) {
    return value_concatenate(2, (Value[]){value_plain(a), value_plain(b)}, axis).node;
}

static Node *moved(NodeKind kind, const Shape *shape, Node *const *inputs, int axis,
                   bool distinct) {
    Node *node = inputs[0] ? node_new(kind, inputs[0]->dtype, shape, 2, inputs) : NULL;
    if (node) {
        node->axis = axis;
        node->distinct = distinct;
    }
    return node;
}

Node *node_pick(Node *node, Node *positions, int axis, bool distinct) {
    if (!node || !positions)
        return NULL;
    Shape shape = node->shape;
    shape.dims[axis] = positions->shape.dims[axis];
    if (shape_check(&shape))
        return NULL;
    Node *inputs[] = {node_strong(node), node_broadcast(node_cast(positions, CLV_I64), &shape)};
    return moved(NODE_PICK, &shape, inputs, axis, distinct);
}

Node *node_deposit(Node *terms, const Node *pick) {
    Node *inputs[] = {node_broadcast(terms, &pick->shape), pick->inputs[1]};
    return moved(NODE_DEPOSIT, &pick->inputs[0]->shape, inputs, pick->axis, pick->distinct);
}
