/* Cotangents: the derivative of the loss by each element of a node.
 *
 * A cotangent stands for where(condition, value, 0). The condition travels beside the value, and
 * is applied only where cotangents are summed. So an element that has no part in the loss gives
 * exactly 0, whatever NaNs its value was multiplied by on the way. */
#ifndef CLVIEW_GRAD_COTANGENT_H
#define CLVIEW_GRAD_COTANGENT_H

#include "graph/node.h"

/* `value` and `condition` each have rank 0 or the shape of the node. A NULL value stands for a
 * failure, and passes through these functions. The value is not always of the node's own type, and
 * is complex only if the node is. Forward mode keeps tangents in the same form. */
typedef struct Cotangent {
    Node *value;
    Node *condition; /* NULL: true everywhere */
    bool masked;     /* the value is already 0 where the condition is false */
} Cotangent;

#define NO_COTANGENT ((Cotangent){NULL, NULL, false})

static inline Cotangent cotangent_of(Node *value) {
    return (Cotangent){value, NULL, false};
}

/* Another value under the same condition. */
static inline Cotangent cotangent_with(Cotangent cotangent, Node *value) {
    return (Cotangent){value, cotangent.condition, cotangent.masked && value == cotangent.value};
}

/* Adds a condition, of any type. */
Cotangent cotangent_where(Cotangent cotangent, Node *condition);

/* The value with the condition applied. */
Node *cotangent_resolve(Cotangent cotangent);

Cotangent cotangent_add(Cotangent a, Cotangent b);

/* Both members through a movement from the node's shape. */
Cotangent cotangent_view(Cotangent cotangent, const Map *movement);

/* The sum over `axes` of `shape`, the node's; they stay, with length 1. */
Cotangent cotangent_sum(Cotangent cotangent, const Shape *shape, AxisSet axes);

/* Whether the coordinate along `axis` is in [start, stop), which is not the whole axis. */
Node *coordinate_within(const Shape *shape, int axis, int64_t start, int64_t stop);

#endif
