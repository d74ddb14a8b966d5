/* The arithmetic is done in the same order as NumPy's, so that types and roundings agree. */
#include "graph/calculus.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/lines.h"
#include "graph/sequence.h"
#include "graph/statistics.h"
#include "view/movement.h"

#include <inttypes.h>

static Node *plus(Node *a, Node *b) {
    return node_binary(OP_ADD, a, b);
}

static Node *minus(Node *a, Node *b) {
    return node_binary(OP_SUBTRACT, a, b);
}

static Node *times(Node *a, Node *b) {
    return node_binary(OP_MULTIPLY, a, b);
}

static Node *over(Node *a, Node *b) {
    return node_binary(OP_DIVIDE, a, b);
}

/* `op` of each element and the one before it. */
static Node *with_neighbours(Op op, Node *node, int axis) {
    if (!node)
        return NULL;
    int64_t count = int_max(node->shape.dims[axis] - 1, 0);
    return node_binary(op, node_section(node, axis, 1, count), node_section(node, axis, 0, count));
}

Node *node_differences(Node *node, int axis, int64_t order) {
    if (!(node = node_strong(node)))
        return NULL;
    if (order >= node->shape.dims[axis])
        return node_snapshot(node_section(node, axis, 0, 0));
    if (order > MAX_UNROLLED_TERMS)
        return error_null(CLV_ERR_LIMIT, "the order of a difference is at most %d, not %" PRId64,
                          MAX_UNROLLED_TERMS, order);
    Op op = node->dtype == CLV_BOOL ? OP_NOT_EQUAL : OP_SUBTRACT;
    for (int64_t k = 0; k < order; k++)
        node = with_neighbours(op, node, axis);
    return node ? node_snapshot(node) : NULL;
}

/* A vector as one axis of an array of `rank`. */
static Node *laid_along(Node *vector, int axis, int rank) {
    Shape shape = {.rank = rank};
    for (int k = 0; vector && k < rank; k++)
        shape.dims[k] = k == axis ? vector->shape.dims[0] : 1;
    return node_reshape(vector, &shape);
}

/* Samples along an axis, and the distances between them: one for all, or one for each pair. */
typedef struct Sampling {
    Node *samples, *gaps;
    int axis;
} Sampling;

static bool is_uniform(const Sampling *of) {
    return of->gaps->shape.rank == 0;
}

static Node *samples_from(const Sampling *of, int64_t start, int64_t count) {
    return node_section(of->samples, of->axis, start, count);
}

static Node *gaps_from(const Sampling *of, int64_t start, int64_t count) {
    return is_uniform(of) ? of->gaps : node_section(of->gaps, of->axis, start, count);
}

/* The sum of three neighbours, from `start` on, each with its weight. */
static Node *weighted(const Sampling *of, int64_t start, Node *const weights[3]) {
    Node *sum = times(weights[0], samples_from(of, start, 1));
    for (int k = 1; k < 3; k++)
        sum = plus(sum, times(weights[k], samples_from(of, start + k, 1)));
    return sum;
}

/* The slope at one end of the parabola through the three samples there. */
static Node *curved_end(const Sampling *of, bool last) {
    int64_t start = last ? of->samples->shape.dims[of->axis] - 3 : 0;
    double sign = last ? -1 : 1;
    Node *outer = gaps_from(of, start + last, 1);
    Node *inner = gaps_from(of, start + !last, 1);
    Node *end, *middle, *far;
    if (is_uniform(of)) {
        end = over(node_real(-1.5 * sign), outer);
        middle = over(node_real(2 * sign), outer);
        far = over(node_real(-0.5 * sign), outer);
    } else {
        Node *span = plus(outer, inner);
        end = over(plus(times(node_real(2), outer), inner), times(outer, span));
        end = times(node_real(-sign), end);
        middle = times(node_real(sign), over(span, times(outer, inner)));
        far = times(node_real(-sign), over(outer, times(inner, span)));
    }
    return weighted(of, start, (Node *[]){last ? far : end, middle, last ? end : far});
}

static Node *straight_end(const Sampling *of, bool last) {
    int64_t start = last ? of->samples->shape.dims[of->axis] - 2 : 0;
    return over(minus(samples_from(of, start + 1, 1), samples_from(of, start, 1)),
                gaps_from(of, start, 1));
}

static Node *central_differences(const Sampling *of) {
    int64_t count = of->samples->shape.dims[of->axis] - 2;
    Node *before = samples_from(of, 0, count);
    Node *own = samples_from(of, 1, count);
    Node *after = samples_from(of, 2, count);
    if (is_uniform(of))
        return over(minus(after, before), times(node_real(2), of->gaps));
    /* Where all gaps are equal NumPy leaves out a sample's own term, so a NaN does not spoil it. */
    Node *even = node_binary(OP_EQUAL, of->gaps, gaps_from(of, 0, 1));
    even = even ? reduce_all((Reducing){even, 1U << of->axis, 0}) : NULL;
    Node *uneven = node_unary(OP_LOGICAL_NOT, even);
    own = node_where(node_binary(OP_LOGICAL_OR, uneven, node_unary(OP_ISFINITE, own)), own,
                     node_integer(0));
    Node *back = gaps_from(of, 0, count);
    Node *ahead = gaps_from(of, 1, count);
    Node *span = plus(back, ahead);
    return plus(minus(times(over(minus(ahead, back), times(back, ahead)), own),
                      times(over(ahead, times(back, span)), before)),
                times(over(back, times(ahead, span)), after));
}

