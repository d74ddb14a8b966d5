#include "grad/segments.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/guard.h"
#include "graph/lines.h"
#include "graph/segments.h"
#include "graph/sequence.h"

static Node *in_full(const Node *node, Cotangent cotangent) {
    return node_filled(summing_type(node->dtype), &node->shape, cotangent_resolve(cotangent));
}

/* Which terms have a part in the loss. Without a condition, that is all from the least bound on. */
static Node *terms_in_use(const Node *node, Node *condition, const Segments *segments) {
    if (condition)
        return node_segment_fill(node_filled(CLV_BOOL, &node->shape, condition), segments);
    Node *least = node_reshape(node_reduce(segments->bounds, REDUCE_MIN, 1), &(Shape){0});
    return node_binary(OP_GREATER_EQUAL, node_coordinate(&node->inputs[0]->shape, node->axis),
                       least);
}

/* The total of each term's segment, at that term. */
static Node *totals_at_terms(Node *terms, Reduction reduction, const Segments *segments) {
    return node_segment_fill(node_segments(terms, reduction, segments), segments);
}

static Node *equals(Node *node, int64_t number) {
    return node_binary(OP_EQUAL, node, node_integer(number));
}

/* For each factor, the product of the others in its segment. It never divides by 0, and its own
 * derivative is right too. */
static Node *others_in_segment(Node *factors, const Segments *segments) {
    Node *is_zero = equals(factors, 0);
    Node *zeros = node_where(is_zero, factors, node_integer(0));
    Node *usable = node_where(is_zero, node_integer(1), factors);
    Node *other_zeros = node_binary(
        OP_SUBTRACT, totals_at_terms(node_cast(is_zero, CLV_I64), REDUCE_SUM, segments), is_zero);
    Node *sole_zero = node_binary(OP_SUBTRACT, totals_at_terms(zeros, REDUCE_SUM, segments), zeros);
    Node *rest = node_binary(OP_DIVIDE, totals_at_terms(usable, REDUCE_PRODUCT, segments), usable);
    Node *with_zeros = node_where(equals(other_zeros, 1), node_binary(OP_MULTIPLY, rest, sole_zero),
                                  node_integer(0));
    return node_where(equals(other_zeros, 0), rest, with_zeros);
}

/* The terms that equal their segment's extreme share evenly. If it is NaN, the NaNs do. */
static Cotangent share_among_ties(const Node *node, Cotangent spread, const Segments *segments) {
    Node *terms = node_store(node_cast(node->inputs[0], summing_type(node->dtype)));
    Node *extremes = totals_at_terms(terms, node->reduction, segments);
    Node *tied = node_binary(OP_LOGICAL_OR, node_binary(OP_EQUAL, terms, extremes),
                             node_unary(OP_ISNAN, terms));
    Node *ties = totals_at_terms(node_cast(tied, CLV_I64), REDUCE_SUM, segments);
    Node *share = node_binary(OP_DIVIDE, spread.value, node_cast(ties, summing_type(node->dtype)));
    return cotangent_where(cotangent_with(spread, share), tied);
}

/* A node that is true, and whose computation fails if the bounds don't rise. A term could then be
 * in two segments, and have two totals. */
static Node *require_rising(const Segments *segments) {
    static const Refusal overlapping = {
        CLV_ERR_GRADIENT,
        "the reduceat of multiply, minimum or maximum has a derivative only where "
        "its indices rise"};
    Node *bounds = segments->bounds, *yes = node_literal(CLV_BOOL, 1);
    int64_t steps = segments->count - 1;
    if (steps == 0)
        return yes;
    Node *faults = node_binary(OP_LESS_EQUAL, node_section(bounds, 0, 1, steps),
                               node_section(bounds, 0, 0, steps));
    return node_guarded(yes, faults, &overlapping);
}

clv_status through_segments(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    Segments segments = segments_of(node);
    Node *shares = node_segment_fill(in_full(node, cotangent), &segments);
    if (!cotangent.condition && segments_may_be_empty(&segments))
        return parts_add_whole(parts, cotangent_of(shares));
    Node *used = terms_in_use(node, cotangent.condition, &segments);
    Cotangent spread = {shares, used, true};
    if (!shares || !used || node->reduction == REDUCE_SUM)
        return parts_add_whole(parts, shares && used ? spread : NO_COTANGENT);
    spread = cotangent_where(spread, require_rising(&segments));
    if (node->reduction != REDUCE_PRODUCT)
        return parts_add_whole(parts, share_among_ties(node, spread, &segments));
    Node *others = node_conjugate(others_in_segment(node->inputs[0], &segments));
    return parts_add_whole(parts,
                           cotangent_with(spread, node_binary(OP_MULTIPLY, spread.value, others)));
}

clv_status through_segment_fill(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    Segments segments = segments_of(node);
    return parts_add_whole(
        parts, cotangent_of(node_segments(in_full(node, cotangent), REDUCE_SUM, &segments)));
}
