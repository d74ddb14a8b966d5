/* The arithmetic of complex numbers, in the notation of lib/codegen/template.h.
 * Infinities, NaNs and signed zeros follow Annex G of the C standard, as NumPy does.
 *
 * Real and imaginary parts alternate in a vector. Where one helper takes apart
 * what another has put together, the compiler drops both shuffles. */

/* Not a.even and a.odd, which Oclgrind takes for uninitialised values. */
static R re_T(T a) {
#if LANES == 1
    return a.s0;
#elif LANES == 2
    return (R)(a.s0, a.s2);
#elif LANES == 4
    return (R)(a.s0, a.s2, a.s4, a.s6);
#else
    return (R)(a.s0, a.s2, a.s4, a.s6, a.s8, a.sa, a.sc, a.se);
#endif
}

static R im_T(T a) {
#if LANES == 1
    return a.s1;
#elif LANES == 2
    return (R)(a.s1, a.s3);
#elif LANES == 4
    return (R)(a.s1, a.s3, a.s5, a.s7);
#else
    return (R)(a.s1, a.s3, a.s5, a.s7, a.s9, a.sb, a.sd, a.sf);
#endif
}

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
    return complex_of_T(condition ? re_T(a) : re_T(b), condition ? im_T(a) : im_T(b));
}

static T complex_swapped_T(T a) {
    return complex_of_T(im_T(a), re_T(a));
}

static T complex_scaled_T(T a, R factor) {
    return complex_of_T(re_T(a) * factor, im_T(a) * factor);
}

static T complex_rint_T(T a) {
    return complex_of_T(real_rint_R(re_T(a)), real_rint_R(im_T(a)));
}

/* One comparison: a pair of them becomes a vector one, which Oclgrind widens wrongly. */
static I complex_is_zero_T(T a) {
    return fabs(re_T(a)) + fabs(im_T(a)) == (R)0;
}

static I complex_has_nan_T(T a) {
    return re_T(a) != re_T(a) || im_T(a) != im_T(a);
}

static I complex_has_infinity_T(T a) {
    return fabs(re_T(a)) == (R)INFINITY || fabs(im_T(a)) == (R)INFINITY;
}

static I complex_equal_T(T a, T b) {
    return re_T(a) == re_T(b) && im_T(a) == im_T(b);
}

static I complex_less_T(T a, T b) {
    return (re_T(a) < re_T(b) && im_T(a) == im_T(a) && im_T(b) == im_T(b)) ||
           (re_T(a) == re_T(b) && im_T(a) < im_T(b));
}

static I complex_less_equal_T(T a, T b) {
    return (re_T(a) < re_T(b) && im_T(a) == im_T(a) && im_T(b) == im_T(b)) ||
           (re_T(a) == re_T(b) && im_T(a) <= im_T(b));
}

/* The lesser of a and b if `sign` is 1, the greater if it is -1, or else the first with a NaN. */
static T complex_extreme_T(T a, T b, R sign) {
    I tied = re_T(a) == re_T(b);
    R own = (tied ? im_T(a) : re_T(a)) * sign, other = (tied ? im_T(b) : re_T(b)) * sign;
    return complex_choice_T(complex_has_nan_T(a) || (own <= other && im_T(b) == im_T(b)), a, b);
}

static T complex_multiply_T(T a, T b) {
    return complex_of_T(re_T(a) * re_T(b) - im_T(a) * im_T(b),
                        re_T(a) * im_T(b) + im_T(a) * re_T(b));
}

/* Smith's method, which never squares the divisor. */
static T complex_divide_T(T a, T b) {
    I flat = fabs(re_T(b)) >= fabs(im_T(b));
    I by_zero = complex_is_zero_T(b);
    R larger = flat ? re_T(b) : im_T(b), smaller = flat ? im_T(b) : re_T(b);
    R ratio = smaller / larger;
    R x = flat ? re_T(a) + im_T(a) * ratio : re_T(a) * ratio + im_T(a);
    R y = flat ? im_T(a) - re_T(a) * ratio : im_T(a) * ratio - re_T(a);
    R factor = by_zero ? (R)INFINITY : 1.0 / (larger + smaller * ratio);
    return complex_of_T((by_zero ? re_T(a) : x) * factor, (by_zero ? im_T(a) : y) * factor);
}

static T complex_reciprocal_T(T a) {
    I flat = fabs(re_T(a)) >= fabs(im_T(a));
    R larger = flat ? re_T(a) : im_T(a), smaller = flat ? im_T(a) : re_T(a);
    R ratio = smaller / larger;
    R divisor = larger + smaller * ratio;
    return complex_of_T((flat ? (R)1 : ratio) / divisor, (flat ? -ratio : (R)-1) / divisor);
}

static R complex_size_T(T a) {
    return BY_SCHEDULE(own_hypot_R, hypot)(re_T(a), im_T(a));
}

static T complex_sign_T(T a) {
    R x = re_T(a), y = im_T(a);
    R size = complex_size_T(a);
    I endless_x = fabs(x) == (R)INFINITY, endless_y = fabs(y) == (R)INFINITY;
    T on_axis = complex_of_T(endless_x ? real_with_sign_R((R)1, x) : (R)0,
                             endless_y ? real_with_sign_R((R)1, y) : (R)0);
    return complex_choice_T(endless_x != endless_y || size == (R)0, on_axis,
                            complex_of_T(x / size, y / size));
}

static T complex_sqrt_T(T a) {
    R x = re_T(a), y = im_T(a);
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
    R x = re_T(a), y = im_T(a);
    T unit = complex_of_T(real_with_sign_R(fabs(x) == (R)INFINITY ? (R)1 : (R)0, x),
                          real_with_sign_R(fabs(y) == (R)INFINITY ? (R)1 : (R)0, y));
    return complex_choice_T(complex_has_infinity_T(a), unit,
                            complex_of_T(x == x ? x : (R)0, y == y ? y : (R)0));
}

/* C's product, in which an infinite factor gives an infinity even if a part is NaN. */
static T complex_careful_product_T(T a, T b) {
    T product = complex_multiply_T(a, b);
    I lost = re_T(product) != re_T(product) && im_T(product) != im_T(product);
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
