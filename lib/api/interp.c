/* Linear interpolation. A search finds the interval of each x, and those form one index table. The
 * rest is elementwise arithmetic on views through that table. */
#include "api/call.h"
#include "api/take.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/lines.h"
#include "graph/order.h"
#include "graph/sequence.h"
#include "graph/special.h"

#include <math.h>

/* All in the working precision. `left` and `right` are what lies outside the points. */
typedef struct Curve {
    Node *x, *xp, *fp, *left, *right;
} Curve;

static Node *element(Node *vector, int64_t index) {
    return vector ? node_view(vector, move_at(&vector->shape, 0, index)) : NULL;
}

static bool prepare(const clv_context *context, clv_array *x, clv_array *xp, clv_array *fp,
                    Curve *curve) {
    *curve = (Curve){handle_node(x), handle_node(xp), handle_node(fp), NULL, NULL};
    if (!curve->x || !curve->xp || !curve->fp)
        return false;
    const Shape *points = &curve->xp->shape;
    if (points->rank != 1 || points->dims[0] == 0 || !shape_equal(points, &curve->fp->shape)) {
        error_set(CLV_ERR_SHAPE,
                  "interp takes its points as two vectors of one length, 1 or more, not %s and %s",
                  shape_text(points).text, shape_text(&curve->fp->shape).text);
        return false;
    }
    clv_dtype real = context_widest_float(context);
    bool two_parts = dtypes[curve->fp->dtype].kind == KIND_COMPLEX;
    curve->x = node_cast(curve->x, real);
    curve->xp = node_cast(curve->xp, real);
    curve->fp = node_cast(curve->fp, two_parts ? dtype_promote(real, CLV_C64) : real);
    curve->left = element(curve->fp, 0);
    curve->right = element(curve->fp, points->dims[0] - 1);
    return curve->x && curve->xp && curve->left && curve->right;
}

/* The value at the start (0) or the end (1) of each x's interval. */
static Node *at_end(Node *values, const Map *intervals, int end) {
    return values ? node_view(node_section(values, 0, end, values->shape.dims[0] - 1), intervals)
                  : NULL;
}

static Node *along_line(Node *slope, Node *x, Node *from, Node *height) {
    return node_binary(OP_ADD, node_binary(OP_MULTIPLY, slope, node_binary(OP_SUBTRACT, x, from)),
                       height);
}

/* Interpolates real `heights`, for each x between the first point and the last. If a height is
 * infinite, the line from one end of its interval gives NaN; NumPy then tries from the other
 * end. */
static Node *between(const Curve *curve, Node *heights, const Map *intervals) {
    Node *x = curve->x;
    Node *x0 = at_end(curve->xp, intervals, 0);
    Node *x1 = at_end(curve->xp, intervals, 1);
    Node *f0 = at_end(heights, intervals, 0);
    Node *f1 = at_end(heights, intervals, 1);
    Node *slope =
        node_binary(OP_DIVIDE, node_binary(OP_SUBTRACT, f1, f0), node_binary(OP_SUBTRACT, x1, x0));
    Node *forward = along_line(slope, x, x0, f0);
    Node *backward = along_line(slope, x, x1, f1);
    Node *level =
        node_binary(OP_LOGICAL_AND, node_unary(OP_ISNAN, backward), node_binary(OP_EQUAL, f0, f1));
    Node *rescued =
        node_where(node_binary(OP_LOGICAL_OR, node_binary(OP_EQUAL, x, x0), level), f0, backward);
    Node *inside = node_where(node_unary(OP_ISNAN, forward), rescued, forward);
    return node_where(node_binary(OP_EQUAL, x, x1), f1, inside);
}

/* The map from each x to its interval. Only the inner points are searched, so an x outside the
 * points gets the first interval or the last. */