/* With one spacing and straight ends, every place has the same formula over neighbours that stop at
 * the ends. Unlike a join of three parts, that fuses into whatever reads it. */
static Node *clamped_differences(const Sampling *of) {
    const Shape *shape = &of->samples->shape;
    int64_t length = shape->dims[of->axis];
    Node *after = node_view(of->samples, move_clamp(shape, of->axis, -1, length));
    Node *before = node_view(of->samples, move_clamp(shape, of->axis, 1, length));
    Node *place = node_coordinate(shape, of->axis);
    Node *at_end = node_binary(OP_LOGICAL_OR, node_binary(OP_EQUAL, place, node_integer(0)),
                               node_binary(OP_EQUAL, place, node_weak_integer(length - 1)));
    return over(minus(after, before),
                node_where(at_end, times(node_real(1), of->gaps), times(node_real(2), of->gaps)));
}

static Node *as_inexact(Node *node) {
    return node && dtype_is_integer(node->dtype) ? node_cast(node, CLV_F64) : node_strong(node);
}

Node *node_sampled_derivative(Node *samples, int axis, Node *spacing, int edge_order) {
    if (!spacing || !(samples = as_inexact(samples)))
        return NULL;
    int64_t length = samples->shape.dims[axis];
    if (samples->dtype == CLV_BOOL)
        return error_null(CLV_ERR_TYPE,
                          "bools have no gradient; convert them with clv_astype(...)");
    if (length <= edge_order)
        return error_null(CLV_ERR_SHAPE,
                          "a gradient of edge_order %d needs %d samples, and axis %d has %" PRId64,
                          edge_order, edge_order + 1, axis, length);
    if (spacing->shape.rank > 0 && !shape_equal(&spacing->shape, &(Shape){1, {length}}))
        return error_null(CLV_ERR_SHAPE,
                          "the spacing along axis %d must be one number or %" PRId64
                          " coordinates, not shape %s",
                          axis, length, shape_text(&spacing->shape).text);
    Sampling of = {samples, spacing, axis};
    if (spacing->shape.rank > 0 &&
        !(of.gaps = node_intervals(as_inexact(spacing), axis, samples->shape.rank)))
        return NULL;
    if (is_uniform(&of) && edge_order == 1)
        return node_cast(clamped_differences(&of), samples->dtype);
    Node *(*end)(const Sampling *, bool) = edge_order == 1 ? straight_end : curved_end;
    Value parts[] = {value_plain(node_cast(end(&of, false), samples->dtype)),
                     value_plain(node_cast(central_differences(&of), samples->dtype)),
                     value_plain(node_cast(end(&of, true), samples->dtype))};
    return value_concatenate(COUNT_OF(parts), parts, axis).node;
}

Node *node_intervals(Node *coordinates, int axis, int rank) {
    if (!coordinates)
        return NULL;
    if (coordinates->shape.rank == 1)
        return laid_along(node_differences(coordinates, 0, 1), axis < 0 ? axis + rank : axis, rank);
    int own = axis < 0 ? axis + coordinates->shape.rank : axis;
    if (own < 0 || own >= coordinates->shape.rank)
        return error_null(CLV_ERR_SHAPE, "coordinates of shape %s have no axis %d",
                          shape_text(&coordinates->shape).text, axis);
    return node_differences(coordinates, own, 1);
}

Node *node_trapezoid(Node *samples, int axis, Node *spacing) {
    if (!samples)
        return NULL;
    Node *sides =
        with_neighbours(OP_ADD, node_strong(samples), axis < 0 ? axis + samples->shape.rank : axis);
    Node *areas = over(times(spacing, sides), node_real(2));
    if (!areas)
        return NULL;
    AxisSet axes = 1U << (axis < 0 ? axis + areas->shape.rank : axis);
    Shape rest = shape_without_axes(&areas->shape, axes);
    return node_reshape(reduce_sum((Reducing){areas, axes, 0}), &rest);
}

Node *node_polynomial(Node *coefficients, Node *x) {
    if (!(coefficients = node_strong(coefficients)) || !(x = node_strong(x)))
        return NULL;
    const Shape *shape = &coefficients->shape;
    if (shape->rank == 0)
        return error_null(CLV_ERR_SHAPE, "the coefficients must lie along an axis, not be 0-d");
    if (shape->dims[0] > MAX_UNROLLED_TERMS)
        return error_null(CLV_ERR_LIMIT, "a polynomial has at most %d coefficients, not %" PRId64,
                          MAX_UNROLLED_TERMS, shape->dims[0]);
    Node *sum = node_filled(x->dtype, &x->shape, node_integer(0));
    for (int64_t k = 0; sum && k < shape->dims[0]; k++)
        sum = plus(times(sum, x), node_view(coefficients, move_at(shape, 0, k)));
    return sum;
}
