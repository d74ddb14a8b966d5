/* The inverse trigonometric and hyperbolic functions of complex numbers, in the manner of
 * math_complex.cl. The formulas are Kahan's, which keep the signs of zeros on the branch cuts. Far
 * from the origin, where their products would overflow, each tends to a logarithm. */

static I complex_is_far_T(T a) {
    return fabs(re_T(a)) > (R)0x1.0p30 || fabs(im_T(a)) > (R)0x1.0p30;
}

/* The imaginary part of asin(a), from the roots of 1 - a and 1 + a. */
static R complex_asin_height_T(T a, T below, T above) {
    R height = own_asinh_R(re_T(a) == (R)0 ? im_T(a)
                                           : re_T(below) * im_T(above) - im_T(below) * re_T(above));
    if (!any_lane_I(complex_is_far_T(a)))
        return height;
    R limit = complex_log_size_T(a, (R)INFINITY) + 0.693147180559945309417;
    return complex_is_far_T(a) ? copysign(limit, im_T(a)) : height;
}

static T complex_asin_T(T a) {
    R x = re_T(a), y = im_T(a);
    T below = complex_sqrt_T(complex_of_T(1.0 - x, -y));
    T above = complex_sqrt_T(complex_of_T(1.0 + x, y));
    R across =
        complex_is_far_T(a) ? fabs(y) : re_T(below) * re_T(above) - im_T(below) * im_T(above);
    return complex_of_T(x == (R)0 ? x : own_atan2_R(x, across),
                        complex_asin_height_T(a, below, above));
}

static T complex_acos_T(T a) {
    R x = re_T(a), y = im_T(a);
    T below = complex_sqrt_T(complex_of_T(1.0 - x, -y));
    T above = complex_sqrt_T(complex_of_T(1.0 + x, y));
    I distant = complex_is_far_T(a);
    R angle = own_atan2_R(distant ? fabs(y) : re_T(below), distant ? x : re_T(above));
    return complex_of_T(x == (R)0 ? (R)1.570796326794896619231
                        : distant ? angle
                                  : 2.0 * angle,
                        -complex_asin_height_T(a, below, above));
}

static T complex_asinh_T(T a) {
    return complex_swapped_T(complex_asin_T(complex_swapped_T(a)));
}

static T complex_acosh_T(T a) {
    T angle = complex_acos_T(a);
    return complex_of_T(fabs(im_T(angle)), copysign(re_T(angle), im_T(a)));
}

static T complex_far_atanh_T(T a) {
    R y = im_T(a);
    R quarter_turn = y == y ? real_with_sign_R((R)1.570796326794896619231, y) : y;
    T inverse = complex_choice_T(complex_has_infinity_T(a), (T)0, complex_reciprocal_T(a));
    return complex_of_T(re_T(inverse), quarter_turn + im_T(inverse));
}

/* At 1 + i y, for a y whose square may underflow. */
static T complex_atanh_by_pole_T(R y) {
    R angle = real_with_sign_R(0.785398163397448309616 + 0.25 * fabs(y), y);
    return complex_of_T(0.5 * (0.693147180559945309417 - own_log_R(fabs(y))),
                        y == (R)0 ? y : angle);
}

static T complex_atanh_T(T a) {
    R x = fabs(re_T(a)), y = im_T(a);
    R gap = (1.0 - x) * (1.0 - x) + y * y;
    T z = complex_of_T(0.25 * own_log1p_R(4.0 * x / gap),
                       0.5 * own_atan2_R(2.0 * y, (1.0 - x) * (1.0 + x) - y * y));
    I by_pole = x == (R)1 && fabs(y) < (R)0x1.0p-30;
    if (any_lane_I(by_pole || complex_is_far_T(a))) {
        z = complex_choice_T(by_pole, complex_atanh_by_pole_T(y), z);
        z = complex_choice_T(complex_is_far_T(a), complex_far_atanh_T(a), z);
    }
    return complex_of_T(copysign(x == (R)0 ? x : re_T(z), re_T(a)), im_T(z));
}

static T complex_atan_T(T a) {
    return complex_swapped_T(complex_atanh_T(complex_swapped_T(a)));
}
