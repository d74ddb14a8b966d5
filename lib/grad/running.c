#include "grad/running.h"

#include "grad/cotangent.h"
#include "graph/elementwise.h"
#include "graph/statistics.h"
#include "view/movement.h"

static Node *flipped(Node *node, int axis) {
    if (!node)
        return NULL;
    int64_t length = node->shape.dims[axis];
    return node_view(node, move_slice(&node->shape, axis, length - 1, length, -1));
}

/* Element i - distance at i, or the nearest one. */
static Node *shifted(Node *node, int axis, int64_t distance) {
    if (!node)
        return NULL;
    return node_view(node, move_clamp(&node->shape, axis, distance, node->shape.dims[axis]));
}

/* The product of the elements before each one, from the running product that includes it. */
static Node *product_before(Node *products, int axis) {
    if (!products)
        return NULL;
    Node *after_first = coordinate_within(&products->shape, axis, 1, products->shape.dims[axis]);
    return node_where(after_first, shifted(products, axis, 1), node_real(1));
}

static Node *permuted(Node *node, const int *order) {
    return node ? node_view(node, move_permute(&node->shape, order)) : NULL;
}

Node *product_of_others(Node *factors, AxisSet axes) {
    int order[MAX_AXES];
    int back[MAX_AXES];
    Shape rows = {2, {1, 1}};
    int placed = 0;
    for (int reduced = 0; reduced < 2; reduced++)
        for (int axis = 0; axis < factors->shape.rank; axis++)
            if (axes_have(axes, axis) == reduced) {
                rows.dims[reduced] *= factors->shape.dims[axis];
                back[axis] = placed;
                order[placed++] = axis;
            }
    Node *grouped = permuted(factors, order);
    if (!grouped)
        return NULL;
    Node *row = node_reshape(grouped, &rows);
    Node *before = product_before(node_running(row, REDUCE_PRODUCT, 1), 1);
    Node *after = flipped(product_before(node_running(flipped(row, 1), REDUCE_PRODUCT, 1), 1), 1);
    return permuted(node_reshape(node_binary(OP_MULTIPLY, before, after), &grouped->shape), back);
}

/* Solves s[i] = g[i] + x[i + 1] * s[i + 1]. Each round doubles the number of terms in s, and
 * `bridge` is the product of the factors that lie between those of this round and the next. */
static Node *weighted_suffix_sums(Node *factors, Node *sums, int axis) {
    const Shape *shape = &factors->shape;
    int64_t length = shape->dims[axis];
    Node *bridge = shifted(factors, axis, -1);
    for (int64_t distance = 1; distance < length; distance *= 2) {
        Node *inside = coordinate_within(shape, axis, 0, length - distance);
        Node *further = node_binary(OP_MULTIPLY, bridge, shifted(sums, axis, -distance));
        sums = node_where(inside, node_binary(OP_ADD, sums, further), sums);
        bridge = node_binary(OP_MULTIPLY, bridge, shifted(bridge, axis, -distance));
    }
    return sums;
}

Node *through_scan(Node *scan, Node *cotangent) {
    int axis = scan->axis;
    if (scan->reduction == REDUCE_SUM)
        return flipped(node_running(flipped(cotangent, axis), REDUCE_SUM, axis), axis);
    return node_binary(OP_MULTIPLY, product_before(scan, axis),
                       weighted_suffix_sums(scan->inputs[0], cotangent, axis));
}
