/* Exponentials, logarithms, and circular and hyperbolic functions of complex numbers, in the manner
 * of math_complex.cl. Under both schedules they are built on the library's own real functions. */

/* exp(i angle) */
static T complex_turn_T(R angle) {
    return complex_of_T(own_cos_R(angle), own_sin_R(angle));
}

/* The result can be finite though exp(x) is not, so a large x gives two factors. */
static T complex_exp_T(T a) {
    R x = re_T(a), y = im_T(a);
    I large = x > (R)BY_TYPE(88, 709);
    R factor = own_exp_R(large ? x * 0.5 : x);
    T z = complex_scaled_T(complex_scaled_T(complex_turn_T(y), factor), large ? factor : (R)1);
    I aimless = fabs(x) == (R)INFINITY && !(fabs(y) < (R)INFINITY);
    return complex_of_T(aimless ? factor : re_T(z), y == (R)0             ? y
                                                    : aimless && x < (R)0 ? (R)0
                                                                          : im_T(z));
}

static T complex_exp2_T(T a) {
    return complex_exp_T(a * 0.693147180559945309417);
}

static T complex_expm1_T(T a) {
    T turn = complex_turn_T(im_T(a));
    R half_sine = own_sin_R(im_T(a) * 0.5);
    return complex_of_T(own_expm1_R(re_T(a)) * re_T(turn) - 2.0 * half_sine * half_sine,
                        own_exp_R(re_T(a)) * im_T(turn));
}

/* abs(a)^2 - 1 */
static R complex_excess_T(T a) {
    R x = fabs(re_T(a)), y = fabs(im_T(a));
    R larger = x > y ? x : y, smaller = x > y ? y : x;
    return (larger - 1.0) * (larger + 1.0) + smaller * smaller;
}

/* log(abs(a)), as half the logarithm of a sum of squares. Near the unit circle that sum is
 * 1 + excess, whose rounding comes back through the derivative. Far from it, `a` is scaled. */
static R complex_log_size_T(T a, R excess) {
    R size = fabs(re_T(a)) + fabs(im_T(a));
    I tiny = size<(R)BY_TYPE(0x1.0p-40, 0x1.0p-400), huge = size>(R) BY_TYPE(0x1.0p50, 0x1.0p400);
    R scale = tiny ? (R)BY_TYPE(0x1.0p90, 0x1.0p700) : (R)1;
    T z = complex_scaled_T(a, huge ? (R)BY_TYPE(0x1.0p-90, 0x1.0p-700) : scale);
    I close = excess > (R)-0.5 && excess < (R)1;
    R sum = close ? 1.0 + excess : re_T(z) * re_T(z) + im_T(z) * im_T(z);
    R lost = close ? (excess - (sum - 1.0)) / sum : (R)0;
    R k;
    R f = log_split_R(sum, &k);
    k += tiny ? (R)BY_TYPE(-180, -1400) : huge ? (R)BY_TYPE(180, 1400) : (R)0;
    R logarithm = log_or_special_R(log_join_R(k, f, log_tail_R(f) + lost), sum);
    return complex_has_infinity_T(a) ? (R)INFINITY : 0.5 * logarithm;
}

static T complex_log_T(T a) {
    return complex_of_T(complex_log_size_T(a, complex_excess_T(a)), own_atan2_R(im_T(a), re_T(a)));
}

static T complex_log2_T(T a) {
    return complex_log_T(a) * 1.442695040888963407360;
}

static T complex_log10_T(T a) {
    return complex_log_T(a) * 0.434294481903251827651;
}

static T complex_log1p_T(T a) {
    R x = re_T(a), y = im_T(a);
    T sum = complex_of_T(1.0 + x, y);
    I small = fabs(x) < (R)0.25 && fabs(y) < (R)0.25;
    R excess = small ? x * (2.0 + x) + y * y : complex_excess_T(sum);
    return complex_of_T(complex_log_size_T(sum, excess), own_atan2_R(y, re_T(sum)));
}

