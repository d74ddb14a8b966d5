/* Helpers for floats, in the notation of lib/codegen/template.h. */

/* x, negated if the sign bit of `sign` is set. */
static T real_with_sign_T(T x, T sign) {
    return as_T(as_U(x) ^ (as_U(sign) & (U)1 << (WIDTH - 1)));
}

/* Unlike fmin and fmax, these keep a NaN in x, and are one instruction on a CPU. */
static T real_at_most_T(T x, T limit) {
    return limit < x ? limit : x;
}

static T real_at_least_T(T x, T limit) {
    return limit > x ? limit : x;
}

/* These four are one instruction each on x86, where PoCL's own take ten to thirty. */
static T real_floor_T(T a) {
#if defined(__SSE4_1__) && __clang_major__ >= 14
    return __builtin_elementwise_floor(a);
#else
    return floor(a);
#endif
}

static T real_ceil_T(T a) {
#if defined(__SSE4_1__) && __clang_major__ >= 14
    return __builtin_elementwise_ceil(a);
#else
    return ceil(a);
#endif
}

static T real_trunc_T(T a) {
#if defined(__SSE4_1__) && __clang_major__ >= 14
    return __builtin_elementwise_trunc(a);
#else
    return trunc(a);
#endif
}

static T real_rint_T(T a) {
#if defined(__SSE4_1__) && __clang_major__ >= 14
    return __builtin_elementwise_roundeven(a);
#else
    return rint(a);
#endif
}

/* PoCL's fmod of double vectors can loop for ever. A small quotient needs no loop: the rounded one
 * is off by one at most, and a fused multiply-add gives the exact remainder. */
static T real_fmod_T(T a, T b) {
    T x = fabs(a);
    T y = fabs(b);
    T quotient = real_trunc_T(x / y);
    if (any_lane_I(!(quotient < (T)BY_TYPE(0x1.0p20, 0x1.0p49) && y < (T)INFINITY))) {
        for (int k = 0; k < LANES; k++)
            ((S *)&a)[k] = fmod(((S *)&a)[k], ((S *)&b)[k]);
        return a;
    }
    T rest = fma(-quotient, y, x);
    quotient += rest < (T)0 ? (T)-1 : rest >= y ? (T)1 : (T)0;
    return copysign(fma(-quotient, y, x), a);
}

/* PoCL's pow of eight doubles at once gives wrong values for some mixtures of operands. */
static T real_power_T(T a, T b) {
#if LANES > 4
    for (int k = 0; k < LANES / 4; k++)
        ((S4 *)&a)[k] = pow(((S4 *)&a)[k], ((S4 *)&b)[k]);
    return a;
#else
    return pow(a, b);
#endif
}

static T real_nextafter_T(T a, T b) {
    I step = (b > a) == (a > (T)0) ? (I)1 : (I)-1;
    T next = a == (T)0 ? copysign(as_T((I)1), b) : as_T(as_I(a) + step);
    return a != a || b != b ? a + b : a == b ? b : next;
}

/* Below a power of two the spacing is half of that above it. */
static T half_nextafter_T(T a, T b) {
    T size = (b > a) == (a > (T)0) ? fabs(a) : fabs(a) * 0x1.fffp-1;
    T spacing = fmax(as_T(as_I(size) & (I)0x7f800000) * 0x1.0p-10, (T)0x1.0p-24);
    T next = copysign(a + copysign(spacing, b - a), a == (T)0 ? b : a);
    next = fabs(a) == (T)INFINITY ? copysign((T)65504, a) : next;
    return a != a || b != b ? a + b : a == b ? a : next;
}

static T real_remainder_T(T a, T b) {
    T rest = real_fmod_T(a, b);
    T signed_rest = (rest < (T)0) != (b < (T)0) ? rest + b : rest;
    return rest == (T)0 ? copysign((T)0, b) : signed_rest;
}

/* Built on the exact remainder, so that it agrees with real_remainder. */
static T real_floor_divide_T(T a, T b) {
    T rest = real_fmod_T(a, b);
    T quotient = (a - rest) / b;
    quotient = rest != (T)0 && (rest < (T)0) != (b < (T)0) ? quotient - (T)1 : quotient;
    T whole = real_floor_T(quotient);
    whole = quotient - whole > (T)0.5 ? whole + (T)1 : whole;
    return b == (T)0 ? a / b : quotient == (T)0 ? copysign((T)0, a / b) : whole;
}

static T real_logaddexp_T(T a, T b) {
    T ratio = BY_SCHEDULE(own_exp_T, exp)(-fabs(a - b));
    T sum = (a > b ? a : b) + BY_SCHEDULE(own_log1p_T, log1p)(ratio);
    return a == b ? a + 0.693147180559945309417 : sum;
}

/* The root of the three sums of squares in lib/graph/norm.c, whose scale this is, in the unit of
 * the greatest sum that is not 0. */
static T real_root_of_sums_T(T large, T middling, T small) {
    T scale = (T)BY_TYPE(0x1.0p-86, 0x1.0p-600);
    T lesser = middling == (T)0 ? small : middling + small * scale * scale;
    return sqrt(large > (T)0 ? large + middling * scale * scale : lesser);
}
