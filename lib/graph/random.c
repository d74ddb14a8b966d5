#include "graph/random.h"

#include "graph/elementwise.h"
#include "graph/sequence.h"

#include <float.h>
#include <math.h>

enum { HALF_MANTISSA_DIGITS = 11 };

static Node *word(uint64_t value) {
    return node_constant(CLV_U64, (Scalar){.integer = (int64_t)value});
}

Node *random_key(uint64_t seed, Node *stream) {
    if (!stream)
        return word(seed);
    /* A negative host integer wraps as a device's does, once it has a type of its own. */
    return node_binary(OP_THREEFRY, node_cast(node_strong(stream), CLV_U64), word(seed));
}

/* 64 random bits for each element. With `second`, 64 others, from counters with the top bit set,
 * which no position has. */
static Node *draw(const Shape *shape, Node *key, bool second) {
    Node *counter = node_cast(node_counting(shape), CLV_U64);
    if (second)
        counter = node_binary(OP_BITWISE_OR, counter, word((uint64_t)1 << 63));
    return node_binary(OP_THREEFRY, counter, key);
}

Node *random_bits(const Shape *shape, Node *key) {
    return draw(shape, key, false);
}

static Node *top_bits(Node *bits, int count) {
    return node_binary(OP_RIGHT_SHIFT, bits, node_integer(64 - count));
}

static Node *low_half(Node *bits) {
    return node_binary(OP_BITWISE_AND, bits, node_integer(UINT32_MAX));
}

/* An integer of `digits` bits as a fraction of 1. */
static Node *fraction(Node *integer, int digits, clv_dtype dtype) {
    /* Vector units convert 32-bit integers far faster. */
    if (digits <= 32)
        integer = node_cast(integer, CLV_U32);
    return node_binary(OP_MULTIPLY, node_cast(integer, dtype), node_real(ldexp(1, -digits)));
}

/* Takes only the bits that the type holds exactly, so nothing rounds up to 1. */
static Node *unit_interval(Node *bits, clv_dtype dtype) {
    int digits = dtype == CLV_F64 ? DBL_MANT_DIG : FLT_MANT_DIG;
    if (dtype == CLV_F16)
        digits = HALF_MANTISSA_DIGITS;
    return fraction(top_bits(bits, digits), digits, dtype);
}

Node *random_uniform(clv_dtype dtype, const Shape *shape, Node *key) {
    return unit_interval(random_bits(shape, key), dtype);
}

/* Box and Muller's transform of a number in (0, 1] and one in [0, 1]. */
Node *random_normal(clv_dtype dtype, const Shape *shape, Node *key) {
    Node *bits = random_bits(shape, key);
    Node *tail;
    Node *turn;
    if (dtype == CLV_F64) {
        tail = node_binary(OP_SUBTRACT, node_real(1), unit_interval(bits, dtype));
        turn = unit_interval(draw(shape, key, true), dtype);
    } else {
        tail =
            fraction(node_binary(OP_BITWISE_OR, top_bits(bits, 32), node_integer(1)), 32, CLV_F32);
        turn = fraction(low_half(bits), 32, CLV_F32);
    }
    Node *radius =
        node_unary(OP_SQRT, node_binary(OP_MULTIPLY, node_real(-2), node_unary(OP_LOG, tail)));
    Node *cosine = node_unary(OP_COS, node_binary(OP_MULTIPLY, turn, node_real(2 * M_PI)));
    return node_cast(node_binary(OP_MULTIPLY, radius, cosine), dtype);
}

/* The upper 64 bits of a product, by long multiplication of halves. */
static Node *multiply_high(Node *a, uint64_t b) {
    Node *low = low_half(a);
    Node *high = top_bits(a, 32);
    Node *b_low = word(b & UINT32_MAX);
    Node *b_high = word(b >> 32);
    Node *middle = node_binary(OP_ADD, node_binary(OP_MULTIPLY, high, b_low),
                               top_bits(node_binary(OP_MULTIPLY, low, b_low), 32));
    Node *other = node_binary(OP_ADD, node_binary(OP_MULTIPLY, low, b_high), low_half(middle));
    Node *carried = node_binary(OP_ADD, top_bits(middle, 32), top_bits(other, 32));
    return node_binary(OP_ADD, node_binary(OP_MULTIPLY, high, b_high), carried);
}

/* Scales a random fraction by the bound. The fraction has at least 32 bits more than the bound, so
 * no value is favoured by more than one part in 2^32. */
Node *random_below(uint64_t bound, const Shape *shape, Node *key) {
    Node *bits = random_bits(shape, key);
    Node *whole = multiply_high(bits, bound);
    if (bound <= UINT32_MAX)
        return whole;
    Node *rest = node_binary(OP_MULTIPLY, bits, word(bound));
    Node *sum = node_binary(OP_ADD, rest, multiply_high(draw(shape, key, true), bound));
    return node_binary(OP_ADD, whole, node_binary(OP_LESS, sum, rest));
}
