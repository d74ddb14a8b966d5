/* Exponentials and their kin for CPUs, in the notation of lib/codegen/template.h.
 *
 * A CPU driver's functions are calls that the optimiser can't merge with the loop, and some work
 * lane by lane. These have no branches, and give the same bits at every lane width.
 *
 * Each polynomial, here and in the other files, is a minimax fit for the relative error of the
 * function's result: Lawson's reweighted least squares on Chebyshev nodes, in 70 digits. The
 * coefficients were rounded one at a time, lowest first, and the others fitted again after each. */

/* (exp(r) - 1 - r) / r^2, for |r| up to log(2) / 2. */
static T exp_series_T(T r) {
    return BY_TYPE(POLYNOMIAL(r, 0.49999997, 0.16666539, 0.041667495, 0.008367151, 0.0013866232),
                   POLYNOMIAL(r, 0.5000000000000006, 0.1666666666666658, 0.04166666666657082,
                              0.008333333333395214, 0.001388888893380424, 0.0001984126970934773,
                              2.480150232688347e-05, 2.755741308936817e-06, 2.7627287765736054e-07,
                              2.505314710286861e-08));
}

/* Beyond this, both of exp_scale's factors are 0, or their product overflows. NaN stays. */
static T exp_clamp_T(T x) {
    return real_at_most_T(real_at_least_T(x, (T)BY_TYPE(-176, -1418)), (T)BY_TYPE(176, 1418));
}

/* x * 2^k, where `rounded` is k + ROUNDER + 2 BIAS. Two factors reach the subnormals. */
static T exp_scale_T(T x, T rounded) {
    U half_of = as_U(rounded) >> 1 << FRACTION;
    return x * as_T(half_of) * as_T((as_U(rounded) << FRACTION) - half_of);
}

/* Splits x into k log(2) + r, for a whole k. Returns r, and sets `rounded` to k + `rounder`. */
static T exp_reduce_T(T x, S rounder, T *rounded) {
    *rounded = fma(x, (T)0x1.71547652b82fep0, (T)rounder);
    T k = *rounded - rounder;
    T r = fma(k, (T)-0x1.62e42fefa39efp-1, x);
    return fma(k, (T)BY_TYPE(0x1.05c61p-29, -0x1.abc9e3b39803fp-56), r);
}

static T exp_near_zero_T(T r) {
    return fma(fma(exp_series_T(r), r, (T)1), r, (T)1);
}

static T own_exp_T(T a) {
    T rounded;
    T r = exp_reduce_T(exp_clamp_T(a), ROUNDER + 2 * BIAS, &rounded);
    return exp_scale_T(exp_near_zero_T(r), rounded);
}

static T own_exp2_T(T a) {
    T x = real_at_most_T(real_at_least_T(a, (T)(-2 * BIAS)), (T)(2 * BIAS));
    T rounded = x + (ROUNDER + 2 * BIAS);
    T r = (x - (rounded - (ROUNDER + 2 * BIAS))) * 0x1.62e42fefa39efp-1;
    return exp_scale_T(exp_near_zero_T(r), rounded);
}

/* exp(x + rest), where `rest` is near the last place of x. The error before the last rounding is
 * so small that a result which T can hold comes out exactly. */
static T exp_of_sum_T(T x, T rest) {
    T held = exp_clamp_T(x);
    T rounded = fma(held, (T)0x1.71547652b82fep0, (T)(ROUNDER + 2 * BIAS));
    T k = rounded - (ROUNDER + 2 * BIAS);
    T r = fma(k, (T)-0x1.62e42fefa39efp-1, held);
    rest = fma(k, (T)BY_TYPE(0x1.05c61p-29, -0x1.abc9e3b39803fp-56), held == x ? rest : (T)0);
    T line = 1.0 + r;
    T curve = r * r * exp_series_T(r);
    T small = (1.0 - line + r) + fma(rest, line + curve, curve);
    return exp_scale_T(line + small, rounded);
}

