#include "grad/rules.h"

#include "base/error.h"
#include "grad/derivative.h"
#include "grad/linalg.h"
#include "grad/running.h"
#include "grad/segments.h"
#include "grad/terms.h"
#include "graph/elementwise.h"
#include "graph/fourier.h"
#include "graph/lines.h"
#include "graph/norm.h"
#include "graph/order.h"
#include "graph/sequence.h"
#include "graph/spread.h"
#include "graph/statistics.h"
#include "view/movement.h"

#include <string.h>

/* Host scalars take the type of their cotangent, so that a float32 loss needs no double. */
static Cotangent through_cast(const Node *operand, Cotangent cotangent) {
    if (node_is_complex(cotangent.value) && !node_is_complex(operand))
        cotangent.value = node_unary(OP_REAL, cotangent.value);
    if (!operand->weak && !operand->constant)
        cotangent.value = node_cast(cotangent.value, summing_type(operand->dtype));
    return cotangent;
}

static Node *narrowed_for(Node *node, const Node *cotangent) {
    bool too_wide = node->constant && !node->weak && node->dtype == CLV_F64;
    return too_wide ? node_cast(node, summing_type(dtypes[cotangent->dtype].real)) : node;
}

static clv_status through_operation(Node *node, size_t index, Cotangent cotangent, Parts *share) {
    const Derivative *derivative = &ops[node->op].derivatives[index];
    bool spelt_out = node_is_complex(node->inputs[index]) && derivative->complex_value;
    if (!derivative->value)
        return error_set(CLV_ERR_GRADIENT, "%s has no derivative", ops[node->op].name);
    if (rule_is_zero(node, index))
        return CLV_OK;
    DerivativeInputs inputs = {spelt_out ? cotangent.value : node_conjugate(cotangent.value),
                               {NULL},
                               narrowed_for(node, cotangent.value)};
    for (size_t k = 0; k < node->input_count; k++)
        inputs.operands[k] = narrowed_for(node->inputs[k], cotangent.value);
    Node *value = derivative_build(
        node->op, index, spelt_out ? DERIVATIVE_COMPLEX_VALUE : DERIVATIVE_VALUE, &inputs);
    cotangent = cotangent_with(cotangent, spelt_out ? value : node_conjugate(value));
    if (derivative->condition)
        cotangent = cotangent_where(
            cotangent, derivative_build(node->op, index, DERIVATIVE_CONDITION, &inputs));
    return parts_add_whole(share, cotangent);
}

static clv_status through_call(Node *node, size_t index, Cotangent cotangent, Parts *share) {
    const UserFunction *function = node->function;
    UserFunction *derivative = function->derivatives[node->axis][index];
    const char *parameter = function->signature.parameter_names[index];
    if (function->signature.ranks[index])
        return error_set(CLV_ERR_GRADIENT,
                         "%s has no derivative by its array %s; pass the elements that it needs as "
                         "scalar parameters",
                         function->name, parameter);
    if (!derivative)
        return error_set(CLV_ERR_GRADIENT,
                         "%s has no derivative by %s; give clv_define one, as the name of a "
                         "registered function if you need to differentiate it again",
                         function->name, parameter);
    Node *slope = node_call(derivative, 0, node->inputs);
    return parts_add_whole(share,
                           cotangent_with(cotangent, chain_multiply(cotangent.value, slope)));
}

clv_status rule_apply_elementwise(Node *node, size_t index, Cotangent cotangent, Parts *share) {
    return (node->op == OP_USER ? through_call : through_operation)(node, index, cotangent, share);
}

static Cotangent through_norm(Node *norm, Cotangent cotangent) {
    NormSlope slope = norm_slope(norm);
    Cotangent spread =
        cotangent_view(cotangent, move_broadcast(&norm->shape, &norm_elements(norm)->shape));
    return cotangent_where(cotangent_with(spread, chain_multiply(spread.value, slope.value)),
                           slope.condition);
}

