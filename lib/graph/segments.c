#include "graph/segments.h"

#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/lines.h"
#include "graph/sequence.h"

static Segments from_table(const Table *table, int axis, int64_t length, int extra_bounds) {
    if (!table)
        return (Segments){0};
    const Map *map = map_dense(&(Shape){1, {table->count}}, 0, dtypes[table->dtype].size);
    return (Segments){node_stored(table->values, map, table->dtype), axis,
                      table->count - extra_bounds, length,
                      int_max(table->longest_step, length - table->last)};
}

Segments segments_from_starts(const Table *table, int axis, int64_t length) {
    return from_table(table, axis, length, 0);
}

Segments segments_from_offsets(const Table *table, int axis, int64_t length) {
    return from_table(table, axis, length, 1);
}

Segments segments_of(const Node *node) {
    int64_t own = node->shape.dims[node->axis], other = node->inputs[0]->shape.dims[node->axis];
    bool fills = node->kind == NODE_SEGMENT_FILL;
    return (Segments){node->inputs[1], node->axis, fills ? other : own, fills ? own : other,
                      node->longest};
}

/* A node whose first input has the same shape, but for the `length` of the segments' axis. */
static Node *resized(NodeKind kind, size_t count, Node *const *inputs, const Segments *segments,
                     int64_t length) {
    Shape shape = inputs[0]->shape;
    shape.dims[segments->axis] = length;
    if (shape_check(&shape))
        return NULL;
    /* The result is zeros. They are written as an empty sum, which keeps the operand in the graph
     * for a gradient to find. */
    if (shape_count(&inputs[0]->shape) == 0 || length == 0) {
        Node *none = node_section(inputs[0], segments->axis, 0, 0);
        none = node_cast(none, summing_type(inputs[0]->dtype));
        return node_filled(inputs[0]->dtype, &shape,
                           node_reduce(none, REDUCE_SUM, 1U << segments->axis));
    }
    Node *node = node_new(kind, inputs[0]->dtype, &shape, count, inputs);
    if (node) {
        node->axis = segments->axis;
        node->longest = segments->longest;
    }
    return node;
}

Node *node_segments(Node *terms, Reduction reduction, const Segments *segments) {
    if (!terms || !segments->bounds)
        return NULL;
    bool rounds = reduction == REDUCE_SUM || reduction == REDUCE_PRODUCT;
    Node *inputs[] = {node_cast(terms, rounds ? summing_type(terms->dtype) : terms->dtype),
                      segments->bounds};
    Node *totals = inputs[0] ? resized(NODE_SEGMENTS, 2, inputs, segments, segments->count) : NULL;
    if (totals && totals->kind == NODE_SEGMENTS)
        totals->reduction = reduction;
    return node_cast(totals, terms->dtype);
}

static Node *any_bound_falls(Node *bounds) {
    int64_t steps = bounds->shape.dims[0] - 1;
    Node *earlier = node_section(bounds, 0, 0, steps);
    Node *later = node_section(bounds, 0, 1, steps);
    return node_reduce(node_binary(OP_LESS, later, earlier), REDUCE_MAX, 1);
}

Node *node_segment_fill(Node *values, const Segments *segments) {
    if (!values || !segments->bounds)
        return NULL;
    bool may_fall = !segments_may_be_empty(segments) && segments->count > 1;
    Node *inputs[] = {values, segments->bounds,
                      may_fall ? any_bound_falls(segments->bounds) : NULL};
    return resized(NODE_SEGMENT_FILL, may_fall ? 3 : 2, inputs, segments, segments->length);
}
