/* Whole and half powers without `pow`, which costs as much as a hundred multiplications.
 *
 * OpenCL allows `pow` 16 ulp, so no form here rounds more than 16 times in all, counting a rounding
 * once for each time that it is multiplied in. Partial results move steadily from the base to the
 * power, so none overflows or underflows unless the power does. */
#include "graph/elementwise.h"
#include "simplify/rewrites.h"

#include <math.h>

enum { GREATEST_POWER = 16, GREATEST_POWER_OF_RECIPROCAL = 8 };

static Node *times(Node *a, Node *b) {
    return node_operation(OP_MULTIPLY, a, b);
}

static Node *of(Op op, Node *a) {
    return node_operation(op, a, NULL);
}

/* By squaring, for a power of 1 or more. */
static Node *whole_power(Node *base, int power) {
    Node *result = NULL;
    for (bool started = false; power > 0; power /= 2) {
        if (power % 2) {
            result = started ? times(result, base) : base;
            started = true;
        }
        if (power > 1)
            base = times(base, base);
    }
    return result;
}

/* A high power of the reciprocal would repeat its rounding too often. */
static Node *inverse_power(Node *base, int power) {
    if (power <= GREATEST_POWER_OF_RECIPROCAL)
        return whole_power(of(OP_RECIPROCAL, base), power);
    Node *half = of(OP_RECIPROCAL, whole_power(base, power / 2));
    Node *even = times(half, half);
    return power % 2 ? node_operation(OP_DIVIDE, even, base) : even;
}

/* base ** (whole + 0.5), or its reciprocal. `pow` takes -0 as 0 and minus infinity as infinity,
 * where `sqrt` does not. Adding 0 mends the first. */
static Node *half_power(Node *base, int whole, bool inverse) {
    clv_dtype dtype = base->dtype;
    Node *radicand = node_operation(OP_ADD, base, node_literal(dtype, 0));
    if (inverse && whole > 0) {
        Node *reciprocal = of(OP_RECIPROCAL, radicand);
        return of(OP_ABS, times(whole_power(reciprocal, whole), of(OP_SQRT, reciprocal)));
    }
    radicand =
        node_ternary(OP_WHERE, node_operation(OP_EQUAL, base, node_literal(dtype, -INFINITY)),
                     node_literal(dtype, INFINITY), radicand);
    /* The reciprocal of a subnormal number overflows, where that of its root does not. */
    return inverse ? of(OP_RECIPROCAL, of(OP_SQRT, radicand))
                   : times(whole_power(radicand, whole), of(OP_SQRT, radicand));
}

static Node *real_power(Node *base, double power) {
    int whole = (int)fabs(power);
    /* NumPy takes the plain root for this one, with its special values. */
    if (power == 0.5)
        return of(OP_SQRT, base);
    if (whole != fabs(power))
        return half_power(base, whole, power < 0);
    return power < 0 ? inverse_power(base, whole) : whole_power(base, whole);
}

static bool is_small(double power, bool real) {
    if (power != 0 && fabs(power) <= GREATEST_POWER && power == trunc(power))
        return real || power > 0;
    return real && power > -GREATEST_POWER_OF_RECIPROCAL && power < GREATEST_POWER &&
           fabs(power - trunc(power)) == 0.5;
}

Node *expand_power(Node *node) {
    if (node->kind != NODE_ELEMENTWISE || node->op != OP_POWER || !node->inputs[1]->constant)
        return node;
    Node *base = node->inputs[0];
    bool real = dtypes[node->dtype].kind == KIND_FLOAT;
    Scalar exponent = node->inputs[1]->value;
    double power = real ? exponent.real : (double)exponent.integer;
    if (!(real || dtype_is_integer(node->dtype)) || !is_small(power, real))
        return node;
    if (node->dtype != CLV_F16)
        return real_power(base, power);
    /* Half precision would round each product. */
    base = node_cast(base, CLV_F32);
    return base ? node_cast(real_power(base, power), CLV_F16) : NULL;
}
