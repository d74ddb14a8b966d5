/* Sorting and searching. */
#include "api/order.h"

#include "api/call.h"
#include "api/check.h"
#include "api/outputs.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/lines.h"
#include "graph/order.h"
#include "graph/ranking.h"
#include "graph/sequence.h"

#include <math.h>

clv_array *clv_argsort(clv_array *a, int axis) {
    CALL(call);
    if (!call_begin_along(&call, a, &axis))
        return NULL;
    return call_return_node(&call, node_argsort(handle_node(a), axis));
}

clv_array *clv_sort(clv_array *a, int axis) {
    CALL(call);
    if (!call_begin_along(&call, a, &axis))
        return NULL;
    return call_return_node(&call, node_sort(handle_node(a), axis));
}

/* Partitions by sorting, since a sorted line is a valid partition at every position. */
static clv_array *partition(Node *(*sort)(Node *, int), clv_array *a, int count, const int64_t *kth,
                            int axis) {
    CALL(call);
    if (!call_begin_along(&call, a, &axis) || (count > 0 && check_pointer(kth, "kth")))
        return NULL;
    if (count < 0)
        return error_null(CLV_ERR_ARGUMENT, "a partition can't have %d positions", count);
    for (int k = 0; k < count && clv_size(a) > 0; k++)
        if (check_index(kth[k], axis, clv_dim(a, axis), &(int64_t){0}))
            return NULL;
    return call_return_node(&call, sort(handle_node(a), axis));
}

clv_array *clv_partition(clv_array *a, int count, const int64_t *kth, int axis) {
    return partition(node_sort, a, count, kth, axis);
}

clv_array *clv_argpartition(clv_array *a, int count, const int64_t *kth, int axis) {
    return partition(node_argsort, a, count, kth, axis);
}

clv_array *clv_top_k(clv_array *a, int64_t k, int axis, bool largest, clv_array **indices) {
    CALL(call);
    Extra positions = {indices, NULL};
    extras_clear(1, &positions);
    if (!call_begin_along(&call, a, &axis))
        return NULL;
    if (k < 0 || k > clv_dim(a, axis)) {
        error_unless_passed_on(k < 0, CLV_ERR_ARGUMENT,
                               "top_k can't take %lld elements of an axis of length %lld",
                               (long long)k, (long long)clv_dim(a, axis));
        return NULL;
    }
    Node *node = handle_node(a);
    positions.node = node_top_positions(node, k, axis, largest);
    return call_return_with(&call, node_pick(node, positions.node, axis, true), 1, &positions);
}

clv_array *clv_lexsort(size_t count, clv_array *const *keys, int axis) {
    CALL(call);
    if (!call_begin(&call, count, keys) || check_axis(axis, clv_rank(keys[0]), &axis))
        return NULL;
    Node **nodes = pool_array(count, sizeof(Node *));
    for (size_t k = 0; nodes && k < count; k++) {
        if (!(nodes[k] = handle_node(keys[k])))
            return NULL;
        if (!shape_equal(&nodes[k]->shape, &nodes[0]->shape))
            return error_null(CLV_ERR_SHAPE, "the keys differ in shape: %s and %s",
                              shape_text(&nodes[0]->shape).text, shape_text(&nodes[k]->shape).text);
    }
    return nodes ? call_return_node(&call, node_lexsort(count, nodes, axis)) : NULL;
}

/* Rounds a host number to float32, in the direction that leaves the result of the search unchanged.
 * The search then needs no doubles. */
static Node *single_in_same_place(const Node *number, bool right) {
    Number exact = number_from_scalar(number->dtype, number->value);
    double wide = number_to_scalar(exact, CLV_F64).real;
    float narrow = (float)number_to_scalar(number_real(wide), CLV_F32).real;
    if (right ? narrow > wide : narrow < wide)
        narrow = nextafterf(narrow, right ? -INFINITY : INFINITY);
    return node_constant(CLV_F32, number_to_scalar(number_real(narrow), CLV_F32));
}

Node *search_sorted(const Executor *executor, Node *sorted, Node *values, bool right) {
    if (!sorted || !values)
        return NULL;
    if (sorted->shape.rank != 1)
        return error_null(CLV_ERR_SHAPE, "searchsorted searches a vector, not shape %s",
                          shape_text(&sorted->shape).text);
    /* NumPy compares even a Python number at its full precision here. */
    clv_dtype dtype = dtype_promote(sorted->dtype, values->dtype);
    if (dtype == CLV_F64 && values->constant &&
        (sorted->dtype == CLV_F16 || sorted->dtype == CLV_F32))
        return node_search(sorted, single_in_same_place(values, right), CLV_F32, right);
    if (dtype_needs_fp64(dtype) && !executor->capabilities->fp64)
        dtype = node_result_type(2, (Node *[]){sorted, values});
    return node_search(sorted, values, dtype, right);
}

clv_array *clv_searchsorted(clv_array *sorted, clv_array *values, bool right) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(sorted, values)))
        return NULL;
    return call_return_node(
        &call, search_sorted(call.executor, handle_node(sorted), handle_node(values), right));
}
