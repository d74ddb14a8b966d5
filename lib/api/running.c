/* Running totals along an axis: cumsum and its kin. */
#include "api/call.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/sequence.h"
#include "graph/skipping.h"
#include "graph/statistics.h"

static clv_array *running(Reduction reduction, clv_array *a, int axis, bool skip_nan) {
    CALL(call);
    if (!call_begin_along(&call, a, &axis))
        return NULL;
    const Layout *names = axis < clv_rank(a) - 1 ? handle_value(a).layout : NULL;
    Node *terms =
        skip_nan ? node_nan_as(handle_node(a), reduction == REDUCE_PRODUCT) : handle_node(a);
    return call_return(&call, value_labelled(node_running(terms, reduction, axis), names));
}

/* Puts `initial` before each line of `totals`, and releases `totals`. */
static clv_array *started_with(int64_t initial, clv_array *totals, int axis) {
    CALL(call);
    if (!call_begin_along(&call, totals, &axis))
        return NULL;
    Shape first = shape_with_unit_axes(handle_shape(totals), 1U << axis);
    Value parts[] = {value_plain(node_filled(clv_dtype_of(totals), &first, node_integer(initial))),
                     handle_value(totals)};
    clv_array *result = call_return(&call, value_concatenate(2, parts, axis));
    handle_release(totals);
    return result;
}

clv_array *clv_cumulative_sum(clv_array *a, int axis, bool include_initial) {
    clv_array *totals = clv_cumsum(a, axis);
    return include_initial ? started_with(0, totals, axis) : totals;
}

clv_array *clv_cumulative_prod(clv_array *a, int axis, bool include_initial) {
    clv_array *totals = clv_cumprod(a, axis);
    return include_initial ? started_with(1, totals, axis) : totals;
}

clv_array *clv_cumsum(clv_array *a, int axis) {
    return running(REDUCE_SUM, a, axis, false);
}

clv_array *clv_cumprod(clv_array *a, int axis) {
    return running(REDUCE_PRODUCT, a, axis, false);
}

clv_array *clv_nancumsum(clv_array *a, int axis) {
    return running(REDUCE_SUM, a, axis, true);
}

clv_array *clv_nancumprod(clv_array *a, int axis) {
    return running(REDUCE_PRODUCT, a, axis, true);
}

clv_array *clv_cummin(clv_array *a, int axis) {
    return running(REDUCE_MIN, a, axis, false);
}

clv_array *clv_cummax(clv_array *a, int axis) {
    return running(REDUCE_MAX, a, axis, false);
}
