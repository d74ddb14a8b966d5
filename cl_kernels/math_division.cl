/* Integer division, in the notation of lib/codegen/template.h.
 *
 * A CPU divides integers one lane at a time, so its vectors multiply by a reciprocal. That depends
 * on the divisor alone, and the compiler moves it out of the loop when the divisor is a scalar. */

/* a / b, for unsigned integers and a b that is not 0. */
static T quotient_by_reciprocal_T(T a, T b) {
#if LANES == 1
    return a / b;
#elif WIDTH == 8
    /* (a + 1) * floor(65535 / b) >> 16 is exact. It takes the factor one byte at a time. */
    W factor = to_W(to_J(65535.5 / to_F(to_J(b))));
    W next = to_W(a) + (W)1;
    return to_T((next * (factor >> 8) + (next * (factor & (W)255) >> 8)) >> 8);
#elif WIDTH == 16
    /* Adding a half keeps the product further from any whole number than its error. */
    return to_T(to_J((to_F(to_J(a)) + 0.5) * (1.0 / to_F(to_J(b)))));
#elif WIDTH == 32
    /* The reciprocal is a little too small. So the first estimate is never too large and has 19
     * good bits, and the second, of what it left, is short by 1 at most. */
    F reciprocal = 0x1.ffffep-1 / to_F(b);
    T quotient = as_T(to_J(to_F(as_J(a >> 1)) * reciprocal)) << 1;
    quotient += as_T(to_J(to_F(a - quotient * b) * reciprocal));
    return integer_choice_T(a - quotient * b >= b, quotient + (T)1, quotient);
#else
    /* The high half of the product with 2^64 / b is short by 1 at most. */
    T reciprocal = ~(T)0 / b;
    T low = (T)0xffffffffU;
    T middle = (a >> 32) * (reciprocal & low) + ((a & low) * (reciprocal & low) >> 32);
    T other = (a & low) * (reciprocal >> 32) + (middle & low);
    T quotient = (a >> 32) * (reciprocal >> 32) + (middle >> 32) + (other >> 32);
    return integer_choice_T(a - quotient * b >= b, quotient + (T)1, quotient);
#endif
}

/* Division by 0 traps or differs between devices, so it divides by 1. */
static T unsigned_quotient_T(T a, T b) {
    T divisor = integer_choice_T(b == (T)0, (T)1, b);
    return BY_SCHEDULE(quotient_by_reciprocal_T(a, divisor), a / divisor);
}

static T unsigned_divide_T(T a, T b) {
    T quotient = unsigned_quotient_T(a, b);
    return b == (T)0 ? (T)0 : quotient;
}

static T unsigned_remainder_T(T a, T b) {
    T rest = WRAP(BITS(a) - BITS(unsigned_quotient_T(a, b)) * BITS(b));
    return b == (T)0 ? (T)0 : rest;
}

/* The size of any signed integer, even the least, fits in the unsigned type. */
static U signed_size_T(T a) {
    return as_U(integer_choice_T(a < (T)0, WRAP(-BITS(a)), a));
}

/* For sizes x and y with x > 0, floor(-x / y) is the complement of (x - 1) / y. */
static T signed_floor_divide_T(T a, T b) {
    T flip = (a ^ b) < (T)0 && a != (T)0 ? (T)-1 : (T)0;
    T quotient = as_T(unsigned_quotient_U(signed_size_T(a) + as_U(flip), signed_size_T(b))) ^ flip;
    return b == (T)0 ? (T)0 : quotient;
}

static T signed_remainder_T(T a, T b) {
    T rest = WRAP(BITS(a) - BITS(signed_floor_divide_T(a, b)) * BITS(b));
    return b == (T)0 ? (T)0 : rest;
}

static T signed_fmod_T(T a, T b) {
    T rest = as_T(unsigned_remainder_U(signed_size_T(a), signed_size_T(b)));
    return a < (T)0 ? WRAP(-BITS(rest)) : rest;
}
