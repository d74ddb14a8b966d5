#include "graph/skipping.h"

#include "graph/elementwise.h"
#include "graph/guard.h"
#include "graph/sequence.h"

#include <math.h>

static bool may_be_nan(const Node *node) {
    return dtypes[node->dtype].kind >= KIND_FLOAT;
}

Node *node_nan_as(Node *node, double filler) {
    if (!node || !may_be_nan(node))
        return node;
    /* Complex numbers are ordered by both parts, so their extremes are infinite in both. */
    bool both = node_is_complex(node) && isinf(filler);
    Node *number = both ? node_constant(node->dtype, (Scalar){.real = filler, .imag = filler})
                        : node_real(filler);
    return node_where(node_unary(OP_ISNAN, node), number, node);
}

Node *reduce_count_numbers(Reducing of) {
    return reduce_over(reduce_count_nonzero,
                       node_unary(OP_LOGICAL_NOT, node_unary(OP_ISNAN, of.node)), of.axes);
}

Node *reduce_nansum(Reducing of) {
    return reduce_over(reduce_sum, node_nan_as(of.node, 0), of.axes);
}

Node *reduce_nanprod(Reducing of) {
    return reduce_over(reduce_prod, node_nan_as(of.node, 1), of.axes);
}

/* These three give results in the type that sums are taken in. */

static Node *working_count(Reducing of) {
    return node_cast(reduce_count_numbers(of), dtypes[summing_type(of.node->dtype)].real);
}

static Node *working_mean(Reducing of) {
    Node *terms = node_cast(node_nan_as(of.node, 0), summing_type(of.node->dtype));
    return node_binary(OP_DIVIDE, reduce_over(reduce_sum, terms, of.axes), working_count(of));
}

static Node *working_variance(Reducing of) {
    Node *gaps = node_where(node_unary(OP_ISNAN, of.node), node_real(0),
                            node_binary(OP_SUBTRACT, of.node, working_mean(of)));
    Node *squares = node_is_complex(of.node)
                        ? node_binary(OP_ADD, node_unary(OP_SQUARE, node_unary(OP_REAL, gaps)),
                                      node_unary(OP_SQUARE, node_unary(OP_IMAG, gaps)))
                        : node_unary(OP_SQUARE, gaps);
    Node *freedom = node_binary(OP_SUBTRACT, working_count(of), node_weak_real(of.parameter));
    return node_where(node_binary(OP_GREATER, freedom, node_real(0)),
                      node_binary(OP_DIVIDE, reduce_over(reduce_sum, squares, of.axes), freedom),
                      node_real(NAN));
}

Node *reduce_nanmean(Reducing of) {
    return may_be_nan(of.node) ? node_cast(working_mean(of), of.node->dtype) : reduce_mean(of);
}

Node *reduce_nanvar(Reducing of) {
    return may_be_nan(of.node) ? node_cast(working_variance(of), dtypes[of.node->dtype].real)
                               : reduce_var(of);
}

Node *reduce_nanstd(Reducing of) {
    return may_be_nan(of.node)
               ? node_cast(node_root_of_variance(working_variance(of)), dtypes[of.node->dtype].real)
               : reduce_std(of);
}

static Node *all_nan(Reducing of) {
    return reduce_over(reduce_all, node_unary(OP_ISNAN, of.node), of.axes);
}

static Node *extreme(Node *(*reduction)(Reducing), Reducing of, double loser) {
    Node *found = reduce_over(reduction, node_nan_as(of.node, loser), of.axes);
    return found && may_be_nan(of.node) ? node_where(all_nan(of), node_real(NAN), found) : found;
}

Node *reduce_nanmin(Reducing of) {
    return extreme(reduce_min, of, INFINITY);
}

Node *reduce_nanmax(Reducing of) {
    return extreme(reduce_max, of, -INFINITY);
}

static Node *place_of_extreme(Node *(*reduction)(Reducing), Reducing of, double loser) {
    static const Refusal nothing_to_find = {
        CLV_ERR_ARGUMENT, "nanargmin and nanargmax have no answer where all elements are NaN"};
    Node *found = reduce_over(reduction, node_nan_as(of.node, loser), of.axes);
    return found && may_be_nan(of.node) ? node_guarded(found, all_nan(of), &nothing_to_find)
                                        : found;
}

Node *reduce_nanargmin(Reducing of) {
    return place_of_extreme(reduce_argmin, of, INFINITY);
}

Node *reduce_nanargmax(Reducing of) {
    return place_of_extreme(reduce_argmax, of, -INFINITY);
}
