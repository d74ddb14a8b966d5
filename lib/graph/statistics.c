#include "graph/statistics.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/norm.h"
#include "graph/sequence.h"
#include "graph/spread.h"

#include <math.h>

static bool is_inexact(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_FLOAT || dtypes[dtype].kind == KIND_COMPLEX;
}

clv_dtype total_type(clv_dtype dtype) {
    if (is_inexact(dtype))
        return dtype;
    return dtypes[dtype].kind == KIND_UNSIGNED ? CLV_U64 : CLV_I64;
}

clv_dtype mean_type(clv_dtype dtype) {
    return is_inexact(dtype) ? dtype : CLV_F64;
}

Node *reduce_over(Node *(*reduction)(Reducing), Node *node, AxisSet axes) {
    node = node_snapshot(node_strong(node));
    return node ? reduction((Reducing){node, axes, 0}) : NULL;
}

/* `node` in the type that results of `dtype` are worked out in. */
static Node *working(Node *node, clv_dtype dtype) {
    return node_cast(node, summing_type(dtype));
}

/* How many elements go into each result. */
static int64_t reduced_count(Reducing of) {
    return shape_count_over(&of.node->shape, of.axes);
}

static Node *filled_result(Reducing of, clv_dtype dtype, Node *value) {
    Shape shape = shape_with_unit_axes(&of.node->shape, of.axes);
    return node_filled(dtype, &shape, value);
}

static Node *reduce_if_any_axes(Node *node, Reduction reduction, AxisSet axes) {
    return axes ? node_reduce(node, reduction, axes) : node;
}

static Node *total(Reducing of, Reduction reduction) {
    clv_dtype dtype = total_type(of.node->dtype);
    return node_cast(reduce_if_any_axes(working(of.node, dtype), reduction, of.axes), dtype);
}

Node *reduce_sum(Reducing of) {
    return total(of, REDUCE_SUM);
}

Node *reduce_prod(Reducing of) {
    return total(of, REDUCE_PRODUCT);
}

static Node *extreme(Reducing of, Reduction reduction, const char *name) {
    if (!of.node)
        return NULL;
    if (reduced_count(of) == 0)
        return error_null(CLV_ERR_SHAPE, "%s has no value over an empty axis, as in shape %s", name,
                          shape_text(&of.node->shape).text);
    if (!of.axes && reduction >= REDUCE_ARGMIN)
        return filled_result(of, CLV_I64, node_integer(0));
    return reduce_if_any_axes(of.node, reduction, of.axes);
}

Node *reduce_min(Reducing of) {
    return extreme(of, REDUCE_MIN, "min");
}

Node *reduce_max(Reducing of) {
    return extreme(of, REDUCE_MAX, "max");
}

Node *reduce_argmin(Reducing of) {
    return extreme(of, REDUCE_ARGMIN, "argmin");
}

Node *reduce_argmax(Reducing of) {
    return extreme(of, REDUCE_ARGMAX, "argmax");
}

/* A total over the count of its terms less `correction`. */
static Node *average(Reducing of, Node *total, double correction) {
    double divisor = (double)reduced_count(of) - correction;
    return node_binary(OP_DIVIDE, total, node_weak_real(divisor < 0 ? 0 : divisor));
}

Node *reduce_mean(Reducing of) {
    clv_dtype dtype = mean_type(of.node->dtype);
    return node_cast(
        average(of, reduce_if_any_axes(working(of.node, dtype), REDUCE_SUM, of.axes), 0), dtype);
}

static Node *working_variance(Reducing of) {
    Node *values = working(of.node, mean_type(of.node->dtype));
    return average(of, node_spread(values, of.axes), of.parameter);
}

static Node *as_real_result(Reducing of, Node *result) {
    return node_cast(result, dtypes[mean_type(of.node->dtype)].real);
}

Node *reduce_var(Reducing of) {
    return as_real_result(of, working_variance(of));
}

Node *node_root_of_variance(Node *variance) {
    return node_where(variance, node_unary(OP_SQRT, variance), node_real(0));
}

Node *reduce_std(Reducing of) {
    return as_real_result(of, node_root_of_variance(working_variance(of)));
}

static Node *truth(Reducing of, Reduction reduction) {
    if (reduced_count(of) == 0)
        return filled_result(of, CLV_BOOL, node_integer(reduction == REDUCE_MIN));
    return reduce_if_any_axes(node_cast(of.node, CLV_BOOL), reduction, of.axes);
}

