/* Bins: their edges, the bin of each element, and what each bin holds. */
#include "api/call.h"
#include "api/check.h"
#include "api/order.h"
#include "api/take.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/guard.h"
#include "graph/lines.h"
#include "graph/sequence.h"
#include "graph/statistics.h"

static const Refusal bad_range = {
    CLV_ERR_ARGUMENT,
    "the range of a histogram must be finite, rising, and wide enough for its bins"};

static Node *real_node(const clv_array *a, const char *what) {
    Node *node = handle_node(a);
    if (node && dtypes[node->dtype].kind == KIND_COMPLEX)
        return error_null(CLV_ERR_TYPE, "%s must be real, not %s", what, dtypes[node->dtype].name);
    return node;
}

static Node *elements_to_bin(const clv_array *a) {
    return real_node(a, "the numbers to put in bins");
}

static Node *edges_of(const clv_array *edges) {
    Node *node = real_node(edges, "the edges of bins");
    if (node && node->shape.rank != 1)
        return error_null(CLV_ERR_SHAPE, "the edges of bins are a vector, not shape %s",
                          shape_text(&node->shape).text);
    return node_snapshot(node_strong(node));
}

/* Compares each edge with the next. */
static Node *compare_neighbours(Op op, Node *edges) {
    if (!edges)
        return NULL;
    int64_t pairs = edges->shape.dims[0] - 1;
    return node_binary(op, node_section(edges, 0, 0, pairs), node_section(edges, 0, 1, pairs));
}

/* The edges of `bins` equal bins. They are rounded as NumPy's are, so that an element on an edge
 * falls in the same bin. */
static Node *equal_edges(const Call *call, Node *elements, int64_t bins, Node *low, Node *high) {
    if (!elements || !low || !high)
        return NULL;
    if (bins < 1 || bins >= MAX_ELEMENTS) {
        error_unless_passed_on(bins < 0, bins < 1 ? CLV_ERR_ARGUMENT : CLV_ERR_LIMIT,
                               "a histogram has from 1 to 2^57 - 1 bins, not %lld",
                               (long long)bins);
        return NULL;
    }
    if (low->shape.rank || high->shape.rank)
        return error_null(CLV_ERR_SHAPE, "each end of a histogram's range is one number");
    clv_dtype dtype = mean_type(node_result_type(3, (Node *[]){low, high, node_strong(elements)}));
    clv_dtype working = node_result_type(2, (Node *[]){low, high});
    if (dtypes[working].kind != KIND_FLOAT || (low->weak && high->weak))
        working = context_widest_float(call->context);
    low = node_cast(low, working);
    high = node_cast(high, working);
    Node *same = node_binary(OP_EQUAL, low, high);
    low = node_where(same, node_binary(OP_SUBTRACT, low, node_real(0.5)), low);
    high = node_where(same, node_binary(OP_ADD, high, node_real(0.5)), high);
    Node *step =
        node_binary(OP_DIVIDE, node_binary(OP_SUBTRACT, high, low), node_weak_real((double)bins));
    Node *number = node_counting(&(Shape){1, {bins + 1}});
    Node *edges =
        node_binary(OP_ADD, node_binary(OP_MULTIPLY, node_cast(number, working), step), low);
    edges = node_where(node_binary(OP_EQUAL, number, node_weak_integer(bins)), high, edges);
    edges = node_cast(edges, dtype);
    return node_guarded(edges, node_unary(OP_LOGICAL_NOT, compare_neighbours(OP_LESS, edges)),
                        &bad_range);
}

clv_array *clv_histogram_edges(clv_array *a, int64_t bins) {
    CALL(call);
    Node *elements = call_begin_on(&call, a) ? node_as_line(elements_to_bin(a)) : NULL;
    if (!elements)
        return NULL;
    bool empty = elements->shape.dims[0] == 0;
    Node *low = empty ? node_real(0) : reduce_over(reduce_min, elements, 1);
    Node *high = empty ? node_real(1) : reduce_over(reduce_max, elements, 1);
    return call_return_node(&call,
                            equal_edges(&call, elements, bins, node_reshape(low, &(Shape){0}),
                                        node_reshape(high, &(Shape){0})));
}

clv_array *clv_histogram_edges_within(clv_array *a, int64_t bins, clv_array *low, clv_array *high) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, low, high)))
        return NULL;
    return call_return_node(&call,
                            equal_edges(&call, node_as_line(elements_to_bin(a)), bins,
                                        real_node(low, "a range"), real_node(high, "a range")));
}

