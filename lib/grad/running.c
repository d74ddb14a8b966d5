#include "grad/running.h"

#include "grad/cotangent.h"
#include "graph/elementwise.h"
#include "graph/lines.h"
#include "graph/statistics.h"
#include "view/movement.h"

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
    Node *grouped = node_permute(factors, order);
    if (!grouped)
        return NULL;
    Node *row = node_reshape(grouped, &rows);
    Node *before = product_before(node_running(row, REDUCE_PRODUCT, 1), 1);
    Node *after = node_backwards(
        product_before(node_running(node_backwards(row, 1), REDUCE_PRODUCT, 1), 1), 1);
    return node_permute(node_reshape(node_binary(OP_MULTIPLY, before, after), &grouped->shape),
                        back);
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
        return node_backwards(node_running(node_backwards(cotangent, axis), REDUCE_SUM, axis),
                              axis);
    return node_binary(OP_MULTIPLY, product_before(scan, axis),
                       weighted_suffix_sums(scan->inputs[0], cotangent, axis));
}

/* A plateau is a stretch over which the running extreme does not change. */
Cotangent through_running_extreme(Node *values, Node *extremes, Node *cotangent, int axis) {
    if (!values || !extremes || !cotangent)
        return NO_COTANGENT;
    Node *before = shifted(extremes, axis, 1);
    Node *continues = node_binary(OP_LOGICAL_OR, node_binary(OP_EQUAL, extremes, before),
                                  node_unary(OP_ISNAN, before));
    Node *tied = node_binary(OP_LOGICAL_OR, node_binary(OP_EQUAL, values, extremes),
                             node_unary(OP_ISNAN, values));
    Node *so_far = node_running(tied, REDUCE_SUM, axis);
    Node *on_earlier_plateaus = node_running(
        node_where(continues, node_integer(0), shifted(so_far, axis, 1)), REDUCE_MAX, axis);
    Node *ties = node_cast(node_binary(OP_SUBTRACT, so_far, on_earlier_plateaus), values->dtype);
    Node *bridges = node_cast(continues, values->dtype);
    Node *shares = node_binary(OP_DIVIDE, cotangent, ties);
    if (!bridges)
        return NO_COTANGENT;
    return cotangent_where(cotangent_of(weighted_suffix_sums(bridges, shares, axis)), tied);
}
