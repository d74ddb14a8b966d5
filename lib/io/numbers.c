#include "io/numbers.h"

#include "base/element.h"
#include "base/integer.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FRACTION_DIGITS = 8 };

/* A finite number written as digits[0].digits[1...] times ten to the `exponent`. */
typedef struct Decimal {
    int digits, exponent;
} Decimal;

/* The real or the imaginary parts of some elements. */
typedef struct Reals {
    clv_dtype dtype;
    const void *data;
    int64_t first, step, count;
} Reals;

static Number number_at(clv_dtype dtype, const void *data, int64_t index) {
    return element_load(dtype, (const char *)data + index * dtypes[dtype].size);
}

static double real_at(clv_dtype dtype, const void *data, int64_t index) {
    return number_at(dtype, data, index).real;
}

static NumberText integer_text(clv_dtype dtype, const void *data, int64_t index, int width) {
    Wide value = number_at(dtype, data, index).integer;
    NumberText out;
    if (dtype == CLV_BOOL)
        snprintf(out.text, sizeof out.text, "%*s", width, value ? "True" : "False");
    else if (value < 0)
        snprintf(out.text, sizeof out.text, "%*" PRId64, width, (int64_t)value);
    else
        snprintf(out.text, sizeof out.text, "%*" PRIu64, width, (uint64_t)value);
    return out;
}

static double round_to_type(double value, clv_dtype dtype) {
    return number_to_scalar(number_real(value), dtype).real;
}

/* `value` rounded to `limit` digits, without trailing zeros. `*rounded` is that number. */
static Decimal round_decimal(double value, int limit, double *rounded) {
    char text[32];
    snprintf(text, sizeof text, "%#.*e", limit - 1, fabs(value));
    *rounded = strtod(text, NULL);
    Decimal decimal = {limit, (int)strtol(text + limit + 2, NULL, 10)};
    while (decimal.digits > 1 && text[decimal.digits] == '0')
        decimal.digits--;
    return decimal;
}

/* The fewest digits, up to `limit`, that tell `value` from the other values of its type. */
static Decimal shortest_decimal(double value, clv_dtype dtype, int limit) {
    for (int digits = 1;; digits++) {
        double rounded = 0;
        Decimal decimal = round_decimal(value, digits, &rounded);
        if (digits == limit || round_to_type(rounded, dtype) == fabs(value))
            return decimal;
    }
}

static int digits_after_point(Decimal decimal) {
    return (int)int_max(decimal.digits - 1 - decimal.exponent, 0);
}

/* "-12.5", "3." */
static NumberText positional_text(double value, clv_dtype dtype, bool always_signed) {
    int fraction = digits_after_point(shortest_decimal(value, dtype, DBL_DECIMAL_DIG));
    NumberText out;
    int length = snprintf(out.text, sizeof out.text, always_signed ? "%+#.*f" : "%#.*f",
                          (int)int_min(fraction, MAX_FRACTION_DIGITS), value);
    while (out.text[length - 1] == '0')
        out.text[--length] = '\0';
    return out;
}

static const char *special_text(double value, bool always_signed) {
    const char *text = isnan(value) ? "+nan" : value < 0 ? "-inf" : "+inf";
    return text + (text[0] == '+' && !always_signed);
}

/* The size from which numbers get an exponent, since their type has too few digits to fill the
 * places before the point. */
static double scientific_threshold(clv_dtype dtype, double for_doubles) {
    return dtype == CLV_F16 ? 1e3 : dtype == CLV_F32 ? 1e6 : for_doubles;
}

static bool needs_scientific(const Reals *reals) {
    double least = INFINITY, greatest = 0;
    for (int64_t k = 0; k < reals->count; k++) {
        double size = fabs(real_at(reals->dtype, reals->data, reals->first + k * reals->step));
        if (isfinite(size) && size != 0) {
            least = fmin(least, size);
            greatest = fmax(greatest, size);
        }
    }
    return greatest >= scientific_threshold(reals->dtype, 1e8) ||
           least < round_to_type(1e-4, reals->dtype) ||
           round_to_type(greatest / least, reals->dtype) > 1e3;
}

static void widen(int *width, int64_t needed) {
    *width = (int)int_max(*width, needed);
}

/* The characters from the point, which is included, to the end. */
static int tail_width(const RealStyle *style) {
    return 1 + style->fraction_width + (style->scientific ? 2 + style->exponent_width : 0);
}

static RealStyle real_style(const Reals *reals, bool always_signed) {
    RealStyle style = {
        .scientific = needs_scientific(reals), .always_signed = always_signed, .exponent_width = 2};
    int special_width = 0;
    for (int64_t k = 0; k < reals->count; k++) {
        double value = real_at(reals->dtype, reals->data, reals->first + k * reals->step);
        if (!isfinite(value)) {
            widen(&special_width, (int64_t)strlen(special_text(value, always_signed)));
        } else if (style.scientific) {
            Decimal decimal = shortest_decimal(value, reals->dtype, MAX_FRACTION_DIGITS + 1);
            widen(&style.whole_width, 1 + (always_signed || signbit(value)));
            widen(&style.fraction_width, decimal.digits - 1);
            widen(&style.exponent_width, abs(decimal.exponent) >= 100 ? 3 : 2);
        } else {
            NumberText number = positional_text(value, reals->dtype, always_signed);
            const char *point = strchr(number.text, '.');
            widen(&style.whole_width, point - number.text);
            widen(&style.fraction_width, (int64_t)strlen(point + 1));
        }
    }
    widen(&style.whole_width, special_width - tail_width(&style));
    return style;
}

