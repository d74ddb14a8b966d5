/* The functions of numpy.fft. */
#include "base/integer.h"
#include "formula/functions.h"

enum { ARRAY, LENGTH, AXES, NORM };

static int chosen_norm(const Argument *a) {
    static const char *const norms[] = {[CLV_FFT_BACKWARD] = "backward",
                                        [CLV_FFT_ORTHO] = "ortho",
                                        [CLV_FFT_FORWARD] = "forward",
                                        NULL};
    return choose_word(&a[NORM], "norm", norms);
}

/* CLV_NONE is the lowest int64, and means "left out". A length that the user gave must not. */
static int64_t given_length(int64_t length) {
    return int_max(length, CLV_NONE + 1);
}

static Datum along_axis(const Invocation *call, const Argument *a) {
    int norm = chosen_norm(a);
    if (norm < 0)
        return FAILED_DATUM;
    if (a[AXES].datum && a[AXES].datum->kind == DATUM_NONE)
        return error_datum(CLV_ERR_TYPE, "%s needs one axis, not None", call->function->name);
    int64_t n = a[LENGTH].datum ? given_length(a[LENGTH].integer) : CLV_NONE;
    return datum_of(call->function->api.fft(a[ARRAY].array, a[AXES].axis, n, (clv_fft_norm)norm));
}

/* Given n lengths and no axes, this transforms the last n axes. A length of -1 stands for that of
 * the input. */
static Datum transform(const Invocation *call, const Argument *a, Argument axes) {
    int norm = chosen_norm(a), rank = clv_rank(a[ARRAY].array);
    if (norm < 0)
        return FAILED_DATUM;
    const Argument *s = &a[LENGTH];
    int64_t last_axes[MAX_INTEGERS], lengths[MAX_INTEGERS];
    if (s->datum && axes.count < 0) {
        for (int k = 0; k < s->count; k++)
            last_axes[k] = k - s->count;
        axes = (Argument){.count = s->count, .integers = last_axes};
    }
    if (s->datum && s->count != axes.count)
        return error_datum(CLV_ERR_SHAPE, "s has %d lengths for %d axes", s->count, axes.count);
    for (int k = 0; k < s->count; k++) {
        int64_t axis = axes.integers[k];
        bool whole = s->integers[k] == -1 && axis >= -rank && axis < rank;
        lengths[k] = whole ? clv_dim(a[ARRAY].array, (int)axis) : given_length(s->integers[k]);
    }
    return datum_of(call->function->api.fftn(a[ARRAY].array, axes.count, axes.integers,
                                             s->datum ? lengths : NULL, (clv_fft_norm)norm));
}

static Datum over_axes(const Invocation *call, const Argument *a) {
    return transform(call, a, a[AXES]);
}

/* fft2 is fftn with the last two axes as its default. `axes=None` still means all of them. */
static Datum over_two_axes(const Invocation *call, const Argument *a) {
    static const int64_t last_two[] = {-2, -1};
    Argument axes = a[AXES];
    if (!axes.datum)
        axes = (Argument){.count = 2, .integers = last_two};
    else if (axes.datum->kind != DATUM_NONE && convert_integers(axes.datum, "axes", &axes))
        return FAILED_DATUM;
    return transform(call, a, axes);
}

static Datum shift(const Invocation *call, const Argument *a) {
    return datum_of(call->function->api.over(a[0].array, a[1].count, a[1].integers));
}

static Datum frequencies(const Invocation *call, const Argument *a) {
    return datum_of(call->function->api.frequencies(call->ctx, dtype_or(&a[2], CLV_F64),
                                                    a[0].integer, a[1].real));
}

/* clang-format off */
#define ONE_AXIS \
    {REQUIRED(a, ARRAY), OPTIONAL(n, INTEGER, 0), OPTIONAL(axis, AXIS, -1), OPTIONAL(norm, DATUM, 0)}
#define SEVERAL(conversion) \
    {REQUIRED(a, ARRAY), OPTIONAL(s, INTEGERS, 0), OPTIONAL(axes, conversion, 0), \
     OPTIONAL(norm, DATUM, 0)}
#define SHIFTED {REQUIRED(x, ARRAY), OPTIONAL(axes, INTEGERS, 0)}
#define SAMPLES {REQUIRED(n, INTEGER), OPTIONAL(d, REAL, 1), KEYWORD(dtype, DTYPE, 0)}

const Function fourier_functions[] = {
    {"fft", along_axis, ONE_AXIS, {.fft = clv_fft}},
    {"ifft", along_axis, ONE_AXIS, {.fft = clv_ifft}},
    {"rfft", along_axis, ONE_AXIS, {.fft = clv_rfft}},
    {"irfft", along_axis, ONE_AXIS, {.fft = clv_irfft}},
    {"hfft", along_axis, ONE_AXIS, {.fft = clv_hfft}},
    {"ihfft", along_axis, ONE_AXIS, {.fft = clv_ihfft}},
    {"fft2", over_two_axes, SEVERAL(ANYTHING), {.fftn = clv_fftn}},
    {"ifft2", over_two_axes, SEVERAL(ANYTHING), {.fftn = clv_ifftn}},
    {"rfft2", over_two_axes, SEVERAL(ANYTHING), {.fftn = clv_rfftn}},
    {"irfft2", over_two_axes, SEVERAL(ANYTHING), {.fftn = clv_irfftn}},
    {"fftn", over_axes, SEVERAL(INTEGERS), {.fftn = clv_fftn}},
    {"ifftn", over_axes, SEVERAL(INTEGERS), {.fftn = clv_ifftn}},
    {"rfftn", over_axes, SEVERAL(INTEGERS), {.fftn = clv_rfftn}},
    {"irfftn", over_axes, SEVERAL(INTEGERS), {.fftn = clv_irfftn}},
    {"fftshift", shift, SHIFTED, {.over = clv_fftshift}},
    {"ifftshift", shift, SHIFTED, {.over = clv_ifftshift}},
    {"fftfreq", frequencies, SAMPLES, {.frequencies = clv_fftfreq}},
    {"rfftfreq", frequencies, SAMPLES, {.frequencies = clv_rfftfreq}},
    {0},
};
/* clang-format on */
