/* Quantiles, weighted means and covariances. */
#include "api/call.h"
#include "api/check.h"
#include "api/outputs.h"
#include "graph/elementwise.h"
#include "graph/moments.h"
#include "graph/quantile.h"
#include "graph/sequence.h"
#include "view/movement.h"

static Shape reduced_shape(const Shape *shape, AxisSet axes, bool keepdims) {
    return keepdims ? shape_with_unit_axes(shape, axes) : shape_without_axes(shape, axes);
}

static clv_array *quantile(Quantiles quantiles, clv_array *a, clv_array *q, int count,
                           const int64_t *axes, bool keepdims) {
    CALL(call);
    Reducing of = {0};
    if (!call_begin(&call, CLV_ARRAYS(a, q)) || check_axes(count, axes, clv_rank(a), &of.axes))
        return NULL;
    if ((unsigned)quantiles.method > CLV_QUANTILE_NORMAL_UNBIASED)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_quantile_method",
                          (int)quantiles.method);
    Shape shape = reduced_shape(handle_shape(a), of.axes, keepdims);
    if (check_rank(shape.rank + clv_rank(q)))
        return NULL;
    for (int axis = 0; axis < clv_rank(q); axis++)
        shape = shape_with_axis(&shape, axis, clv_dim(q, axis));
    of.node = node_snapshot(node_strong(handle_node(a)));
    quantiles.levels = handle_node(q);
    quantiles.widest = context_widest_float(call.context);
    if (!of.node || !quantiles.levels || shape_check(&shape))
        return NULL;
    return call_return_node(&call, node_reshape(node_quantiles(of, &quantiles), &shape));
}

clv_array *clv_quantile(clv_array *a, clv_array *q, int count, const int64_t *axes, bool keepdims,
                        clv_quantile_method method) {
    return quantile((Quantiles){.method = method}, a, q, count, axes, keepdims);
}

clv_array *clv_percentile(clv_array *a, clv_array *q, int count, const int64_t *axes, bool keepdims,
                          clv_quantile_method method) {
    return quantile((Quantiles){.method = method, .percent = true}, a, q, count, axes, keepdims);
}

clv_array *clv_nanquantile(clv_array *a, clv_array *q, int count, const int64_t *axes,
                           bool keepdims, clv_quantile_method method) {
    return quantile((Quantiles){.method = method, .skip_nan = true}, a, q, count, axes, keepdims);
}

clv_array *clv_nanpercentile(clv_array *a, clv_array *q, int count, const int64_t *axes,
                             bool keepdims, clv_quantile_method method) {
    return quantile((Quantiles){.method = method, .percent = true, .skip_nan = true}, a, q, count,
                    axes, keepdims);
}

/* The weights with the rank of `shape`. The axes are valid. */
static Node *aligned_weights(Node *weights, const Shape *shape, int count, const int64_t *axes) {
    if (!weights || shape_equal(&weights->shape, shape))
        return weights;
    Shape aligned = shape_with_unit_axes(shape, ~0U);
    int64_t own[MAX_AXES], strides[MAX_AXES] = {0};
    shape_strides(&weights->shape, own);
    bool fits = count == weights->shape.rank;
    for (int k = 0; fits && k < count; k++) {
        int64_t axis = axes[k] < 0 ? axes[k] + shape->rank : axes[k];
        fits = weights->shape.dims[k] == shape->dims[axis];
        aligned.dims[axis] = shape->dims[axis];
        strides[axis] = own[k];
    }
    if (!fits)
        return error_null(CLV_ERR_SHAPE,
                          "weights of shape %s have neither the shape %s nor the lengths of the "
                          "axes that are given",
                          shape_text(&weights->shape).text, shape_text(shape).text);
    return node_view(weights, map_strided(&aligned, 0, strides));
}

clv_array *clv_average(clv_array *a, clv_array *weights, int count, const int64_t *axes,
                       bool keepdims, clv_array **sums) {
    CALL(call);
    Extra extra = {sums, NULL};
    extras_clear(1, &extra);
    AxisSet set;
    if (!call_begin(&call, CLV_ARRAYS(a, weights)) || check_axes(count, axes, clv_rank(a), &set))
        return NULL;
    const Shape *shape = handle_shape(a);
    Node *aligned = aligned_weights(node_strong(handle_node(weights)), shape, count, axes);
    Average average = node_average(node_strong(handle_node(a)), aligned, set);
    if (!average.mean)
        return NULL;
    Shape reduced = reduced_shape(shape, set, keepdims);
    extra.node = node_reshape(node_broadcast(average.weight, &average.mean->shape), &reduced);
    return call_return_with(&call, node_reshape(average.mean, &reduced), 1, &extra);
}

/* The variables as the rows of a matrix. */
static Node *variables_of(const clv_array *a, clv_dtype dtype) {
    Node *node = handle_node(a);
    if (!node || check_dtype(dtype))
        return NULL;
    if (dtypes[dtype].kind < KIND_FLOAT)
        return error_null(CLV_ERR_TYPE, "covariances need a floating or complex type, not %s",
                          dtypes[dtype].name);
    if (node->shape.rank > 2)
        return error_null(CLV_ERR_SHAPE, "covariances are of a vector or a matrix, not shape %s",
                          shape_text(&node->shape).text);
    Shape rows = node->shape.rank == 2 ? node->shape : (Shape){2, {1, shape_count(&node->shape)}};
    return node_snapshot(node_reshape(node_cast(node, dtype), &rows));
}

clv_array *clv_cov(clv_array *a, clv_dtype dtype, double ddof) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return call_return_node(&call, node_covariance(variables_of(a, dtype), ddof));
}

static Node *column_weights(const Node *rows, const clv_array *weights, const char *name) {
    Node *node = rows ? handle_node(weights) : NULL;
    if (!node)
        return NULL;
    Shape columns = {1, {rows->shape.dims[1]}};
    if (node->shape.rank > 0 && !shape_equal(&node->shape, &columns))
        return error_null(CLV_ERR_SHAPE,
                          "%s needs one number for each observation: shape %s, not %s", name,
                          shape_text(&columns).text, shape_text(&node->shape).text);
    return node_broadcast(node_cast(node, dtypes[rows->dtype].real), &columns);
}

clv_array *clv_cov_weighted(clv_array *a, clv_dtype dtype, double ddof, clv_array *fweights,
                            clv_array *aweights) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, fweights, aweights)))
        return NULL;
    Node *rows = node_cast(variables_of(a, dtype), summing_type(dtype));
    Node *repeats = column_weights(rows, fweights, "fweights");
    Node *weights = repeats ? column_weights(rows, aweights, "aweights") : NULL;
    if (!weights)
        return NULL;
    return call_return_node(
        &call, node_cast(node_weighted_covariance(rows, ddof, repeats, weights), dtype));
}

clv_array *clv_corrcoef(clv_array *a, clv_dtype dtype) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Node *rows = node_cast(variables_of(a, dtype), summing_type(dtype));
    return call_return_node(&call, node_cast(node_correlation(node_covariance(rows, 1)), dtype));
}
