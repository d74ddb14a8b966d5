/* Helpers for integers, in the notation of lib/codegen/template.h. */

/* Whether a comparison holds in any lane. PoCL's `any` tests one lane at a time. */
static int any_lane_T(T a) {
#if LANES >= 4 && defined(__SSE4_1__) && __clang_major__ >= 14
    return __builtin_reduce_or(a) != 0;
#elif LANES >= 4
    S4 four = ((S4 *)&a)[0];
    for (int k = 1; k < LANES / 4; k++)
        four |= ((S4 *)&a)[k];
    return (four.x | four.y | four.z | four.w) != 0;
#elif LANES == 2
    return (a.x | a.y) != 0;
#else
    return a != 0;
#endif
}

/* `condition ? a : b`. Optimisers turn that into an absolute value, or a mask into 0 or 1, and
 * Oclgrind gets both wrong. */
static T integer_choice_T(I condition, T a, T b) {
    return select(b, a, condition);
}

/* a >> b, for a b below WIDTH. x86 has no shifts of bytes, but can multiply 16-bit lanes. */
static T shift_by_product_T(T a, T b) {
#if WIDTH == 8 && LANES > 1
    return as_T(to_U(to_W(a) * ((W)256 >> to_W(b)) >> 8));
#else
    return a >> b;
#endif
}

static T integer_shift_right_T(T a, T b) {
    return BY_SCHEDULE(shift_by_product_T(a, b), a >> b);
}

/* For an exponent that is not negative. */
static T integer_power_T(T base, T exponent) {
    T result = (T)1;
    while (any_lane_I(exponent != (T)0)) {
        result = (exponent & (T)1) != (T)0 ? WRAP(BITS(result) * BITS(base)) : result;
        base = WRAP(BITS(base) * BITS(base));
        exponent = exponent >> 1;
    }
    return result;
}

/* A negative power truncates to 0, except for 1 and -1, where only its parity counts. */
static T signed_power_T(T a, T b) {
    T power = integer_power_T(a, b < (T)0 ? (T)(b & (T)1) : b);
    return b < (T)0 && a != (T)1 && a != (T)-1 ? (T)0 : power;
}

/* Four rounds of Threefry, with these rotations, and the key injection that follows them. */
static void threefry_rounds_T(T *x, int4 turns, T key0, T key1) {
    x[0] += x[1];
    x[1] = rotate(x[1], (T)turns.x) ^ x[0];
    x[0] += x[1];
    x[1] = rotate(x[1], (T)turns.y) ^ x[0];
    x[0] += x[1];
    x[1] = rotate(x[1], (T)turns.z) ^ x[0];
    x[0] += x[1];
    x[1] = rotate(x[1], (T)turns.w) ^ x[0];
    x[0] += key0;
    x[1] += key1;
}

/* Threefry-2x32-20. T is ulong, so H is uint. */
static T threefry_T(T counter, T key) {
    int4 even = (int4)(13, 15, 26, 6);
    int4 odd = (int4)(17, 29, 16, 24);
    H key0 = to_H(key);
    H key1 = to_H(key >> 32);
    H key2 = key0 ^ key1 ^ (H)0x1BD11BDAU;
    H x[2] = {to_H(counter) + key0, to_H(counter >> 32) + key1};
    threefry_rounds_H(x, even, key1, key2 + (H)1);
    threefry_rounds_H(x, odd, key2, key0 + (H)2);
    threefry_rounds_H(x, even, key0, key1 + (H)3);
    threefry_rounds_H(x, odd, key1, key2 + (H)4);
    threefry_rounds_H(x, even, key2, key0 + (H)5);
    return to_T(x[0]) | to_T(x[1]) << 32;
}
