/* Rewriting minimum.at and maximum.at as statements that have derivatives.
 *
 * Each element still gets its extreme. For gradients, an OP_AS_IF makes it the mean of the terms
 * that equal that extreme, which may include the element's old value. */
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "journal/derivation.h"

static Node *held(Steps *steps, Node *value, const Shape *shape) {
    Node *copy = value ? ghost_array(value->dtype, shape) : NULL;
    return steps_append(steps, step_assign(copy, value)) ? NULL : copy;
}

static Node *share_if(Node *tied, Node *term, Node *ties) {
    Node *share = node_binary(OP_DIVIDE, term, node_cast(ties, term->dtype));
    return node_where(tied, share, node_real(0));
}

static clv_status append_extremes(Steps *steps, const Step *step) {
    Node *target = step->pairs->destination;
    const Shape *shape = &target->shape;
    Node *terms = held(steps, step->pairs->source, shape), *old = held(steps, target, shape);
    Assignment merge = {target, node_unary(OP_STOP_GRADIENT, terms)};
    TRY(old ? steps_append(steps, step_with_pairs(step, 1, &merge)) : error_status());
    Node *extremes = held(steps, node_unary(OP_STOP_GRADIENT, target), shape);
    Node *ties = ghost_beside(target, CLV_I32);
    Node *old_ties = node_binary(OP_EQUAL, old, extremes);
    Node *term_ties = node_binary(OP_EQUAL, terms, extremes);
    TRY(steps_append(steps, step_assign(ties, node_cast(old_ties, CLV_I32))));
    TRY(steps_append(steps, step_add(ties, node_cast(term_ties, CLV_I32))));
    Step *first =
        step_assign(target, node_binary(OP_AS_IF, extremes, share_if(old_ties, old, ties)));
    TRY(steps_append(steps, first));
    Node *nothing = node_filled(target->dtype, shape, node_real(0));
    Step *last = step_add(target, node_binary(OP_AS_IF, nothing, share_if(term_ties, terms, ties)));
    if (last)
        last->epoch = step->epoch;
    return steps_append(steps, last);
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
clv_status append_without_extremes(Steps *steps, Step *step) {
    if (!step->body) {
        bool merges = step->writes.adds && step->writes.merge != REDUCE_SUM &&
                      node_varies_smoothly(step->pairs->destination) &&
                      shape_count(&step->pairs->destination->shape) > 0;
        return merges ? append_extremes(steps, step) : steps_append(steps, step);
    }
    Body *body = body_like(step->body, steps_new());
    FOR_EACH_STEP (inner, step->body->steps)
        TRY(body ? append_without_extremes(body->steps, inner) : error_status());
    return steps_append(steps, step_with_body(step, body));
}
