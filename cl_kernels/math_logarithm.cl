/* Logarithms, powers and roots for CPUs. math_exponential.cl says why, and how they were fitted. */

/* Splits a positive x into 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). Returns f. */
static T log_split_T(T x, T *k) {
    I subnormal = x < (T)BY_TYPE(0x1.0p-126, 0x1.0p-1022);
    U least = as_U((T)0.70710678118654752);
    U bits = as_U(subnormal ? x * 0x1.0p64 : x) + (as_U((T)1) - least);
    T offset = subnormal ? (T)(ROUNDER + BIAS + 64) : (T)(ROUNDER + BIAS);
    *k = as_T(bits >> FRACTION | as_U((T)ROUNDER)) - offset;
    return as_T((bits & (((U)1 << FRACTION) - (U)1)) + least) - 1.0;
}

/* log(1 + f) - f, from the series of 2 atanh(s), where s = f / (2 + f). */
static T log_tail_T(T f) {
    T s = f / (2.0 + f);
    T z = s * s;
    T series = BY_TYPE(POLYNOMIAL(z, 0.66666776, 0.39977568, 0.2987146),
                       POLYNOMIAL(z, 0.6666666666666735, 0.39999999999410746, 0.2857142874316052,
                                  0.22222198499624607, 0.1818356800260303, 0.1531395762485392,
                                  0.14796886410870594));
    return s * fma(z, series, -f);
}

/* `result` if x is positive and finite, and else the logarithm of x in any base. */
static T log_or_special_T(T result, T x) {
    T rising = x < (T)INFINITY ? result : x;
    return x <= (T)0 ? (x == (T)0 ? (T)-INFINITY : (T)NAN) : rising;
}

/* k log(2) + f + tail */
static T log_join_T(T k, T f, T tail) {
    T small = fma(k, (T)BY_TYPE(-0x1.05c61p-29, 0x1.abc9e3b39803fp-56), tail);
    return fma(k, (T)0x1.62e42fefa39efp-1, f + small);
}

static T own_log_T(T a) {
    T k;
    T f = log_split_T(a, &k);
    return log_or_special_T(log_join_T(k, f, log_tail_T(f)), a);
}

static T own_log2_T(T a) {
    T k;
    T f = log_split_T(a, &k);
    T per_e = (T)0x1.71547652b82fep0;
    T small = fma(log_tail_T(f), per_e, f * BY_TYPE(0x1.4ae0cp-26, 0x1.777d0ffda0d24p-56));
    return log_or_special_T(k + fma(f, per_e, small), a);
}

static T own_log10_T(T a) {
    T k;
    T f = log_split_T(a, &k);
    T per_e = (T)0x1.bcb7b1526e50ep-2;
    T small = fma(k, (T)BY_TYPE(-0x1.ec10cp-27, -0x1.9dc1da994fd21p-59),
                  f * BY_TYPE(-0x1.5b235ep-27, 0x1.95355baaafad3p-57));
    small = fma(log_tail_T(f), per_e, small);
    return log_or_special_T(fma(k, (T)0x1.34413509f79ffp-2, fma(f, per_e, small)), a);
}

/* What 1 + a loses to rounding comes back through the derivative. */
static T own_log1p_T(T a) {
    T sum = 1.0 + a;
    T k;
    T f = log_split_T(sum, &k);
    T lost = (a - (sum - 1.0)) / sum;
    return a == (T)0 ? a : log_or_special_T(log_join_T(k, f, log_tail_T(f) + lost), sum);
}

/* Where squares could overflow, this and acosh are log(2 x). */
static T own_asinh_T(T a) {
    T x = fabs(a);
    I huge = x > (T)0x1.0p56;
    T excess = x + x * x / (1.0 + sqrt(fma(x, x, (T)1)));
    T result = own_log1p_T(huge ? x : excess) + (huge ? (T)0x1.62e42fefa39efp-1 : (T)0);
    return real_with_sign_T(result, a);
}

static T own_acosh_T(T a) {
    T t = a < (T)1 ? (T)NAN : a - 1.0;
    I huge = a > (T)0x1.0p56;
    T excess = t + sqrt(fma(t, t, t + t));
    return own_log1p_T(huge ? a : excess) + (huge ? (T)0x1.62e42fefa39efp-1 : (T)0);
}

static T own_atanh_T(T a) {
    T x = fabs(a);
    return real_with_sign_T(0.5 * own_log1p_T((x + x) / (1.0 - x)), a);
}

/* log(x) as the sum of the result and `rest`, with the ten or so further bits that a power needs.
 * The terms are k log(2) + 2 s + 2/3 s^3 + ..., and each `_rest` is what rounding took from one. */
