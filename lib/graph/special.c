#include "graph/special.h"

#include "base/error.h"
#include "base/float_format.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "graph/statistics.h"

#include <math.h>

Node *node_from_complex_parts(Node *real, Node *imag) {
    if (!real)
        return NULL;
    clv_dtype dtype = dtype_promote(real->dtype, CLV_C64);
    return node_binary(OP_FROM_PARTS, node_cast(real, dtype), node_cast(imag, dtype));
}

Node *node_angle(Node *node) {
    if (node && node_is_complex(node))
        return node_binary(OP_ATAN2, node_unary(OP_IMAG, node), node_unary(OP_REAL, node));
    return node_binary(OP_ATAN2, node_integer(0), node);
}

/* Near 0 the derivative of sin(y) / y is lost to cancellation, so a series takes its place. Within
 * its reach, the first term that it leaves out is below the last place of a double. */
Node *node_sinc(Node *node) {
    enum { TERMS = 5 };
    const double reach = 0.25;
    Node *y = node_binary(OP_MULTIPLY, node_real(M_PI), node);
    Node *square = node_unary(OP_SQUARE, y);
    Node *series = node_real(1);
    for (int k = TERMS; k > 0; k--) {
        Node *ratio = node_binary(OP_MULTIPLY, square, node_real(1.0 / (2 * k * (2 * k + 1))));
        series = node_binary(OP_SUBTRACT, node_real(1), node_binary(OP_MULTIPLY, ratio, series));
    }
    return node_where(node_binary(OP_LESS, node_unary(OP_ABS, y), node_real(reach)), series,
                      node_binary(OP_DIVIDE, node_unary(OP_SIN, y), y));
}

/* NumPy's own steps, so that the bits agree. */
Node *node_round_to(Node *node, int64_t decimals) {
    if (!node)
        return NULL;
    bool whole = dtype_is_integer(node->dtype);
    if (decimals == 0 || (decimals > 0 && whole))
        return node_unary(OP_ROUND, node);
    if (node->dtype == CLV_BOOL)
        return error_null(CLV_ERR_TYPE, "with decimals, round takes numbers, not bools");
    if (node_is_complex(node))
        return node_from_complex_parts(node_round_to(node_unary(OP_REAL, node), decimals),
                                       node_round_to(node_unary(OP_IMAG, node), decimals));
    Node *scale = node_weak_real(pow(10, fabs((double)decimals)));
    Node *scaled = node_binary(decimals > 0 ? OP_MULTIPLY : OP_DIVIDE, node, scale);
    Node *rounded =
        node_binary(decimals > 0 ? OP_DIVIDE : OP_MULTIPLY, node_unary(OP_ROUND, scaled), scale);
    return whole ? node_cast(rounded, node->dtype) : rounded;
}

static Node *replaced(Node *node, Node *found, Node *replacement) {
    if (!node || !replacement)
        return NULL;
    Shape joint;
    if (shape_broadcast(&node->shape, &replacement->shape, &joint) ||
        !shape_equal(&joint, &node->shape))
        return error_null(CLV_ERR_SHAPE, "a replacement of shape %s does not broadcast to %s",
                          shape_text(&replacement->shape).text, shape_text(&node->shape).text);
    bool keeps_type = replacement->weak && !node_is_complex(replacement);
    return node_where(found, keeps_type ? replacement : node_cast(replacement, node->dtype), node);
}

Node *node_without_specials(Node *node, Node *nan, Node *positive, Node *negative) {
    if (!node || dtypes[node->dtype].kind < KIND_FLOAT)
        return node ? node_snapshot(node) : NULL;
    if (node_is_complex(node))
        return node_from_complex_parts(
            node_without_specials(node_unary(OP_REAL, node), nan, positive, negative),
            node_without_specials(node_unary(OP_IMAG, node), nan, positive, negative));
    Node *result = replaced(node, node_unary(OP_ISNAN, node), nan);
    result = replaced(result, node_binary(OP_EQUAL, node, node_weak_real(INFINITY)), positive);
    return replaced(result, node_binary(OP_EQUAL, node, node_weak_real(-INFINITY)), negative);
}

Node *node_finite_limit(const Node *node, double sign) {
    return node ? node_weak_real(sign * float_greatest(float_format(node->dtype))) : NULL;
}

Node *node_select(size_t count, Node *const *conditions, Node *const *choices) {
    clv_dtype dtype = node_result_type(count + 1, choices);
    Node *result = node_cast(choices[count], dtype);
    for (size_t k = count; result && k-- > 0;) {
        if (conditions[k]->dtype != CLV_BOOL)
            return error_null(CLV_ERR_TYPE, "condition %zu must be bool, not %s", k,
                              dtypes[conditions[k]->dtype].name);
        result = node_where(conditions[k], node_cast(choices[k], dtype), result);
    }
    return result;
}

Node *node_array_equal(Node *a, Node *b, bool equal_nan) {
    if (!(a = node_strong(a)) || !(b = node_strong(b)))
        return NULL;
    if (!shape_equal(&a->shape, &b->shape))
        return node_literal(CLV_BOOL, 0);
    Node *same = node_binary(OP_EQUAL, a, b);
    if (equal_nan)
        same = node_binary(
            OP_LOGICAL_OR, same,
            node_binary(OP_LOGICAL_AND, node_unary(OP_ISNAN, a), node_unary(OP_ISNAN, b)));
    AxisSet all = (1U << a->shape.rank) - 1;
    return same ? node_reshape(reduce_all((Reducing){same, all, 0}), &(Shape){0}) : NULL;
}

Node *node_isclose(Node *a, Node *b, const Closeness *closeness) {
    /* Integers would wrap when subtracted. */
    if (dtypes[b->dtype].kind < KIND_FLOAT)
        b = node_binary(OP_MULTIPLY, b, node_real(1));
    Node *slack =
        node_binary(OP_MULTIPLY, node_weak_real(closeness->relative), node_unary(OP_ABS, b));
    Node *within = node_binary(OP_LESS_EQUAL, node_unary(OP_ABS, node_binary(OP_SUBTRACT, a, b)),
                               node_binary(OP_ADD, node_weak_real(closeness->absolute), slack));
    Node *close = node_binary(OP_LOGICAL_AND, within, node_unary(OP_ISFINITE, b));
    close = node_binary(OP_LOGICAL_OR, close, node_binary(OP_EQUAL, a, b));
    if (!closeness->equal_nan)
        return close;
    Node *both_nan = node_binary(OP_LOGICAL_AND, node_unary(OP_ISNAN, a), node_unary(OP_ISNAN, b));
    return node_binary(OP_LOGICAL_OR, close, both_nan);
}