static clv_status through_elementwise(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    if (node->op == OP_NORM)
        return parts_add_whole(parts, through_norm(node, cotangent));
    if (node->op == OP_CAST)
        return parts_add_whole(parts, through_cast(node->inputs[0], cotangent));
    Parts share = {0};
    TRY(rule_apply_elementwise(node, index, cotangent, &share));
    if (!share.whole.value)
        return CLV_OK;
    /* An operand of rank 0 receives the sum. */
    if (node->inputs[index]->shape.rank < node->shape.rank)
        return parts_add(parts, move_broadcast(&(Shape){0}, &node->shape), share.whole);
    return parts_add_whole(parts, share.whole);
}

/* Puts the operand of a minimum or a maximum in memory. Its gradient finds the elements that equal
 * the extreme, and two kernels that each computed them might differ in the last bit. Even a
 * reduction or a join needs this, since a short one becomes elementwise work. */
static Node *computed_once(Node *node) {
    Node *source = node->kind == NODE_VIEW ? node->inputs[0] : node;
    if (source->kind == NODE_LOAD || source->kind == NODE_STORE)
        return node;
    return source == node || node_is_fusible(source) ? node_store(node)
                                                     : node_view(node_store(source), node->map);
}

/* The elements that equal the extreme share `spread` evenly. If it is NaN, the NaNs do. */
static Cotangent through_extreme(Node *node, Cotangent spread) {
    Node *values = computed_once(node->inputs[0]);
    if (!values || !spread.value)
        return NO_COTANGENT;
    Node *extreme =
        values == node->inputs[0] ? node : node_reduce(values, node->reduction, node->axes);
    Node *tied = node_binary(OP_LOGICAL_OR, node_binary(OP_EQUAL, values, extreme),
                             node_unary(OP_ISNAN, values));
    Node *ties = node_reduce(node_cast(tied, counting_type(shape_count(&values->shape))),
                             REDUCE_SUM, node->axes);
    Node *share =
        node_binary(OP_DIVIDE, spread.value, node_cast(ties, summing_type(spread.value->dtype)));
    return cotangent_where(cotangent_with(spread, node_broadcast(share, &values->shape)), tied);
}

static Cotangent share_of_terms(Node *node, Cotangent cotangent) {
    Node *operand = node->inputs[0];
    /* Apply the condition now, to the small result. On each term, it would keep the gradient from
     * being a product of matrices. */
    if (is_large_contraction(node))
        cotangent = cotangent_of(cotangent_resolve(cotangent));
    Cotangent spread = cotangent_view(cotangent, move_broadcast(&node->shape, &operand->shape));
    if (node->reduction == REDUCE_SUM)
        return spread;
    if (node->reduction == REDUCE_PRODUCT)
        return cotangent_with(
            spread,
            chain_multiply(spread.value, node_conjugate(product_of_others(operand, node->axes))));
    if (node->reduction != REDUCE_SPREAD)
        return through_extreme(node, spread);
    Node *slope = node_binary(OP_MULTIPLY, node_integer(2), node_deviations(operand, node->axes));
    return cotangent_with(spread, chain_multiply(spread.value, slope));
}

static clv_status through_reduction(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    return parts_add_whole(parts, share_of_terms(node, cotangent));
}

static clv_status through_view(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    return parts_add(parts, node->map, cotangent);
}

static clv_status through_part(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    return parts_add_whole(parts, cotangent_view(cotangent, node->part_maps[index]));
}

static clv_status through_store(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)node, (void)index;
    return parts_add_whole(parts, cotangent);
}

/* The cotangent as a plain array of the node's shape and type, for the rules that can't use a
 * condition or rank 0. */
static Node *in_full(const Node *node, Cotangent cotangent) {
    return node_broadcast(node_cast(cotangent_resolve(cotangent), node->dtype), &node->shape);
}