static const Map *find_intervals(Executor *executor, const Curve *curve) {
    Shape intervals = {1, {curve->xp->shape.dims[0] - 1}};
    Node *inner = node_section(curve->xp, 0, 1, intervals.dims[0] - 1);
    Node *found = node_search(inner, curve->x, curve->x->dtype, true);
    AxisIndex index = capture_axis(executor, &intervals, 0, found, INDEX_VALID);
    return index.table ? checked_gather(&intervals, 1, &index, &index.shape, 0) : NULL;
}

static Node *interpolate(Executor *executor, const Curve *curve) {
    if (!curve->x || !curve->xp || !curve->fp)
        return NULL;
    int64_t count = curve->xp->shape.dims[0];
    Node *x = curve->x;
    Node *value = element(curve->fp, 0);
    if (count > 1) {
        const Map *intervals = find_intervals(executor, curve);
        if (dtypes[curve->fp->dtype].kind == KIND_COMPLEX)
            value =
                node_from_complex_parts(between(curve, node_unary(OP_REAL, curve->fp), intervals),
                                        between(curve, node_unary(OP_IMAG, curve->fp), intervals));
        else
            value = between(curve, curve->fp, intervals);
        value = node_where(node_unary(OP_ISNAN, x), node_real(NAN), value);
    }
    value = node_where(node_binary(OP_LESS, x, element(curve->xp, 0)), curve->left, value);
    return node_where(node_binary(OP_GREATER, x, element(curve->xp, count - 1)), curve->right,
                      value);
}

clv_array *clv_interp(clv_array *x, clv_array *xp, clv_array *fp) {
    CALL(call);
    Curve curve;
    if (!call_begin(&call, CLV_ARRAYS(x, xp, fp)) || !prepare(call.context, x, xp, fp, &curve))
        return NULL;
    return call_return_node(&call, interpolate(call.executor, &curve));
}

clv_array *clv_interp_with(clv_array *x, clv_array *xp, clv_array *fp, clv_array *left,
                           clv_array *right) {
    CALL(call);
    Curve curve;
    if (!call_begin(&call, CLV_ARRAYS(x, xp, fp, left, right)) ||
        !prepare(call.context, x, xp, fp, &curve))
        return NULL;
    if (clv_rank(left) != 0 || clv_rank(right) != 0)
        return error_null(CLV_ERR_SHAPE, "left and right must each be one number");
    curve.left = node_cast(handle_node(left), curve.fp->dtype);
    curve.right = node_cast(handle_node(right), curve.fp->dtype);
    return call_return_node(&call, interpolate(call.executor, &curve));
}

/* A vector between copies of its last and first elements, which are moved outwards by `shift`. */
static Node *wrapped(Node *vector, Node *shift) {
    if (!vector || !shift)
        return NULL;
    Node *last = node_section(vector, 0, vector->shape.dims[0] - 1, 1);
    Value parts[] = {value_plain(node_binary(OP_SUBTRACT, last, shift)), value_plain(vector),
                     value_plain(node_binary(OP_ADD, node_section(vector, 0, 0, 1), shift))};
    return value_concatenate(COUNT_OF(parts), parts, 0).node;
}

clv_array *clv_interp_periodic(clv_array *x, clv_array *xp, clv_array *fp, double period) {
    CALL(call);
    Curve curve;
    if (!call_begin(&call, CLV_ARRAYS(x, xp, fp)) || !prepare(call.context, x, xp, fp, &curve))
        return NULL;
    if (period == 0 || isnan(period))
        return error_null(CLV_ERR_ARGUMENT, "the period can't be %g", period);
    Node *length = node_weak_real(fabs(period));
    Node *phases = node_binary(OP_REMAINDER, curve.xp, length);
    Node *ranks = node_inverse_order(node_argsort(phases, 0), 0);
    curve.x = node_binary(OP_REMAINDER, curve.x, length);
    curve.xp = wrapped(node_place(phases, ranks, 0), length);
    curve.fp = wrapped(node_place(curve.fp, ranks, 0), node_integer(0));
    return call_return_node(&call, interpolate(call.executor, &curve));
}
