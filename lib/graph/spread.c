#include "graph/spread.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

/* Two passes cost less than one of REDUCE_SPREAD while the terms stay in registers or the cache. */
enum { LONGEST_IN_REGISTERS = 12, LONGEST_CACHED_ROW = 4096 };

/* Measured from the first value, since a large mean can't be summed, or even held, to the precision
 * of the distances. */
Node *node_deviations(Node *values, AxisSet axes) {
    if (!values || shape_count(&values->shape) == 0)
        return values;
    Node *first = node_view(values, move_first_along(&values->shape, axes));
    Node *shifted = node_binary(OP_SUBTRACT, values, node_unary(OP_STOP_GRADIENT, first));
    Node *count = node_weak_real((double)shape_count_over(&values->shape, axes));
    return node_binary(OP_SUBTRACT, shifted,
                       node_binary(OP_DIVIDE, node_reduce(shifted, REDUCE_SUM, axes), count));
}

static bool takes_two_passes(const Shape *shape, AxisSet axes) {
    int64_t length = shape_count_over(shape, axes);
    if (length <= LONGEST_IN_REGISTERS)
        return true;
    bool are_rows = shape_count_over(shape, ~0U << __builtin_ctz(axes)) == length;
    return are_rows && length <= LONGEST_CACHED_ROW;
}

static Node *real_spread(Node *values, AxisSet axes) {
    if (values && takes_two_passes(&values->shape, axes))
        return node_reduce(node_unary(OP_SQUARE, node_deviations(values, axes)), REDUCE_SUM, axes);
    return node_reduce(values, REDUCE_SPREAD, axes);
}

Node *node_spread(Node *values, AxisSet axes) {
    if (!values || !node_is_complex(values))
        return real_spread(values, axes);
    return node_binary(OP_ADD, real_spread(node_unary(OP_REAL, values), axes),
                       real_spread(node_unary(OP_IMAG, values), axes));
}