static clv_status through_running(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    Node *full = in_full(node, cotangent);
    if (node->reduction <= REDUCE_PRODUCT)
        return parts_add_whole(
            parts, cotangent_of(node_conjugate(through_scan(node, node_conjugate(full)))));
    Node *values = computed_once(node->inputs[0]);
    Node *extremes =
        values == node->inputs[0] ? node : node_running(values, node->reduction, node->axis);
    return parts_add_whole(parts, through_running_extreme(values, extremes, full, node->axis));
}

/* The adjoint of either transform is the other, scaled. */
static clv_status through_transform(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    bool inverse = node->kind == NODE_IFFT;
    double length = (double)shape_count_over(&node->shape, node->axes);
    Node *other = node_fourier(in_full(node, cotangent), node->axes, !inverse);
    Node *scale = node_weak_real(inverse ? 1 / length : length);
    return parts_add_whole(parts, cotangent_of(node_binary(OP_MULTIPLY, other, scale)));
}

static clv_status through_matrices(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    return parts_add_whole(parts,
                           cotangent_of(through_linalg(node, index, in_full(node, cotangent))));
}

/* Reorders a cotangent's value or condition. One of rank 0 is the same in any order. */
static Node *placed(Node *member, Node *order, int axis) {
    return member->shape.rank == 0 ? member : node_place(member, order, axis);
}

static clv_status give_placed(const Node *node, Cotangent cotangent, Node *order, Parts *parts) {
    Node *value = cotangent.value;
    value = value->weak ? node_cast(value, summing_type(node->dtype)) : value;
    if (!value || !order)
        return error_status();
    cotangent.value = placed(value, order, node->axis);
    if (cotangent.condition) {
        cotangent.condition = placed(cotangent.condition, order, node->axis);
        if (!cotangent.condition)
            return error_status();
    }
    return parts_add_whole(parts, cotangent);
}

static clv_status through_sort(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    return give_placed(node, cotangent, node_argsort(node->inputs[index], node->axis), parts);
}

static clv_status through_placement(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    return give_placed(node, cotangent, node_inverse_order(node->inputs[1], node->axis), parts);
}

/* What was not picked has no part in the loss. */
static clv_status through_pick(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    Node *counted = cotangent.condition ? cotangent.condition : node_literal(CLV_BOOL, 1);
    Node *terms = node_cast(cotangent_resolve(cotangent), summing_type(node->dtype));
    Node *picked = node_deposit(node_cast(counted, CLV_BOOL), node);
    return picked ? parts_add_whole(parts, (Cotangent){node_deposit(terms, node), picked, true})
                  : error_status();
}

static clv_status through_deposit(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index;
    Node *terms = node_pick(in_full(node, cotangent), node->inputs[1], node->axis, node->distinct);
    return parts_add_whole(parts, cotangent_of(terms));
}

static clv_status refuse_kind(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
    (void)index, (void)cotangent, (void)parts;
    return error_set(CLV_ERR_GRADIENT, "a %s has no derivative", node_kinds[node->kind].name);
}

const Node *rule_recipient(const Node *node, size_t index) {
    bool is_norm = node->kind == NODE_ELEMENTWISE && node->op == OP_NORM;
    return is_norm && index == 0 ? norm_elements(node) : node->inputs[index];
}

bool rule_is_zero(const Node *node, size_t index) {
    if (node->kind != NODE_ELEMENTWISE || node->op == OP_USER)
        return false;
    const Derivative *derivative = &ops[node->op].derivatives[index];
    if (node->op == OP_NORM || !derivative->value)
        return node->op == OP_NORM && index > 0;
    return strcmp(derivative->value, "0") == 0 &&
           !(node_is_complex(node->inputs[index]) && derivative->complex_value);
}

clv_status rule_apply(Node *node, size_t index, Cotangent cotangent, Parts *parts) {
#define REVERSE_OF(kind, name, role, routine, reverse) [kind] = (reverse),
    static clv_status (*const rules[])(Node *, size_t, Cotangent,
                                       Parts *) = {NODE_KINDS(REVERSE_OF)};
    return rules[node->kind](node, index, cotangent, parts);
}