/* Appends one number, with `unit` between its digits and the padding on its right. */
static void append_real(NumberText *out, const RealStyle *style, double value, clv_dtype dtype,
                        const char *unit) {
    char *end = strchr(out->text, '\0');
    size_t room = sizeof out->text - (size_t)(end - out->text);
    int width = style->whole_width + tail_width(style);
    if (!isfinite(value)) {
        snprintf(end, room, "%*s%s", width, special_text(value, style->always_signed), unit);
    } else if (style->scientific) {
        char digits[32];
        snprintf(digits, sizeof digits, style->always_signed ? "%+#.*e" : "%#.*e",
                 style->fraction_width, value);
        char *exponent = strchr(digits, 'e');
        *exponent = '\0';
        snprintf(end, room, "%*se%+0*ld%s", style->whole_width + 1 + style->fraction_width, digits,
                 1 + style->exponent_width, strtol(exponent + 1, NULL, 10), unit);
    } else {
        NumberText number = positional_text(value, dtype, style->always_signed);
        int padding = tail_width(style) - (int)strlen(strchr(number.text, '.'));
        snprintf(end, room, "%*.24s%s%*s", width - padding, number.text, unit, padding, "");
    }
}

Numbers numbers_styled(clv_dtype dtype, const void *data, int64_t count) {
    Numbers numbers = {.dtype = dtype, .data = data};
    clv_dtype real = dtypes[dtype].real;
    if (dtypes[dtype].kind == KIND_COMPLEX) {
        numbers.real = real_style(&(Reals){real, data, 0, 2, count}, false);
        numbers.imaginary = real_style(&(Reals){real, data, 1, 2, count}, true);
    } else if (dtypes[dtype].kind == KIND_FLOAT) {
        numbers.real = real_style(&(Reals){real, data, 0, 1, count}, false);
    } else if (dtype == CLV_BOOL) {
        numbers.integer_width = (int)strlen("False");
    } else {
        for (int64_t k = 0; k < count; k++)
            widen(&numbers.integer_width, (int64_t)strlen(integer_text(dtype, data, k, 0).text));
    }
    return numbers;
}

NumberText numbers_text(const Numbers *numbers, int64_t index) {
    TypeKind kind = dtypes[numbers->dtype].kind;
    if (kind < KIND_FLOAT)
        return integer_text(numbers->dtype, numbers->data, index, numbers->integer_width);
    clv_dtype real = dtypes[numbers->dtype].real;
    int64_t at = kind == KIND_COMPLEX ? 2 * index : index;
    NumberText out = {""};
    append_real(&out, &numbers->real, real_at(real, numbers->data, at), real, "");
    if (kind == KIND_COMPLEX)
        append_real(&out, &numbers->imaginary, real_at(real, numbers->data, at + 1), real, "j");
    return out;
}

/* With at least `least_fraction` digits after the point, unless it needs an exponent. */
static NumberText lone_real_text(double value, clv_dtype dtype, bool always_signed,
                                 int least_fraction) {
    NumberText out;
    if (!isfinite(value)) {
        snprintf(out.text, sizeof out.text, "%s", special_text(value, always_signed));
        return out;
    }
    Decimal decimal = shortest_decimal(value, dtype, DBL_DECIMAL_DIG);
    if (value != 0 && (fabs(value) < 1e-4 || fabs(value) >= scientific_threshold(dtype, 1e16)))
        snprintf(out.text, sizeof out.text, always_signed ? "%+.*e" : "%.*e", decimal.digits - 1,
                 value);
    else
        snprintf(out.text, sizeof out.text, always_signed ? "%+.*f" : "%.*f",
                 (int)int_max(digits_after_point(decimal), least_fraction), value);
    return out;
}

NumberText number_text(clv_dtype dtype, const void *data) {
    if (dtypes[dtype].kind < KIND_FLOAT)
        return integer_text(dtype, data, 0, 0);
    clv_dtype type = dtypes[dtype].real;
    double real = real_at(type, data, 0);
    if (dtypes[dtype].kind == KIND_FLOAT)
        return lone_real_text(real, type, false, 1);
    double imaginary = real_at(type, data, 1);
    NumberText out;
    if (real == 0 && !signbit(real))
        snprintf(out.text, sizeof out.text, "%.32sj",
                 lone_real_text(imaginary, type, false, 0).text);
    else
        snprintf(out.text, sizeof out.text, "(%.32s%.32sj)",
                 lone_real_text(real, type, false, 0).text,
                 lone_real_text(imaginary, type, true, 0).text);
    return out;
}