static T log_extended_T(T x, T *rest) {
    T k;
    T f = log_split_T(x, &k);
    T inverse = 1.0 / (2.0 + f);
    T s = f * inverse;
    T s_rest = fma(-s, f, fma(s, (T)-2, f)) * inverse;
    T z = s * s;
    T cube = s * z;
    T cube_rest = fma(s, fma(s, s, -z), fma(s, z, -cube));
    T two_thirds = (T)0x1.5555555555555p-1;
    T term = cube * two_thirds;
    T term_rest = fma(cube_rest, two_thirds, fma(cube, two_thirds, -term));
    T series = BY_TYPE(POLYNOMIAL(z, 0.40000153, 0.28547087, 0.23419762),
                       POLYNOMIAL(z, 0.4000000000000228, 0.285714285700898, 0.2222222252161592,
                                  0.1818178421956896, 0.15386764183691956, 0.13256655990237712,
                                  0.13197854251468566));
    series = fma(series, z, (T)BY_TYPE(-0x1.555556p-26, 0x1.5555555555555p-55));
    /* This part of log(2) is short enough for its product to be exact. */
    T whole = k * BY_TYPE(0x1.62e4p-1, 0x1.62e42fefa38p-1);
    T small = fma(k, (T)BY_TYPE(0x1.7f7d1cp-20, 0x1.ef35793c7673p-45), term_rest);
    small = fma(s_rest + s_rest, fma(z, z, z) + 1.0, small);
    T first = fma(s, (T)2, whole);
    T second = first + term;
    small += fma(s, (T)2, whole - first) + (first - second + term);
    small = fma(cube, series, small);
    T sum = second + small;
    *rest = second - sum + small;
    return sum;
}

static T own_pow_T(T a, T b) {
    T x = fabs(a);
    T rest;
    T logarithm = log_or_special_T(log_extended_T(x, &rest), x);
    T product = b * logarithm;
    T size = exp_of_sum_T(product, fma(b, rest, fma(b, logarithm, -product)));
    T result = fabs(b * 0.5 - real_rint_T(b * 0.5)) == (T)0.5 ? real_with_sign_T(size, a) : size;
    result = real_rint_T(b) != b && a < (T)0 && a > (T)-INFINITY ? (T)NAN : result;
    return b == (T)0 || a == (T)1 || (x == (T)1 && fabs(b) == (T)INFINITY) ? (T)1 : result;
}

/* With |a| = 8^third 2^j (1 + f), polynomials in f and in j give half the bits, and a step of
 * Newton's method the others. */
static T own_cbrt_T(T a) {
    T x = fabs(a);
    T k;
    T f = log_split_T(x, &k);
    T rounded = fma(k, (T)0.33333333333333333, (T)(ROUNDER + BIAS));
    T j = fma(rounded - (ROUNDER + BIAS), (T)-3, k);
    T cube = (1.0 + f) * POLYNOMIAL(j, 1.0, 0.75, 0.25);
    T root = BY_TYPE(POLYNOMIAL(f, 1.0000043, 0.3332176, -0.11155026, 0.06577904, -0.03775919),
                     POLYNOMIAL(f, 0.9999999999191522, 0.33333333355627864, -0.11111107091888782,
                                0.06172834318532368, -0.04115545891278185, 0.030183003231643628,
                                -0.023383556981340158, 0.018835919483935672, -0.016791630667296695,
                                0.0158038570271665, -0.009041188988110523));
    root *= POLYNOMIAL(j, 1.0, 0.23311026195538671, 0.026810787939486451);
    T square = root * root;
    T excess = fma(fma(root, root, -square), root, fma(square, root, -cube));
    root = (root - excess / (3.0 * square)) * as_T(as_U(rounded) << FRACTION);
    return x > (T)0 && x < (T)INFINITY ? real_with_sign_T(root, a) : a;
}

/* Operands whose squares could overflow or vanish are scaled by a power of two. */
static T own_hypot_T(T a, T b) {
    T size = fabs(a) + fabs(b);
    T scale = size < (T)BY_TYPE(0x1.0p-40, 0x1.0p-400) ? (T)BY_TYPE(0x1.0p90, 0x1.0p700) : (T)1;
    scale = size > (T)BY_TYPE(0x1.0p50, 0x1.0p400) ? (T)BY_TYPE(0x1.0p-90, 0x1.0p-700) : scale;
    T x = a * scale;
    T y = b * scale;
    T result = sqrt(x * x + y * y) * as_T(as_U((T)1) + as_U((T)1) - as_U(scale));
    return fabs(a) == (T)INFINITY || fabs(b) == (T)INFINITY ? (T)INFINITY : result;
}
