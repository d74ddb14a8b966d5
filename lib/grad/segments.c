#include "grad/segments.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/segments.h"
#include "graph/sequence.h"

static Node *in_full(const Node *node, Cotangent cotangent) {
    return node_filled(node->dtype, &node->shape, cotangent_resolve(cotangent));
}

/* Where a term has a part in the loss. Together, the segments reach from their least bound on. */
static Node *terms_in_use(const Node *node, Node *condition, const Segments *segments) {
    if (condition)
        return node_segment_fill(node_filled(CLV_BOOL, &node->shape, condition), segments);
    Node *least = node_reshape(node_reduce(segments->bounds, REDUCE_MIN, 1), &(Shape){0});
    return node_binary(OP_GREATER_EQUAL, node_coordinate(&node->inputs[0]->shape, node->axis),
                       least);
}

clv_status through_segments(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    if (node->reduction != REDUCE_SUM)
        return error_set(CLV_ERR_GRADIENT, "%s.reduceat has no derivative",
                         ops[reduction_op(node->reduction)].name);
    Segments segments = segments_of(node);
    Node *shares = node_segment_fill(in_full(node, cotangent), &segments);
    if (!cotangent.condition && segments_may_be_empty(&segments))
        return parts_add_whole(parts, cotangent_of(shares));
    Node *used = terms_in_use(node, cotangent.condition, &segments);
    return parts_add_whole(parts, shares && used ? (Cotangent){shares, used, true} : NO_COTANGENT);
}

clv_status through_segment_fill(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    Segments segments = segments_of(node);
    return parts_add_whole(
        parts, cotangent_of(node_segments(in_full(node, cotangent), REDUCE_SUM, &segments)));
}