static Node *fill_bins(Executor *executor, Node *elements, Node *edges, Node *weights) {
    static const Refusal falling = {CLV_ERR_ARGUMENT, "the edges of a histogram may not fall"};
    if (!elements || !edges || !weights)
        return NULL;
    if (!shape_equal(&elements->shape, &weights->shape))
        return error_null(CLV_ERR_SHAPE, "the numbers and their weights differ in shape: %s and %s",
                          shape_text(&elements->shape).text, shape_text(&weights->shape).text);
    int64_t bins = edges->shape.dims[0] - 1;
    if (bins < 0)
        return error_null(CLV_ERR_SHAPE, "a histogram needs at least one edge");
    if (edges->refusal != &bad_range)
        edges = node_guarded(edges, compare_neighbours(OP_GREATER, edges), &falling);
    elements = node_as_line(elements);
    Node *on_last_edge = node_binary(OP_EQUAL, elements, node_section(edges, 0, bins, 1));
    Node *places = node_where(on_last_edge, node_weak_integer(bins),
                              search_sorted(executor, edges, elements, true));
    /* A spare bin at each end takes what lies outside. */
    Shape padded = {1, {bins + 2}};
    AxisIndex index = capture_axis(executor, &padded, 0, places, INDEX_VALID);
    if (!index.table)
        return NULL;
    const Map *map = move_gather(&padded, 1, &index, &index.shape, 0);
    bool whole = dtypes[weights->dtype].kind < KIND_FLOAT;
    clv_dtype working = whole ? CLV_I64 : summing_type(weights->dtype);
    Node *terms = node_cast(node_as_line(weights), working);
    Node *sums = node_from_parts(NODE_SCATTER, working, &padded, 1, &terms, &map);
    return node_cast(node_section(sums, 0, 1, bins), weights->dtype);
}

clv_array *clv_histogram(clv_array *a, clv_array *edges) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, edges)))
        return NULL;
    Node *ones = node_filled(CLV_I64, handle_shape(a), node_integer(1));
    return call_return_node(&call,
                            fill_bins(call.executor, elements_to_bin(a), edges_of(edges), ones));
}

clv_array *clv_histogram_weighted(clv_array *a, clv_array *edges, clv_array *weights) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, edges, weights)))
        return NULL;
    return call_return_node(
        &call, fill_bins(call.executor, elements_to_bin(a), edges_of(edges), handle_node(weights)));
}

static Node *digitize(const Executor *executor, Node *elements, Node *edges, bool right) {
    static const Refusal unordered = {CLV_ERR_ARGUMENT,
                                      "the edges of bins must rise or fall, and not do both"};
    if (!elements || !edges)
        return NULL;
    int64_t count = edges->shape.dims[0];
    if (count < 2)
        return search_sorted(executor, edges, elements, !right);
    Node *falls =
        node_binary(OP_GREATER, node_section(edges, 0, 0, 1), node_section(edges, 0, count - 1, 1));
    falls = node_reshape(falls, &(Shape){0});
    Node *rising = node_where(falls, node_backwards(edges, 0), edges);
    rising = node_guarded(rising, compare_neighbours(OP_GREATER, rising), &unordered);
    Node *places = search_sorted(executor, rising, elements, !right);
    return node_where(falls, node_binary(OP_SUBTRACT, node_weak_integer(count), places), places);
}

clv_array *clv_digitize(clv_array *a, clv_array *edges, bool right) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, edges)))
        return NULL;
    return call_return_node(&call,
                            digitize(call.executor, elements_to_bin(a), edges_of(edges), right));
}

static Node *count_bins(Executor *executor, Node *bins, Node *weights, int64_t min_length) {
    if (!bins || !weights)
        return NULL;
    if (bins->shape.rank != 1)
        return error_null(CLV_ERR_SHAPE, "bincount takes a vector, not shape %s; ravel it",
                          shape_text(&bins->shape).text);
    if (!shape_equal(&bins->shape, &weights->shape))
        return error_null(CLV_ERR_SHAPE, "the numbers and their weights differ in shape: %s and %s",
                          shape_text(&bins->shape).text, shape_text(&weights->shape).text);
    if (bins->dtype == CLV_BOOL)
        bins = node_cast(bins, CLV_U8);
    int64_t greatest;
    Shape shape;
    if (check_shape(1, &min_length, &shape) ||
        read_greatest(executor, bins, "the numbers to count", &greatest))
        return NULL;
    shape.dims[0] = int_max(min_length, greatest + 1);
    AxisIndex index = capture_axis(executor, &shape, 0, bins, INDEX_VALID);
    const Map *places = move_gather(&shape, 1, &index, &index.shape, 0);
    return node_from_parts(NODE_SCATTER, weights->dtype, &shape, 1, &weights, &places);
}

clv_array *clv_bincount(clv_array *a, int64_t min_length) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Node *ones = node_filled(CLV_I64, handle_shape(a), node_integer(1));
    return call_return_node(&call, count_bins(call.executor, handle_node(a), ones, min_length));
}

clv_array *clv_bincount_weighted(clv_array *a, clv_array *weights, int64_t min_length) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, weights)))
        return NULL;
    bool single = !call.executor->capabilities->fp64 && clv_dtype_of(weights) == CLV_F32;
    Node *addends = node_cast(handle_node(weights), single ? CLV_F32 : CLV_F64);
    return call_return_node(&call, count_bins(call.executor, handle_node(a), addends, min_length));
}
