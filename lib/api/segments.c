/* NumPy's reduceat: a reduction over each of the segments that indices cut an axis into. */
#include "graph/segments.h"
#include "api/call.h"
#include "api/check.h"
#include "api/take.h"
#include "graph/elementwise.h"
#include "graph/statistics.h"

static clv_array *reduce_at(Reduction reduction, clv_array *a, int axis, clv_array *indices) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, indices)) || check_axis(axis, clv_rank(a), &axis))
        return NULL;
    Node *terms = handle_node(a), *starts = terms ? handle_node(indices) : NULL;
    if (!starts)
        return NULL;
    if (starts->shape.rank != 1)
        return error_null(CLV_ERR_SHAPE, "reduceat takes a vector of indices, not shape %s",
                          shape_text(&starts->shape).text);
    if (starts->dtype == CLV_BOOL)
        starts = node_cast(starts, CLV_U8);
    const Table *table =
        capture_axis(call.executor, &terms->shape, axis, starts, INDEX_POSITION).table;
    if (!table)
        return NULL;
    Segments segments = segments_from_starts(table, axis, terms->shape.dims[axis]);
    bool widens = reduction == REDUCE_SUM || reduction == REDUCE_PRODUCT;
    terms = node_cast(terms, widens ? total_type(terms->dtype) : terms->dtype);
    const Layout *names = axis < clv_rank(a) - 1 ? handle_value(a).layout : NULL;
    return call_return(&call, value_labelled(node_segments(terms, reduction, &segments), names));
}

clv_array *clv_add_reduceat(clv_array *a, int axis, clv_array *indices) {
    return reduce_at(REDUCE_SUM, a, axis, indices);
}

clv_array *clv_multiply_reduceat(clv_array *a, int axis, clv_array *indices) {
    return reduce_at(REDUCE_PRODUCT, a, axis, indices);
}

clv_array *clv_minimum_reduceat(clv_array *a, int axis, clv_array *indices) {
    return reduce_at(REDUCE_MIN, a, axis, indices);
}

clv_array *clv_maximum_reduceat(clv_array *a, int axis, clv_array *indices) {
    return reduce_at(REDUCE_MAX, a, axis, indices);
}
