/* A norm is worked out on elements that are scaled to a safe size. The result is their norm, called
 * the root, times the unit that undoes the scale.
 *
 * The chain rule would multiply a cotangent by that unit and could overflow. So the last step is an
 * OP_NORM of the root, the unit and the order, whose gradient goes straight to the elements. Its
 * rule finds them through the second inputs of two OP_AS_IF nodes: one from the root to a sum, and
 * one from that sum's terms to the elements. */
#include "graph/norm.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"

#include <float.h>
#include <math.h>

enum { ROOT, UNIT, ORDER };

static bool is_single(const Node *node) {
    return dtypes[node->dtype].real == CLV_F32;
}

static Node *sum_standing_for(Node *terms, Node *elements, AxisSet axes) {
    return node_reduce(node_binary(OP_AS_IF, terms, elements), REDUCE_SUM, axes);
}

static Node *finish(Node *root, Node *sum, Node *unit, double order) {
    return node_apply(OP_NORM,
                      (Node *[]){node_binary(OP_AS_IF, root, sum), unit, node_weak_real(order)});
}

static Node *compare(Op op, Node *node, double number) {
    return node_binary(op, node, node_real(number));
}

static Node *scaled_square(Node *condition, Node *value, double scale) {
    return node_unary(
        OP_SQUARE,
        node_binary(OP_MULTIPLY, node_where(condition, value, node_real(0)), node_real(scale)));
}

/* The square of each number is in one of these, and the other two are 0. */
typedef struct Squares {
    Node *large, *middling, *small;
} Squares;

static Squares squares_by_size(Node *values, double scale) {
    Node *sizes = node_unary(OP_ABS, values);
    Node *large = compare(OP_GREATER, sizes, sqrt(scale));
    Node *small = compare(OP_LESS, sizes, 1 / sqrt(scale));
    Node *middling = node_where(node_binary(OP_LOGICAL_OR, large, small), node_real(0), values);
    return (Squares){scaled_square(large, values, 1 / scale), node_unary(OP_SQUARE, middling),
                     scaled_square(small, values, scale)};
}

/* Blue's method: numbers of three sizes have a sum each, and no sum waits for another. The scale
 * keeps every square normal, with room for 2^42 of them. cl_kernels/math_real.cl has it too. */
static Node *euclidean_norm(Node *values, Node *elements, AxisSet axes) {
    double scale = is_single(values) ? 0x1p86 : 0x1p600;
    Squares terms =
        squares_by_size(node_is_complex(values) ? node_unary(OP_REAL, values) : values, scale);
    if (node_is_complex(values)) {
        Squares more = squares_by_size(node_unary(OP_IMAG, values), scale);
        terms = (Squares){node_binary(OP_ADD, terms.large, more.large),
                          node_binary(OP_ADD, terms.middling, more.middling),
                          node_binary(OP_ADD, terms.small, more.small)};
    }
    Node *large = node_reduce(terms.large, REDUCE_SUM, axes);
    Node *middling = sum_standing_for(terms.middling, elements, axes);
    Node *small = node_reduce(terms.small, REDUCE_SUM, axes);
    Node *one = node_cast(node_real(1), elements->dtype);
    Node *unit = node_where(compare(OP_GREATER, large, 0), node_real(scale),
                            node_where(compare(OP_EQUAL, middling, 0), node_real(1 / scale), one));
    return finish(node_apply(OP_ROOT_OF_SUMS, (Node *[]){large, middling, small}), middling, unit,
                  2);
}

/* The unit is the magnitude whose power is greatest. An order between -1 and 1 needs no unit, since
 * its powers are nearer to 1 than the magnitudes are. */
static Node *norm_by_powers(Node *elements, AxisSet axes, double order) {
    Node *sizes = node_unary(OP_ABS, elements);
    Node *unit = node_real(1);
    if (fabs(order) >= 1) {
        Node *extreme = node_reduce(sizes, order > 0 ? REDUCE_MAX : REDUCE_MIN, axes);
        Node *usable = node_binary(OP_LOGICAL_AND, extreme, node_unary(OP_ISFINITE, extreme));
        unit = node_where(usable, extreme, unit);
        sizes = node_binary(OP_DIVIDE, sizes, unit);
    }
    Node *sum =
        sum_standing_for(node_binary(OP_POWER, sizes, node_weak_real(order)), elements, axes);
    return finish(node_binary(OP_POWER, sum, node_weak_real(1 / order)), sum, unit, order);
}

Node *node_norm(Node *values, AxisSet axes, double order) {
    Node *elements = values && node_is_complex(values) ? node_unary(OP_ABS, values) : values;
    if (!elements)
        return NULL;
    return order == 2 ? euclidean_norm(values, elements, axes)
                      : norm_by_powers(elements, axes, order);
}

Node *norm_elements(const Node *norm) {
    const Node *sum = norm->inputs[ROOT]->inputs[1];
    return sum->inputs[0]->inputs[1];
}

/* Each element divided by the norm. Where the norm overflowed or is subnormal, it divides by the
 * unit and then by the root. */
static Node *shares(Node *norm) {
    Node *tiny = compare(OP_LESS, norm, is_single(norm) ? FLT_MIN : DBL_MIN);
    Node *unfit = node_binary(OP_LOGICAL_OR, tiny, node_unary(OP_ISINF, norm));
    Node *unit = node_where(unfit, node_unary(OP_STOP_GRADIENT, norm->inputs[UNIT]), node_real(1));
    Node *root = node_where(unfit, node_unary(OP_STOP_GRADIENT, norm->inputs[ROOT]), norm);
    return node_binary(OP_DIVIDE, node_binary(OP_DIVIDE, norm_elements(norm), unit), root);
}

NormSlope norm_slope(Node *norm) {
    double order = norm->inputs[ORDER]->value.real;
    if (order == 2)
        return (NormSlope){shares(norm), node_broadcast(norm, &norm_elements(norm)->shape)};
    Node *elements = norm_elements(norm);
    Node *power =
        node_binary(OP_POWER, node_unary(OP_ABS, shares(norm)), node_weak_real(order - 1));
    return (NormSlope){node_binary(OP_MULTIPLY, node_unary(OP_SIGN, elements), power),
                       node_binary(OP_LOGICAL_AND, elements, norm)};
}
