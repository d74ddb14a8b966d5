/* Helpers for complex numbers, in the notation of lib/codegen/template.h. They run at one lane.
 * Infinities, NaNs and signed zeros follow Annex G of the C standard, as NumPy does. */

static int complex_has_nan_T(T a) {
    return a.x != a.x || a.y != a.y;
}

static int complex_less_T(T a, T b) {
    return (a.x < b.x && a.y == a.y && b.y == b.y) || (a.x == b.x && a.y < b.y);
}

static int complex_less_equal_T(T a, T b) {
    return (a.x < b.x && a.y == a.y && b.y == b.y) || (a.x == b.x && a.y <= b.y);
}

static T complex_minimum_T(T a, T b) {
    return complex_has_nan_T(a) || complex_less_equal_T(a, b) ? a : b;
}

static T complex_maximum_T(T a, T b) {
    return complex_has_nan_T(a) || complex_less_equal_T(b, a) ? a : b;
}

static T complex_multiply_T(T a, T b) {
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* Smith's method, which never squares the divisor. */
static T complex_divide_T(T a, T b) {
    if (b.x == 0 && b.y == 0)
        return a / fabs(b);
    if (fabs(b.x) >= fabs(b.y)) {
        R ratio = b.y / b.x;
        return (T)(a.x + a.y * ratio, a.y - a.x * ratio) * (1 / (b.x + b.y * ratio));
    }
    R ratio = b.x / b.y;
    return (T)(a.x * ratio + a.y, a.y * ratio - a.x) * (1 / (b.y + b.x * ratio));
}

static T complex_reciprocal_T(T a) {
    if (fabs(a.x) >= fabs(a.y)) {
        R ratio = a.y / a.x;
        return (T)(1, -ratio) / (a.x + a.y * ratio);
    }
    R ratio = a.x / a.y;
    return (T)(ratio, -1) / (a.x * ratio + a.y);
}

static T complex_sign_T(T a) {
    if (isinf(a.x) && !isinf(a.y))
        return (T)(copysign((R)1, a.x), 0);
    if (isinf(a.y) && !isinf(a.x))
        return (T)(0, copysign((R)1, a.y));
    R size = hypot(a.x, a.y);
    return size == 0 ? (T)0 : a / size;
}

static T complex_sqrt_T(T a) {
    if (isinf(a.y))
        return (T)(INFINITY, a.y);
    if (a.x == 0 && a.y == 0)
        return (T)(0, a.y);
    /* The sum below must neither overflow nor lose bits to underflow. */
    R size = fmax(fabs(a.x), fabs(a.y));
    R scale = size > 0x1.0p100 ? 0.5 : size < 0x1.0p-100 ? 0x1.0p30 : 1.0;
    T z = a * (scale * scale);
    R larger = sqrt((fabs(z.x) + hypot(z.x, z.y)) * 0.5) / scale;
    R smaller = fabs(a.y) / (2 * larger);
    return a.x >= 0 ? (T)(larger, copysign(smaller, a.y)) : (T)(smaller, copysign(larger, a.y));
}

/* factor * exp(x), which can be finite though exp(x) is not. */
static T complex_times_exp_T(T factor, R x) {
    if (x < BY_TYPE(88.0, 709.0))
        return factor * exp(x);
    R root = exp(x * 0.5);
    return factor * root * root;
}

static T complex_exp_T(T a) {
    if (a.y == 0)
        return (T)(exp(a.x), a.y);
    if (isinf(a.x) && !isfinite(a.y))
        return a.x < 0 ? (T)0 : (T)(a.x, NAN);
    return complex_times_exp_T((T)(cos(a.y), sin(a.y)), a.x);
}

static T complex_exp2_T(T a) {
    return complex_exp_T(a * 0.693147180559945309417);
}

static T complex_expm1_T(T a) {
    R half_sine = sin(a.y * 0.5);
    return (T)(expm1(a.x) * cos(a.y) - 2 * half_sine * half_sine, exp(a.x) * sin(a.y));
}

/* log(abs(a)) */
static R complex_log_size_T(T a) {
    R larger = fmax(fabs(a.x), fabs(a.y));
    R smaller = fmin(fabs(a.x), fabs(a.y));
    if (larger > 0.5 && larger < 2 && !complex_has_nan_T(a))
        return 0.5 * log1p((larger - 1) * (larger + 1) + smaller * smaller);
    R shift = larger > 0x1.0p100 ? 1.0 : larger < 0x1.0p-100 ? -60.0 : 0.0;
    T z = a * (larger > 0x1.0p100 ? 0.5 : larger < 0x1.0p-100 ? 0x1.0p60 : 1.0);
    return log(hypot(z.x, z.y)) + shift * 0.693147180559945309417;
}

static T complex_log_T(T a) {
    return (T)(complex_log_size_T(a), atan2(a.y, a.x));
}

static T complex_log2_T(T a) {
    return complex_log_T(a) * 1.442695040888963407360;
}

static T complex_log10_T(T a) {
    return complex_log_T(a) * 0.434294481903251827651;
}

static T complex_log1p_T(T a) {
    T logarithm = complex_log_T((T)(1 + a.x, a.y));
    if (fabs(a.x) < 0.25 && fabs(a.y) < 0.25)
        logarithm.x = 0.5 * log1p(a.x * (2 + a.x) + a.y * a.y);
    return logarithm;
}

/* An infinite number as a unit in its direction; any other with 0 for each NaN. */
static T complex_direction_T(T a) {
    if (isinf(a.x) || isinf(a.y))
        return copysign((T)(isinf(a.x) ? 1 : 0, isinf(a.y) ? 1 : 0), a);
    return (T)(a.x == a.x ? a.x : 0, a.y == a.y ? a.y : 0);
}

/* C's product, in which an infinite factor gives an infinity even if a part is NaN. */
static T complex_careful_product_T(T a, T b) {
    T product = complex_multiply_T(a, b);
    if (product.x == product.x || product.y == product.y || !any(isinf(a) | isinf(b)))
        return product;
    return complex_multiply_T(complex_direction_T(a), complex_direction_T(b)) * (R)INFINITY;
}

/* Small whole powers are products, so that they are exact where they can be. */
static T complex_power_T(T a, T b) {
    if (b.x == 0 && b.y == 0)
        return (T)(1, 0);
    if (a.x == 0 && a.y == 0)
        return b.x > 0 ? (T)0 : (T)NAN;
    if (b.y != 0 || b.x != rint(b.x) || fabs(b.x) >= 100)
        return complex_exp_T(complex_careful_product_T(b, complex_log_T(a)));
    int exponent = (int)fabs(b.x);
    for (; !(exponent & 1); exponent >>= 1)
        a = complex_multiply_T(a, a);
    /* NumPy starts these from 1, which shows when a part is infinite. */
    T power = b.x < 0 || b.x > 3 ? complex_multiply_T((T)(1, 0), a) : a;
    while (exponent >>= 1) {
        a = complex_multiply_T(a, a);
        if (exponent & 1)
            power = complex_multiply_T(power, a);
    }
    return b.x < 0 ? complex_divide_T((T)(1, 0), power) : power;
}

static T complex_sinh_T(T a) {
    if (a.y == 0)
        return (T)(sinh(a.x), a.y);
    if (!isfinite(a.y) && (a.x == 0 || isinf(a.x)))
        return (T)(a.x, NAN);
    T turn = (T)(cos(a.y), sin(a.y));
    if (fabs(a.x) > 22)
        return complex_times_exp_T(turn * (T)(copysign(0.5, a.x), 0.5), fabs(a.x));
    return turn * (T)(sinh(a.x), cosh(a.x));
}

static T complex_cosh_T(T a) {
    if (a.y == 0)
        return (T)(cosh(a.x), copysign((R)1, a.x) * a.y);
    if (!isfinite(a.y) && (a.x == 0 || isinf(a.x)))
        return a.x == 0 ? (T)(NAN, 0) : (T)(INFINITY, NAN);
    T turn = (T)(cos(a.y), sin(a.y));
    if (fabs(a.x) > 22)
        return complex_times_exp_T(turn * (T)(0.5, copysign(0.5, a.x)), fabs(a.x));
    return turn * (T)(cosh(a.x), sinh(a.x));
}

/* Kahan's formula, which does not cancel near the poles. */
static T complex_tanh_T(T a) {
    if (a.y == 0)
        return (T)(tanh(a.x), a.y);
    if (!isfinite(a.y))
        return isinf(a.x) ? (T)(copysign((R)1, a.x), 0) : (T)(a.x == 0 ? a.x : NAN, NAN);
    if (fabs(a.x) > 22)
        return (T)(copysign((R)1, a.x), 4 * sin(a.y) * cos(a.y) * exp(-2 * fabs(a.x)));
    R t = tan(a.y);
    R s = sinh(a.x);
    R secant_squared = 1 + t * t;
    return (T)(secant_squared * sqrt(1 + s * s) * s, t) / (1 + secant_squared * s * s);
}

static T complex_sin_T(T a) {
    return complex_sinh_T(a.yx).yx;
}

static T complex_cos_T(T a) {
    return complex_cosh_T((T)(-a.y, a.x));
}

static T complex_tan_T(T a) {
    return complex_tanh_T(a.yx).yx;
}