Node *reduce_any(Reducing of) {
    return truth(of, REDUCE_MAX);
}

Node *reduce_all(Reducing of) {
    return truth(of, REDUCE_MIN);
}

Node *reduce_count_nonzero(Reducing of) {
    return reduce_if_any_axes(node_cast(node_cast(of.node, CLV_BOOL), CLV_I64), REDUCE_SUM,
                              of.axes);
}

static Node *working_norm(Reducing of) {
    double order = of.parameter;
    if (order == 0)
        return reduce_count_nonzero(of);
    Node *values = working(of.node, mean_type(of.node->dtype));
    Node *sizes = node_unary(OP_ABS, values);
    bool empty = shape_count(&of.node->shape) == 0;
    /* The greatest of no magnitudes is 0, as their sum is. */
    if (order == 1 || !of.axes || (order > 0 && empty))
        return reduce_if_any_axes(sizes, REDUCE_SUM, of.axes);
    if (isinf(order))
        return extreme((Reducing){sizes, of.axes, 0}, order > 0 ? REDUCE_MAX : REDUCE_MIN, "norm");
    if (empty)
        return node_unary(OP_RECIPROCAL, reduce_if_any_axes(sizes, REDUCE_SUM, of.axes));
    return node_norm(values, of.axes, order);
}

Node *reduce_norm(Reducing of) {
    return as_real_result(of, working_norm(of));
}

/* The operand of `name`, which takes exponentials, in its working type. */
static Node *exponents(Reducing of, const char *name) {
    if (node_is_complex(of.node))
        return error_null(CLV_ERR_TYPE, "%s takes real numbers, not %s", name,
                          dtypes[of.node->dtype].name);
    return working(of.node, mean_type(of.node->dtype));
}

/* What to take from exponents, so that their exponentials don't overflow. Any shift would give the
 * same result, so it has no gradient. */
static Node *peak_of(Reducing of, Node *values) {
    if (reduced_count(of) == 0)
        return node_integer(0);
    return node_unary(OP_STOP_GRADIENT, reduce_if_any_axes(values, REDUCE_MAX, of.axes));
}

static Node *log_of_summed_exponentials(Node *values, AxisSet axes) {
    return node_unary(OP_LOG, reduce_if_any_axes(node_unary(OP_EXP, values), REDUCE_SUM, axes));
}

Node *reduce_logsumexp(Reducing of) {
    Node *values = exponents(of, "logsumexp");
    Node *peak = peak_of(of, values);
    /* An infinite peak less itself would be NaN, so elements that equal the peak get 0 outright.
     * OP_AS_IF lets the gradient reach them all the same. */
    Node *gaps = node_where(node_binary(OP_EQUAL, values, peak), node_real(0),
                            node_binary(OP_SUBTRACT, values, peak));
    Node *logarithm = log_of_summed_exponentials(node_binary(OP_AS_IF, gaps, values), of.axes);
    return node_cast(node_binary(OP_ADD, logarithm, peak), mean_type(of.node->dtype));
}

Node *normalise_softmax(Reducing of) {
    Node *values = exponents(of, "softmax");
    Node *powers = node_unary(OP_EXP, node_binary(OP_SUBTRACT, values, peak_of(of, values)));
    return node_cast(
        node_binary(OP_DIVIDE, powers, reduce_if_any_axes(powers, REDUCE_SUM, of.axes)),
        mean_type(of.node->dtype));
}

Node *normalise_log_softmax(Reducing of) {
    Node *values = exponents(of, "log_softmax");
    Node *peak = peak_of(of, values);
    /* As in SciPy, finite elements beside an infinite one give minus infinity. */
    Node *shift = node_where(node_unary(OP_ISFINITE, peak), peak, node_integer(0));
    Node *gaps = node_binary(OP_SUBTRACT, values, shift);
    return node_cast(node_binary(OP_SUBTRACT, gaps, log_of_summed_exponentials(gaps, of.axes)),
                     mean_type(of.node->dtype));
}

Node *node_running(Node *node, Reduction reduction, int axis) {
    if (!node)
        return NULL;
    clv_dtype dtype = reduction <= REDUCE_PRODUCT ? total_type(node->dtype) : node->dtype;
    Node *terms = working(node, dtype);
    Node *scan = terms ? node_new(NODE_SCAN, terms->dtype, &terms->shape, 1, &terms) : NULL;
    if (!scan)
        return NULL;
    scan->reduction = reduction;
    scan->axis = axis;
    return node_cast(scan, dtype);
}
