/* Reductions, and softmax, which normalises by one. */
#include "api/call.h"
#include "api/check.h"
#include "graph/elementwise.h"
#include "graph/quantile.h"
#include "graph/sequence.h"
#include "graph/skipping.h"
#include "graph/special.h"
#include "graph/statistics.h"

#include <math.h>

static clv_array *reduce(Node *(*reduction)(Reducing), clv_array *a, int count, const int64_t *axes,
                         bool keepdims, double parameter) {
    CALL(call);
    Reducing of = {.parameter = parameter};
    if (!call_begin_on(&call, a) || check_axes(count, axes, clv_rank(a), &of.axes))
        return NULL;
    of.node = node_snapshot(node_strong(handle_node(a)));
    Node *result = of.node ? reduction(of) : NULL;
    if (!result)
        return call_return_node(&call, NULL);
    Shape shape = shape_without_axes(&result->shape, keepdims ? 0 : of.axes);
    const Layout *names = handle_value(a).layout;
    if (names && axes_have(of.axes, clv_rank(a) - 1))
        names = NULL;
    return call_return(&call, value_labelled(node_reshape(result, &shape), names));
}

clv_array *clv_sum(clv_array *a) {
    return clv_sum_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_sum_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_sum, a, count, axes, keepdims, 0);
}

clv_array *clv_prod(clv_array *a) {
    return clv_prod_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_prod_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_prod, a, count, axes, keepdims, 0);
}

clv_array *clv_min(clv_array *a) {
    return clv_min_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_min_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_min, a, count, axes, keepdims, 0);
}

clv_array *clv_max(clv_array *a) {
    return clv_max_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_max_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_max, a, count, axes, keepdims, 0);
}

clv_array *clv_argmin(clv_array *a) {
    return clv_argmin_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_argmin_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_argmin, a, count, axes, keepdims, 0);
}

clv_array *clv_argmax(clv_array *a) {
    return clv_argmax_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_argmax_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_argmax, a, count, axes, keepdims, 0);
}

clv_array *clv_mean(clv_array *a) {
    return clv_mean_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_mean_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_mean, a, count, axes, keepdims, 0);
}

clv_array *clv_var(clv_array *a) {
    return clv_var_axes(a, CLV_ALL_AXES, false, 0);
}

clv_array *clv_var_axes(clv_array *a, int count, const int64_t *axes, bool keepdims, double ddof) {
    return reduce(reduce_var, a, count, axes, keepdims, ddof);
}

clv_array *clv_std(clv_array *a) {
    return clv_std_axes(a, CLV_ALL_AXES, false, 0);
}

clv_array *clv_std_axes(clv_array *a, int count, const int64_t *axes, bool keepdims, double ddof) {
    return reduce(reduce_std, a, count, axes, keepdims, ddof);
}

clv_array *clv_any(clv_array *a) {
    return clv_any_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_any_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_any, a, count, axes, keepdims, 0);
}

clv_array *clv_all(clv_array *a) {
    return clv_all_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_all_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_all, a, count, axes, keepdims, 0);
}

clv_array *clv_count_nonzero(clv_array *a) {
    return clv_count_nonzero_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_count_nonzero_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_count_nonzero, a, count, axes, keepdims, 0);
}

clv_array *clv_norm(clv_array *a) {
    return clv_norm_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_norm_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_norm, a, count, axes, keepdims, 2);
}

clv_array *clv_logsumexp(clv_array *a) {
    return clv_logsumexp_axes(a, CLV_ALL_AXES, false);
}

clv_array *clv_logsumexp_axes(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_logsumexp, a, count, axes, keepdims, 0);
}

clv_array *clv_vector_norm(clv_array *a, int count, const int64_t *axes, bool keepdims,
                           double order) {
    if (isnan(order))
        return error_null(CLV_ERR_ARGUMENT, "the order of a norm can't be NaN");
    return reduce(reduce_norm, a, count, axes, keepdims, order);
}

clv_array *clv_median(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_median, a, count, axes, keepdims, 0);
}

clv_array *clv_nanmedian(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanmedian, a, count, axes, keepdims, 0);
}

clv_array *clv_nansum(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nansum, a, count, axes, keepdims, 0);
}

clv_array *clv_nanprod(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanprod, a, count, axes, keepdims, 0);
}

clv_array *clv_nanmean(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanmean, a, count, axes, keepdims, 0);
}

clv_array *clv_nanvar(clv_array *a, int count, const int64_t *axes, bool keepdims, double ddof) {
    return reduce(reduce_nanvar, a, count, axes, keepdims, ddof);
}

clv_array *clv_nanstd(clv_array *a, int count, const int64_t *axes, bool keepdims, double ddof) {
    return reduce(reduce_nanstd, a, count, axes, keepdims, ddof);
}

clv_array *clv_nanmin(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanmin, a, count, axes, keepdims, 0);
}

clv_array *clv_nanmax(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanmax, a, count, axes, keepdims, 0);
}

clv_array *clv_nanargmin(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanargmin, a, count, axes, keepdims, 0);
}

clv_array *clv_nanargmax(clv_array *a, int count, const int64_t *axes, bool keepdims) {
    return reduce(reduce_nanargmax, a, count, axes, keepdims, 0);
}

static clv_array *normalise(Node *(*function)(Reducing), clv_array *a, int count,
                            const int64_t *axes) {
    CALL(call);
    Reducing of = {0};
    if (!call_begin_on(&call, a) || check_axes(count, axes, clv_rank(a), &of.axes))
        return NULL;
    of.node = node_snapshot(node_strong(handle_node(a)));
    Node *result = of.node ? function(of) : NULL;
    return call_return(&call, value_labelled(result, handle_value(a).layout));
}

clv_array *clv_softmax(clv_array *a, int count, const int64_t *axes) {
    return normalise(normalise_softmax, a, count, axes);
}

clv_array *clv_log_softmax(clv_array *a, int count, const int64_t *axes) {
    return normalise(normalise_log_softmax, a, count, axes);
}
