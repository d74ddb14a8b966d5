/* The inverse trigonometric and hyperbolic functions of complex numbers, in the notation of
 * lib/codegen/template.h. The formulas are Kahan's, which keep the signs of zeros on the branch
 * cuts. Far from the origin, where their products would overflow, each tends to a logarithm. */

static int complex_is_far_T(T a) {
    return fabs(a.x) > 0x1.0p30 || fabs(a.y) > 0x1.0p30;
}

/* log(2 * abs(a)) */
static R complex_far_size_T(T a) {
    return complex_log_size_T(a) + 0.693147180559945309417;
}

static T complex_asin_T(T a) {
    if (a.x == 0)
        return (T)(a.x, asinh(a.y));
    if (complex_is_far_T(a))
        return (T)(atan2(a.x, fabs(a.y)), copysign(complex_far_size_T(a), a.y));
    T below = complex_sqrt_T((T)(1 - a.x, -a.y));
    T above = complex_sqrt_T((T)(1 + a.x, a.y));
    R across = below.x * above.x - below.y * above.y;
    return (T)(atan2(a.x, across), asinh(below.x * above.y - below.y * above.x));
}

static T complex_acos_T(T a) {
    if (a.x == 0)
        return (T)(1.570796326794896619231, -asinh(a.y));
    if (complex_is_far_T(a))
        return (T)(atan2(fabs(a.y), a.x), copysign(complex_far_size_T(a), -a.y));
    T below = complex_sqrt_T((T)(1 - a.x, -a.y));
    T above = complex_sqrt_T((T)(1 + a.x, a.y));
    return (T)(2 * atan2(below.x, above.x), asinh(above.x * below.y - above.y * below.x));
}

static T complex_asinh_T(T a) {
    return complex_asin_T(a.yx).yx;
}

static T complex_acosh_T(T a) {
    T angle = complex_acos_T(a);
    return (T)(fabs(angle.y), copysign(angle.x, a.y));
}

static T complex_atanh_T(T a) {
    if (a.x == 0)
        return (T)(a.x, atan(a.y));
    R quarter_turn = a.y == a.y ? copysign(1.570796326794896619231, a.y) : a.y;
    if (isinf(a.x) || isinf(a.y))
        return (T)(copysign((R)0, a.x), quarter_turn);
    if (complex_is_far_T(a))
        return (T)(complex_reciprocal_T(a).x, quarter_turn + complex_reciprocal_T(a).y);
    R x = fabs(a.x);
    R gap = (1 - x) * (1 - x) + a.y * a.y;
    R real = 0.25 * log1p(4 * x / gap);
    R angle = 0.5 * atan2(2 * a.y, (1 - x) * (1 + x) - a.y * a.y);
    if (x == 1 && fabs(a.y) < 0x1.0p-30) {
        /* The square of a.y may have underflowed. */
        real = 0.5 * (0.693147180559945309417 - log(fabs(a.y)));
        angle = a.y == 0 ? a.y : 0.5 * atan2(copysign((R)2, a.y), -fabs(a.y));
    }
    return (T)(copysign(real, a.x), angle);
}

static T complex_atan_T(T a) {
    return complex_atanh_T(a.yx).yx;
}
