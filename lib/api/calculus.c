/* Differences, derivatives and integrals of samples, and polynomials. */
#include "graph/calculus.h"

#include "api/call.h"
#include "api/check.h"

#include <inttypes.h>

/* Returns a result along `axis`. It keeps the operand's component names, unless `axis` is the last
 * one, which they label, or that axis has changed its length. */
static clv_array *return_along(Call *call, Node *result, clv_array *operand, int axis) {
    const Layout *names = handle_value(operand).layout;
    bool kept = result && names && axis < clv_rank(operand) - 1 &&
                result->shape.dims[result->shape.rank - 1] == names->size;
    return call_return(call, value_labelled(result, kept ? names : NULL));
}

clv_array *clv_diff(clv_array *a, int axis, int64_t order) {
    CALL(call);
    if (!call_begin_along(&call, a, &axis))
        return NULL;
    if (order < 0)
        return error_null(CLV_ERR_ARGUMENT,
                          "the order of a difference can't be negative, as %" PRId64 " is", order);
    return return_along(&call, node_differences(handle_node(a), axis, order), a, axis);
}

clv_array *clv_gradient(clv_array *samples, int axis, clv_array *spacing, int edge_order) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(samples, spacing)) ||
        check_axis(axis, clv_rank(samples), &axis))
        return NULL;
    if (edge_order != 1 && edge_order != 2)
        return error_null(CLV_ERR_ARGUMENT, "edge_order must be 1 or 2");
    Node *slopes =
        node_sampled_derivative(handle_node(samples), axis, handle_node(spacing), edge_order);
    return return_along(&call, slopes, samples, axis);
}

static clv_array *integrate(clv_array *samples, int axis, clv_array *spacing, bool coordinates) {
    CALL(call);
    int index;
    if (!call_begin(&call, CLV_ARRAYS(samples, spacing)) ||
        check_axis(axis, clv_rank(samples), &index))
        return NULL;
    Node *widths = handle_node(spacing);
    if (coordinates)
        widths = node_intervals(widths, axis, clv_rank(samples));
    return return_along(&call, node_trapezoid(handle_node(samples), axis, widths), samples, index);
}

clv_array *clv_trapezoid(clv_array *samples, int axis, clv_array *spacing) {
    return integrate(samples, axis, spacing, false);
}

clv_array *clv_trapezoid_at(clv_array *samples, int axis, clv_array *coordinates) {
    return integrate(samples, axis, coordinates, true);
}

clv_array *clv_polyval(clv_array *coefficients, clv_array *x) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(coefficients, x)))
        return NULL;
    return call_return_node(&call, node_polynomial(handle_node(coefficients), handle_node(x)));
}
