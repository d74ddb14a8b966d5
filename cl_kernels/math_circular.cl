/* Circular functions and their inverses, in the notation of lib/codegen/template.h.
 * math_exponential.cl says how the polynomials were fitted.
 *
 * They give the same bits at every lane width. PoCL's vector functions are slow, and one huge angle
 * spoils the lanes beside it. NVIDIA's keep an array on the stack for huge angles. */

static I circular_is_huge_T(T a) {
    return fabs(a) > (T)BY_TYPE(0x1.0p17, 0x1.0p40);
}

/* The sine and cosine of r, up to pi / 4. */
static void circular_series_T(T r, T *sine, T *cosine) {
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
    circular_series_T(r, sine, cosine);
    return as_U(rounded);
}

/* The binary digits of 2 / pi, 64 at a time. An array would be in a GPU's private memory. */
static ulong circular_digits_T(int k) {
    /* clang-format off */
    switch (k) {
    case 0: return 0xa2f9836e4e441529UL;
    case 1: return 0xfc2757d1f534ddc0UL;
    case 2: return 0xdb6295993c439041UL;
    case 3: return 0xfe5163abdebbc561UL;
    case 4: return 0xb7246e3a424dd2e0UL;
    case 5: return 0x06492eea09d1921cUL;
    case 6: return 0xfe1deb1cb129a73eUL;
    case 7: return 0xe88235f52ebb4484UL;
    case 8: return 0xe99c7026b45f7e41UL;
    case 9: return 0x3991d639835339f4UL;
    case 10: return 0x9c845f8bbdf9283bUL;
    case 11: return 0x1ff897ffde05980fUL;
    case 12: return 0xef2f118b5a0a6d1fUL;
    case 13: return 0x6d367ecf27cb09b7UL;
    case 14: return 0x4f463f669e5fea2dUL;
    case 15: return 0x7527bac7ebe5f17bUL;
    case 16: return 0x3d0739f78a5292eaUL;
    case 17: return 0x6bfb5fb11f8d5d08UL;
    default: return 0x56033046fc7b6babUL;
    }
    /* clang-format on */
}

/* The same split for a huge x, after Payne and Hanek. Of 2 / pi, only three words matter: earlier
 * digits make whole circles, and later ones too little. Unused lanes come to no harm. */
static U circular_split_huge_T(T x, T *sine, T *cosine) {
    /* Where those words start, among the digits with a word of zeros before them. */
    I start = as_I(as_U(x) >> FRACTION) + (I)(WIDTH - BIAS - FRACTION - 2);
    U a = 0, b = 0, c = 0, d = 0;
    /* A float needs seven words at most. Unrolled, they would overfill a GPU's scalar registers. */
    _Pragma("nounroll") for (int k = 0; BY_TYPE(k < 7, any_lane_I(start >= (I)((k - 2) * WIDTH)));
                             k++) {
        I moves = start >= (I)((k - 2) * WIDTH);
        U next =
            BY_TYPE((uint)(circular_digits_T(k / 2) >> (k % 2 ? 0 : 32)), circular_digits_T(k));
        a = moves ? b : a;
        b = moves ? c : b;
        c = moves ? d : c;
        d = moves ? next : d;
    }
    U left = as_U(start) & (U)(WIDTH - 1), right = (U)(WIDTH - 1) - left;
    a = a << left | b >> 1 >> right;
    b = b << left | c >> 1 >> right;
    c = c << left | d >> 1 >> right;

    /* The quarter turns in fixed point, with two bits before the point. */
    U whole = (as_U(x) & (((U)1 << FRACTION) - (U)1)) | (U)1 << FRACTION;
    U low = whole * b + mul_hi(whole, c);
    U high = whole * a + mul_hi(whole, b) + (low < whole * b ? (U)1 : (U)0);
    I rest = as_I(high << 2) >> 2;
    T head = to_T(rest);
    T tail = fma(to_T(low), (T)BY_TYPE(0x1.0p-32, 0x1.0p-64), to_T(rest - to_I(head)));
    /* The angle of a unit of `rest`, in two parts. */
    T unit = BY_TYPE(0x1.921fb6p-30, 0x1.921fb54442d18p-62);
    T r = fma(head, unit,
              fma(head, (T)BY_TYPE(-0x1.777a5cp-55, 0x1.1a62633145c07p-116), tail * unit));
    /* An infinite x gives NaN. */
    circular_series_T(fma(x, (T)0, r), sine, cosine);
    return (high - as_U(rest)) >> (WIDTH - 2);
}

static T circular_in_quadrant_T(U quadrant, T sine, T cosine) {
    return as_T(as_U((quadrant & (U)1) != (U)0 ? cosine : sine) ^ quadrant >> 1 << (WIDTH - 1));
}

/* sin(|a| + quarters * pi / 2). Huge angles are mended last, so that a compiler can share the rest
 * between the sine and the cosine of one angle. */
static T circular_wave_T(T a, uint quarters) {
    T sine, cosine;
    U quadrant = circular_split_T(fabs(a), &sine, &cosine) + (U)quarters;
    T result = circular_in_quadrant_T(quadrant, sine, cosine);
    if (!any_lane_I(circular_is_huge_T(a)))
        return result;
    quadrant = circular_split_huge_T(fabs(a), &sine, &cosine) + (U)quarters;
    return circular_is_huge_T(a) ? circular_in_quadrant_T(quadrant, sine, cosine) : result;
}

static T own_sin_T(T a) {
    return real_with_sign_T(circular_wave_T(a, 0), a);
}

static T own_cos_T(T a) {
    return circular_wave_T(a, 1);
}

static T circular_tangent_T(U quadrant, T sine, T cosine) {
    I odd = (quadrant & (U)1) != (U)0;
    return (odd ? -cosine : sine) / (odd ? sine : cosine);
}

static T own_tan_T(T a) {
    T sine, cosine;
    U quadrant = circular_split_T(fabs(a), &sine, &cosine);
    T result = circular_tangent_T(quadrant, sine, cosine);
    if (any_lane_I(circular_is_huge_T(a))) {
        quadrant = circular_split_huge_T(fabs(a), &sine, &cosine);
        result = circular_is_huge_T(a) ? circular_tangent_T(quadrant, sine, cosine) : result;
    }
    return real_with_sign_T(result, a);
}

/* The driver's tangent, for devices whose division may be too coarse for own_tan. */
static T guarded_tan_T(T a) {
    if (!any_lane_I(circular_is_huge_T(a)))
        return tan(a);
    for (int k = 0; k < LANES; k++)
        ((S *)&a)[k] = tan(((S *)&a)[k]);
    return a;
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
