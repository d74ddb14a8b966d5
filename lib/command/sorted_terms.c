#include "command/sorted_terms.h"

#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"
#include "graph/elementwise.h"
#include "graph/order.h"
#include "graph/segments.h"
#include "view/movement.h"

typedef clv_status Algorithm(Recorder *recorder, const Node *node, Node *out);

static Node *computed_by(Algorithm *algorithm, Recorder *recorder, const Node *node) {
    Node *out = node ? routine_vector(node->dtype, shape_count(&node->shape)) : NULL;
    return out && algorithm(recorder, node, out) == CLV_OK ? out : NULL;
}

/* The map that takes a vector's elements in this order. */
static const Map *move_into_order(const Node *order) {
    int64_t count = order ? order->shape.dims[0] : 0;
    Table *table = order ? table_new(order->storage, order->dtype, count, count) : NULL;
    if (!table)
        return NULL;
    return move_gather(&order->shape, 1, &(AxisIndex){0, table, order->shape}, &order->shape, 0);
}

static Node *is_filled(Node *bounds, int64_t count) {
    Node *starts = node_view(bounds, move_slice(&bounds->shape, 0, 0, count, 1));
    Node *ends = node_view(bounds, move_slice(&bounds->shape, 0, 1, count, 1));
    return node_binary(OP_LESS, starts, ends);
}

BinTotals record_sorted_terms(Recorder *recorder, Reduction reduction, const Shape *bins,
                              const Map *places, Node *terms) {
    int64_t count = shape_count(bins);
    Shape line = {1, {shape_count(&places->shape)}};
    clv_dtype key_type = routine_index_type(recorder->capabilities, count + 1);
    Node *keys = record_dense(recorder, node_reshape(node_position(places, key_type), &line));
    const Map *order = move_into_order(computed_by(record_sort, recorder, node_argsort(keys, 0)));

    Node *every_key = node_position(map_dense(&(Shape){1, {count + 1}}, 0, 1), key_type);
    Node *sorted_keys = record_dense(recorder, node_view(keys, order));
    Node *bounds =
        computed_by(record_search, recorder, node_search(sorted_keys, every_key, key_type, false));
    if (!bounds)
        return (BinTotals){0};

    /* Nothing is known of the indices, so one bin may have all the terms. */
    Segments runs = {bounds, 0, count, line.dims[0], .longest = line.dims[0]};
    terms = node_view(node_reshape(node_broadcast(terms, &places->shape), &line), order);
    Node *totals = computed_by(record_segments, recorder, node_segments(terms, reduction, &runs));
    Node *changes =
        reduction == REDUCE_SUM ? node_cast(totals, CLV_BOOL) : is_filled(bounds, count);
    return (BinTotals){node_reshape(totals, bins), node_reshape(changes, bins)};
}