/* (exp(x) - 1) * 2^power, where neither term overflows or is subnormal. */
static T expm1_scaled_T(T x, int power) {
    T rounded;
    T r = exp_reduce_T(x, ROUNDER + BIAS + power, &rounded);
    T scale = as_T(as_U(rounded) << FRACTION);
    return fma(scale, fma(r * r, exp_series_T(r), r), scale - as_T((U)(BIAS + power) << FRACTION));
}

static T own_expm1_T(T a) {
    T x = real_at_most_T(real_at_least_T(a, (T)-40), (T)BY_TYPE(89, 710));
    return fabs(a) < (T)0x1.0p-60 ? a : expm1_scaled_T(x, -1) * 2.0;
}

/* exp(|a|) / 2, which is finite a little further than exp is. */
static T half_exp_T(T a) {
    T rounded;
    T x = real_at_most_T(fabs(a), (T)BY_TYPE(90, 711));
    T r = exp_reduce_T(x, ROUNDER + 2 * BIAS - 1, &rounded);
    return exp_scale_T(exp_near_zero_T(r), rounded);
}

static T own_cosh_T(T a) {
    T rising = half_exp_T(a);
    return rising + 0.25 / rising;
}

static T own_sinh_T(T a) {
    T rising = half_exp_T(a);
    T z = a * a;
    T series =
        BY_TYPE(POLYNOMIAL(z, 0.16666718, 0.008330223, 0.00020376634),
                POLYNOMIAL(z, 0.16666666666666669, 0.00833333333333297, 0.0001984126984153116,
                           2.7557319130405553e-06, 2.505212685008519e-08, 1.6057001104269992e-10,
                           7.765877121711948e-13));
    return real_with_sign_T(z < (T)1 ? fma(fabs(a) * z, series, fabs(a)) : rising - 0.25 / rising,
                            a);
}

static T own_tanh_T(T a) {
    T grown = expm1_scaled_T(real_at_most_T(fabs(a), (T)20) * 2.0, 0);
    return real_with_sign_T(grown / (grown + 2.0), a);
}

/* From 1 on, the polynomial is log(1 - erf). Past its range, erf rounds to 1. */
static T own_erf_T(T a) {
    T x = real_at_most_T(fabs(a), (T)BY_TYPE(4, 6));
    T z = x * x;
    T t = x - 1.0;
    T series =
        BY_TYPE(POLYNOMIAL(z, 0.12837917, -0.37612626, 0.11283583, -0.026853692, 0.0051880744,
                           -0.00080078887, 7.846167e-05),
                POLYNOMIAL(z, 0.12837916709551256, -0.3761263890318346, 0.11283791670942672,
                           -0.02686617064293468, 0.0052239776049665025, -0.0008548325883299283,
                           0.00012055292392836515, -1.4924692277312635e-05, 1.6446910291929061e-06,
                           -1.620477571541716e-07, 1.3704878289388788e-08, -7.768930968936546e-10));
    T logarithm = BY_TYPE(
        POLYNOMIAL(t, -1.8496056, -2.6389654, -0.8431307, -0.0414599, 0.009830621, -0.0017863212,
                   0.0001760574),
        POLYNOMIAL(t, -1.8496055099332482, -2.6389675142347806, -0.843107256359269,
                   -0.041561098027179805, 0.010033825196893682, -0.001977901311080559,
                   0.00023731677679549815, 2.6295473668818837e-05, -2.7197455125414855e-05,
                   9.669419826848894e-06, -2.130091566389836e-06, 2.035302477160587e-07,
                   5.866103647949193e-08, -3.3628201390535614e-08, 8.579223116273583e-09,
                   -1.3293166339738274e-09, 1.2035079767814515e-10, -4.911193429118029e-12));
    T rounded;
    T r = exp_reduce_T(logarithm, ROUNDER + BIAS, &rounded);
    T tail = fma(-exp_near_zero_T(r), as_T(as_U(rounded) << FRACTION), (T)1);
    return real_with_sign_T(x < (T)1 ? fma(x, series, x) : tail, a);
}
