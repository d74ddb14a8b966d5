/* Circular functions and their inverses, in the notation of lib/codegen/template.h.
 * math_exponential.cl says how the polynomials were fitted.
 *
 * In PoCL, one huge angle in a float vector spoils the results of the small ones beside it, so
 * huge angles go lane by lane. Its vector functions are also slow, so the others go through
 * polynomials, which give the same bits at every lane width. */

static I circular_is_huge_T(T a) {
    return fabs(a) > (T)BY_TYPE(0x1.0p17, 0x1.0p40);
}

/* Splits x into quarter turns and a rest, and sets the sine and cosine of the rest. The number of
 * turns is in the low bits of the result. */
static U circular_split_T(T x, T *sine, T *cosine) {
    T rounded = fma(x, (T)0x1.45f306dc9c883p-1, (T)ROUNDER);
    T turns = rounded - ROUNDER;
    /* pi / 2, in three parts. */
    T r = fma(turns, (T)-0x1.921fb54442d18p0, x);
    r = fma(turns, (T)BY_TYPE(0x1.777a5cp-25, -0x1.1a62633145c07p-54), r);
    r = fma(turns, (T)BY_TYPE(0x1.ee59dap-50, 0x1.f1976b7ed8fbcp-110), r);
    T z = r * r;
    T odd =
        BY_TYPE(POLYNOMIAL(z, -0.16666655, 0.008332191, -0.00019518573),
                POLYNOMIAL(z, -0.16666666666666632, 0.00833333333332246, -0.00019841269829818904,
                           2.755731368961514e-06, -2.5050757036460675e-08, 1.5896700198452814e-10));
    T even = BY_TYPE(POLYNOMIAL(z, 0.041666646, -0.0013887312, 2.4432742e-05),
                     POLYNOMIAL(z, 0.041666666666666595, -0.0013888888888873435,
                                2.480158728909185e-05, -2.7557314247853284e-07,
                                2.0875709913996067e-09, -1.1358989776800571e-11));
    *sine = fma(odd * z, r, r);
    *cosine = fma(fma(even, z, (T)-0.5), z, (T)1);
    return as_U(rounded);
}

/* sin(|a| + quarters * pi / 2) */
static T circular_wave_T(T a, uint quarters) {
    T sine, cosine;
    U quadrant = circular_split_T(fabs(a), &sine, &cosine) + (U)quarters;
    return as_T(as_U((quadrant & (U)1) != (U)0 ? cosine : sine) ^ quadrant >> 1 << (WIDTH - 1));
}

/* Replaces the lanes of `result` whose angles are huge, by their sines or their cosines. */
static T circular_mend_T(T result, T a, uint quarters) {
    I huge = circular_is_huge_T(a);
    T mask = huge ? (T)1 : (T)0;
    for (int k = 0; k < LANES; k++) {
        S angle = ((S *)&a)[k];
        if (((S *)&mask)[k] != 0)
            ((S *)&result)[k] = quarters ? cos(angle) : sin(angle);
    }
    return result;
}

static T own_sin_T(T a) {
    T result = real_with_sign_T(circular_wave_T(a, 0), a);
    return any_lane_I(circular_is_huge_T(a)) ? circular_mend_T(result, a, 0) : result;
}

static T own_cos_T(T a) {
    T result = circular_wave_T(a, 1);
    return any_lane_I(circular_is_huge_T(a)) ? circular_mend_T(result, a, 1) : result;
}

static T tan_by_lanes_T(T a) {
    for (int k = 0; k < LANES; k++)
        ((S *)&a)[k] = tan(((S *)&a)[k]);
    return a;
}

static T guarded_tan_T(T a) {
    return any_lane_I(circular_is_huge_T(a)) ? tan_by_lanes_T(a) : tan(a);
}