/* Small whole powers are products, so that they are exact where they can be. */
static T complex_power_T(T a, T b) {
    I whole = im_T(b) == (R)0 && re_T(b) == real_rint_R(re_T(b)) && fabs(re_T(b)) < (R)100;
    T power = a;
    if (any_lane_I(!whole))
        power = complex_exp_T(complex_careful_product_T(b, complex_log_T(a)));
    if (any_lane_I(whole))
        power = complex_choice_T(whole, complex_whole_power_T(a, whole ? re_T(b) : (R)0), power);
    R of_zero = re_T(b) > (R)0 ? (R)0 : (R)NAN;
    return complex_choice_T(complex_is_zero_T(a) && !complex_is_zero_T(b),
                            complex_of_T(of_zero, of_zero), power);
}

/* sinh(a), or else cosh(a), but for their special values. Where sinh(x) and cosh(x) could overflow,
 * each is its value at x / 2, times 2 cosh(x / 2). */
static T complex_hyperbolic_T(T a, int is_sine) {
    I large = fabs(re_T(a)) > (R)BY_TYPE(88, 709);
    R x = large ? re_T(a) * 0.5 : re_T(a);
    R sine = own_sinh_R(x), cosine = own_cosh_R(x);
    T turn = complex_turn_T(im_T(a));
    T z = complex_of_T(re_T(turn) * (is_sine ? sine : cosine),
                       im_T(turn) * (is_sine ? cosine : sine));
    return complex_scaled_T(z, large ? 2.0 * cosine : (R)1);
}

static T complex_sinh_T(T a) {
    R x = re_T(a), y = im_T(a);
    T z = complex_hyperbolic_T(a, 1);
    I aimless = !(fabs(y) < (R)INFINITY) && (x == (R)0 || fabs(x) == (R)INFINITY);
    return complex_of_T(aimless ? x : re_T(z), y == (R)0 ? y : im_T(z));
}

static T complex_cosh_T(T a) {
    R x = re_T(a), y = im_T(a);
    T z = complex_hyperbolic_T(a, 0);
    I aimless = !(fabs(y) < (R)INFINITY);
    return complex_of_T(aimless && fabs(x) == (R)INFINITY ? (R)INFINITY : re_T(z),
                        y == (R)0              ? real_with_sign_R(y, x)
                        : aimless && x == (R)0 ? (R)0
                                               : im_T(z));
}

/* Kahan's formula, which does not cancel near the poles. For a large x, it takes its limit. */
static T complex_tanh_T(T a) {
    R x = re_T(a), y = im_T(a);
    I large = fabs(x) > (R)22;
    R t = own_tan_R(y), sine = own_sinh_R(x), cosine = own_cosh_R(x);
    R secant_squared = 1.0 + t * t;
    R divisor = large ? secant_squared * cosine : 1.0 + secant_squared * sine * sine;
    R quotient = (large ? t / cosine : t) / divisor;
    R real = large ? real_with_sign_R((R)1, x) : secant_squared * cosine * sine / divisor;
    if (!any_lane_I(y == (R)0 || !(fabs(y) < (R)INFINITY)))
        return complex_of_T(real, quotient);
    I settled = fabs(x) == (R)INFINITY;
    real = y == (R)0 || x == (R)0 || settled ? own_tanh_R(x) : t == t ? real : t;
    return complex_of_T(real, y == (R)0 ? y : settled && t != t ? (R)0 : quotient);
}

static T complex_sin_T(T a) {
    return complex_swapped_T(complex_sinh_T(complex_swapped_T(a)));
}

static T complex_cos_T(T a) {
    return complex_cosh_T(complex_of_T(-im_T(a), re_T(a)));
}

static T complex_tan_T(T a) {
    return complex_swapped_T(complex_tanh_T(complex_swapped_T(a)));
}
