/* Sines, cosines and tangents of floats, in the notation of lib/codegen/template.h.
 *
 * In PoCL, one huge angle in a float vector spoils the results of the small ones beside it, so
 * huge angles go lane by lane. Its vector sin and cos are also slow, so the others go through
 * polynomials, which are within 2 ulp and give the same bits at every lane width. */

/* sin(x + quarters * pi / 2), for x from 0 to 2^17. */
static T circular_wave_T(T x, uint quarters) {
    /* Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
    T shifted = fma(x, (T)0x1.45f306p-1, (T)0x1.8p23);
    T turns = shifted - 0x1.8p23;
    U quadrant = as_U(shifted) + quarters;
    /* pi / 2, in three parts. */
    T r = fma(turns, (T)-0x1.921fb6p0, x);
    r = fma(turns, (T)0x1.777a5cp-25, r);
    r = fma(turns, (T)0x1.ee59dap-50, r);
    T r2 = r * r;
    T odd = fma(fma((T)-0x1.992914p-13, r2, (T)0x1.1106ecp-7), r2, (T)-0x1.555544p-3);
    T even = fma(fma((T)0x1.99d31cp-16, r2, (T)-0x1.6c0bdep-10), r2, (T)0x1.55554ap-5);
    T sine = fma(odd * r2, r, r);
    T cosine = fma(fma(even, r2, (T)-0.5), r2, (T)1);
    return as_T(as_U((quadrant & (U)1) != (U)0 ? cosine : sine) ^ (quadrant & (U)2) << 30);
}

/* Replaces the lanes of `result` whose angles are huge, by their sines or their cosines. */
static T circular_mend_T(T result, T a, uint quarters) {
    for (int k = 0; k < LANES; k++) {
        S angle = ((S *)&a)[k];
        if (fabs(angle) > 0x1.0p17)
            ((S *)&result)[k] = quarters ? cos(angle) : sin(angle);
    }
    return result;
}

static T circular_sin_T(T a) {
    T result = as_T(as_U(circular_wave_T(fabs(a), 0)) ^ (as_U(a) & (U)0x80000000U));
    return any_lane_I(fabs(a) > (T)0x1.0p17) ? circular_mend_T(result, a, 0) : result;
}

static T circular_cos_T(T a) {
    T result = circular_wave_T(fabs(a), 1);
    return any_lane_I(fabs(a) > (T)0x1.0p17) ? circular_mend_T(result, a, 1) : result;
}

static T circular_tan_T(T a) {
    if (!any_lane_I(fabs(a) > (T)0x1.0p17))
        return tan(a);
    for (int k = 0; k < LANES; k++)
        ((S *)&a)[k] = tan(((S *)&a)[k]);
    return a;
}
