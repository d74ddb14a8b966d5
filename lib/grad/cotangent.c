#include "grad/cotangent.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"

Cotangent cotangent_where(Cotangent cotangent, Node *condition) {
    condition = node_cast(condition, CLV_BOOL);
    if (condition && condition->constant && condition->value.integer)
        return cotangent;
    if (cotangent.condition)
        condition = node_binary(OP_LOGICAL_AND, cotangent.condition, condition);
    return condition ? (Cotangent){cotangent.value, condition, false} : NO_COTANGENT;
}

Node *cotangent_resolve(Cotangent cotangent) {
    if (!cotangent.value || !cotangent.condition || cotangent.masked)
        return cotangent.value;
    return node_where(cotangent.condition, cotangent.value, node_real(0));
}

static Cotangent masked_by(Node *value, Node *condition) {
    return condition ? (Cotangent){value, condition, true} : NO_COTANGENT;
}

Cotangent cotangent_add(Cotangent a, Cotangent b) {
    if (a.condition == b.condition)
        return (Cotangent){node_binary(OP_ADD, a.value, b.value), a.condition,
                           a.masked && b.masked};
    Node *sum = node_binary(OP_ADD, cotangent_resolve(a), cotangent_resolve(b));
    if (!a.condition || !b.condition)
        return cotangent_of(sum);
    return masked_by(sum, node_binary(OP_LOGICAL_OR, a.condition, b.condition));
}

/* What is the same everywhere stays of rank 0, which kernels read once. */
static Node *view_member(Node *node, const Map *movement) {
    if (!node || !movement)
        return NULL;
    if (shape_count(&node->shape) == 1)
        return node_reshape(node, &(Shape){0});
    return node_view(node, movement);
}

Cotangent cotangent_view(Cotangent cotangent, const Map *movement) {
    Cotangent moved = {view_member(cotangent.value, movement),
                       view_member(cotangent.condition, movement), cotangent.masked};
    return cotangent.condition && !moved.condition ? NO_COTANGENT : moved;
}

static Node *sum_over(Node *value, const Shape *shape, AxisSet axes) {
    if (value)
        value = node_cast(value, summing_type(value->dtype));
    if (!value || value->shape.rank)
        return node_reduce(value, REDUCE_SUM, axes);
    return node_binary(OP_MULTIPLY, value, node_weak_integer(shape_count_over(shape, axes)));
}

Cotangent cotangent_sum(Cotangent cotangent, const Shape *shape, AxisSet axes) {
    Node *condition = cotangent.condition;
    if (!condition || !condition->shape.rank)
        return (Cotangent){sum_over(cotangent.value, shape, axes), condition, cotangent.masked};
    return masked_by(sum_over(cotangent_resolve(cotangent), shape, axes),
                     node_reduce(condition, REDUCE_MAX, axes));
}

Node *coordinate_within(const Shape *shape, int axis, int64_t start, int64_t stop) {
    Node *at = node_coordinate(shape, axis);
    if (start == 0)
        return node_binary(OP_LESS, at, node_weak_integer(stop));
    Node *started = node_binary(OP_GREATER_EQUAL, at, node_weak_integer(start));
    if (stop == shape->dims[axis])
        return started;
    return node_binary(OP_LOGICAL_AND, started, node_binary(OP_LESS, at, node_weak_integer(stop)));
}
