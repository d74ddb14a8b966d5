/* The arithmetic of complex numbers, in the notation of lib/codegen/template.h.
 * Infinities, NaNs and signed zeros follow Annex G of the C standard, as NumPy does.
 *
 * The real parts of `a` are a.even, and the imaginary parts a.odd. Where one helper takes apart
 * what another has put together, the compiler drops both shuffles. */

static T complex_of_T(R x, R y) {
#if LANES == 1
    return (T)(x, y);
#elif LANES == 2
    return (T)(x.s0, y.s0, x.s1, y.s1);
#elif LANES == 4
    return (T)(x.s0, y.s0, x.s1, y.s1, x.s2, y.s2, x.s3, y.s3);
#else
    return (T)(x.s0, y.s0, x.s1, y.s1, x.s2, y.s2, x.s3, y.s3, x.s4, y.s4, x.s5, y.s5, x.s6, y.s6,
               x.s7, y.s7);
#endif
}

static T complex_choice_T(I condition, T a, T b) {
    return complex_of_T(condition ? a.even : b.even, condition ? a.odd : b.odd);
}

static T complex_swapped_T(T a) {
    return complex_of_T(a.odd, a.even);
}

static T complex_scaled_T(T a, R factor) {
    return complex_of_T(a.even * factor, a.odd * factor);
}

static T complex_rint_T(T a) {
    return complex_of_T(real_rint_R(a.even), real_rint_R(a.odd));
}

/* One comparison: a pair of them becomes a vector one, which Oclgrind widens wrongly. */
static I complex_is_zero_T(T a) {
    return fabs(a.even) + fabs(a.odd) == (R)0;
}

static I complex_has_nan_T(T a) {
    return a.even != a.even || a.odd != a.odd;
}

static I complex_has_infinity_T(T a) {
    return fabs(a.even) == (R)INFINITY || fabs(a.odd) == (R)INFINITY;
}

static I complex_equal_T(T a, T b) {
    return a.even == b.even && a.odd == b.odd;
}

static I complex_less_T(T a, T b) {
    return (a.even < b.even && a.odd == a.odd && b.odd == b.odd) ||
           (a.even == b.even && a.odd < b.odd);
}

static I complex_less_equal_T(T a, T b) {
    return (a.even < b.even && a.odd == a.odd && b.odd == b.odd) ||
           (a.even == b.even && a.odd <= b.odd);
}

/* The lesser of a and b if `sign` is 1, the greater if it is -1, or else the first with a NaN. */
static T complex_extreme_T(T a, T b, R sign) {
    I tied = a.even == b.even;
    R own = (tied ? a.odd : a.even) * sign, other = (tied ? b.odd : b.even) * sign;
    return complex_choice_T(complex_has_nan_T(a) || (own <= other && b.odd == b.odd), a, b);
}

static T complex_multiply_T(T a, T b) {
    return complex_of_T(a.even * b.even - a.odd * b.odd, a.even * b.odd + a.odd * b.even);
}

/* Smith's method, which never squares the divisor. */
static T complex_divide_T(T a, T b) {
    I flat = fabs(b.even) >= fabs(b.odd);
    I by_zero = complex_is_zero_T(b);
    R larger = flat ? b.even : b.odd, smaller = flat ? b.odd : b.even;
    R ratio = smaller / larger;
    R x = flat ? a.even + a.odd * ratio : a.even * ratio + a.odd;
    R y = flat ? a.odd - a.even * ratio : a.odd * ratio - a.even;
    R factor = by_zero ? (R)INFINITY : 1.0 / (larger + smaller * ratio);
    return complex_of_T((by_zero ? a.even : x) * factor, (by_zero ? a.odd : y) * factor);
}

static T complex_reciprocal_T(T a) {
    I flat = fabs(a.even) >= fabs(a.odd);
    R larger = flat ? a.even : a.odd, smaller = flat ? a.odd : a.even;
    R ratio = smaller / larger;
    R divisor = larger + smaller * ratio;
    return complex_of_T((flat ? (R)1 : ratio) / divisor, (flat ? -ratio : (R)-1) / divisor);
}

static R complex_size_T(T a) {
    return BY_SCHEDULE(own_hypot_R, hypot)(a.even, a.odd);
}

static T complex_sign_T(T a) {
    R x = a.even, y = a.odd;
    R size = complex_size_T(a);
    I endless_x = fabs(x) == (R)INFINITY, endless_y = fabs(y) == (R)INFINITY;
    T on_axis = complex_of_T(endless_x ? real_with_sign_R((R)1, x) : (R)0,
                             endless_y ? real_with_sign_R((R)1, y) : (R)0);
    return complex_choice_T(endless_x != endless_y || size == (R)0, on_axis,
                            complex_of_T(x / size, y / size));
}

static T complex_sqrt_T(T a) {
    R x = a.even, y = a.odd;
    /* The sum below must neither overflow nor lose bits to underflow. */
    R size = fabs(x) + fabs(y);
    R back = size > (R)0x1.0p100 ? (R)2 : size < (R)0x1.0p-100 ? (R)0x1.0p-30 : (R)1;
    R scale = as_R((U)3 * as_U((R)1) - (U)2 * as_U(back)); /* 1 / back^2 */
    R larger = sqrt((fabs(x) * scale + complex_size_T(complex_scaled_T(a, scale))) * 0.5) * back;
    I endless = fabs(y) == (R)INFINITY;
    larger = endless ? (R)INFINITY : larger;
    R smaller = endless || size == (R)0 ? larger : fabs(y) / (2.0 * larger);
    return complex_of_T(x >= (R)0 ? larger : smaller, copysign(x >= (R)0 ? smaller : larger, y));
}

/* An infinite number as a unit in its direction; any other with 0 for each NaN. */
static T complex_direction_T(T a) {
    R x = a.even, y = a.odd;
    T unit = complex_of_T(real_with_sign_R(fabs(x) == (R)INFINITY ? (R)1 : (R)0, x),
                          real_with_sign_R(fabs(y) == (R)INFINITY ? (R)1 : (R)0, y));
    return complex_choice_T(complex_has_infinity_T(a), unit,
                            complex_of_T(x == x ? x : (R)0, y == y ? y : (R)0));
}

/* C's product, in which an infinite factor gives an infinity even if a part is NaN. */
static T complex_careful_product_T(T a, T b) {
    T product = complex_multiply_T(a, b);
    I lost = product.even != product.even && product.odd != product.odd;
    if (!any_lane_I(lost))
        return product;
    T direction = complex_multiply_T(complex_direction_T(a), complex_direction_T(b));
    return complex_choice_T(lost && (complex_has_infinity_T(a) || complex_has_infinity_T(b)),
                            direction * INFINITY, product);
}

/* For a small whole n. */
static T complex_whole_power_T(T a, R n) {
    T one = complex_of_T((R)1, (R)0), power = one;
    /* NumPy starts these from 1, which shows when a part is infinite. */
    I started = n < (R)0 || n > (R)3;
    for (I exponent = to_I(fabs(n)); any_lane_I(exponent != (I)0); exponent >>= 1) {
        I odd = (exponent & (I)1) != (I)0;
        power = complex_choice_T(odd, complex_choice_T(started, complex_multiply_T(power, a), a),
                                 power);
        started = started || odd;
        a = complex_multiply_T(a, a);
    }
    if (any_lane_I(n < (R)0))
        power = complex_choice_T(n < (R)0, complex_divide_T(one, power), power);
    return power;
}