static T own_tan_T(T a) {
    T sine, cosine;
    I odd = (circular_split_T(fabs(a), &sine, &cosine) & (U)1) != (U)0;
    T result = real_with_sign_T((odd ? -cosine : sine) / (odd ? sine : cosine), a);
    I huge = circular_is_huge_T(a);
    return any_lane_I(huge) ? (huge ? tan_by_lanes_T(a) : result) : result;
}

/* quarters * pi / 2 - angle, with pi / 2 in two parts. */
static T circular_complement_T(T quarters, T angle) {
    T small = fma(quarters, (T)BY_TYPE(-0x1.777a5cp-25, 0x1.1a62633145c07p-54), -angle);
    return fma(quarters, (T)0x1.921fb54442d18p0, small);
}

/* For t from 0 to 1. */
static T atan_series_T(T t) {
    T z = t * t;
    T series =
        BY_TYPE(POLYNOMIAL(z, -0.33333153, 0.19993758, -0.14210877, 0.106651455, -0.07550174,
                           0.043186344, -0.016351797, 0.0029166255),
                POLYNOMIAL(z, -0.33333333333333065, 0.19999999999951096, -0.1428571428255647,
                           0.1111111100650744, -0.09090906994109632, 0.07692279737908074,
                           -0.06666403242927296, 0.05880523029918303, -0.05253497463471313,
                           0.047222511796074104, -0.04218993932605174, 0.03663816100684595,
                           -0.029897937915949236, 0.0219776027779086, -0.01389374746559446,
                           0.007191688185212763, -0.002882442994410095, 0.0008304483898483155,
                           -0.00015197178150234413, 1.3206146195071415e-05));
    return fma(t * z, series, t);
}

static T own_atan_T(T a) {
    T x = fabs(a);
    T angle = atan_series_T(x > (T)1 ? 1.0 / x : x);
    return real_with_sign_T(x > (T)1 ? circular_complement_T((T)1, angle) : angle, a);
}

/* The angle from the nearest axis is added to that axis's angle, or taken from it. */
static T own_atan2_T(T a, T b) {
    T y = fabs(a);
    T x = fabs(b);
    I steep = y > x;
    T slope = (steep ? x : y) / (steep ? y : x);
    /* Two zeros or two infinities have no quotient. */
    T angle = atan_series_T(x == y ? (x == (T)0 ? (T)0 : (T)1) : slope);
    T quarters = steep ? (T)1 : as_I(b) < (I)0 ? (T)2 : (T)0;
    return real_with_sign_T(
        circular_complement_T(quarters, real_with_sign_T(steep ? angle : -angle, b)), a);
}

/* asin(x) for x up to 1/2, and above that acos(x), which is 2 asin(sqrt((1 - x) / 2)). */
static T asin_or_acos_T(T x) {
    T z = x > (T)0.5 ? fma(x, (T)-0.5, (T)0.5) : x * x;
    T t = x > (T)0.5 ? 2.0 * sqrt(z) : x;
    T series = BY_TYPE(POLYNOMIAL(z, 0.16666754, 0.074952535, 0.04547579, 0.024153465, 0.0422094),
                       POLYNOMIAL(z, 0.16666666666665378, 0.07500000000343993, 0.044642856822954186,
                                  0.03038195934561008, 0.02237175330160729, 0.017359773145608187,
                                  0.013884587680915363, 0.012173304582732658, 0.006510893457814316,
                                  0.019573480726100132, -0.0162930179963831, 0.03195803123905701));
    return fma(t * z, series, t);
}

static T own_asin_T(T a) {
    T angle = asin_or_acos_T(fabs(a));
    return real_with_sign_T(fabs(a) > (T)0.5 ? circular_complement_T((T)1, angle) : angle, a);
}

static T own_acos_T(T a) {
    T angle = real_with_sign_T(asin_or_acos_T(fabs(a)), a);
    T quarters = a > (T)0.5 ? (T)0 : a < (T)-0.5 ? (T)2 : (T)1;
    return circular_complement_T(quarters, fabs(a) > (T)0.5 ? -angle : angle);
}
