/** @file
 * Discrete Fourier transforms, as in numpy.fft.
 *
 * Each transform gives an expression. It works in single precision for float16, float32 and
 * complex64, and in double precision for any other type.
 *
 * A length `n` is that of the signal: the input is cut to it, or padded with zeros at its end.
 * CLV_NONE stands for NumPy's default. The calls for several axes take `count` axes, or
 * CLV_ALL_AXES, and `lengths` has one for each of those, or is NULL. So NumPy's `fft2(a)` is
 * `clv_fftn(a, CLV_DIMS(-2, -1), NULL, CLV_FFT_BACKWARD)`.
 */
#ifndef CLVIEW_FFT_H
#define CLVIEW_FFT_H

#include <clview/types.h>

/** Which of a transform and its inverse is scaled. */
typedef enum clv_fft_norm {
    CLV_FFT_BACKWARD, /**< The inverse is divided by `n`: NumPy's default. */
    CLV_FFT_ORTHO,    /**< Each is divided by the square root of `n`. */
    CLV_FFT_FORWARD   /**< The transform is divided by `n`. */
} clv_fft_norm;

/** The transform along an axis. */
CLV_API clv_array *clv_fft(clv_array *a, int axis, int64_t n, clv_fft_norm norm);

/** The inverse of clv_fft(). */
CLV_API clv_array *clv_ifft(clv_array *a, int axis, int64_t n, clv_fft_norm norm);

/** The first `n / 2 + 1` terms of the transform of a real signal. */
CLV_API clv_array *clv_rfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm);

/** The inverse of clv_rfft(). For `m` terms, `n` is `2 * (m - 1)` unless it is given. */
CLV_API clv_array *clv_irfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm);

/** The real transform of a Hermitian signal, from its first half. `n` is as for clv_irfft(). */
CLV_API clv_array *clv_hfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm);

/** The inverse of clv_hfft(). */
CLV_API clv_array *clv_ihfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm);

/** clv_fft() along each of the axes. */
CLV_API clv_array *clv_fftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                            clv_fft_norm norm);

/** The inverse of clv_fftn(). */
CLV_API clv_array *clv_ifftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                             clv_fft_norm norm);

/** clv_rfft() along the last of the axes, and then clv_fft() along the others. */
CLV_API clv_array *clv_rfftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                             clv_fft_norm norm);

/** The inverse of clv_rfftn(). */
CLV_API clv_array *clv_irfftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                              clv_fft_norm norm);

/** A view that has the term of frequency zero in the middle of each of the axes. */
CLV_API clv_array *clv_fftshift(clv_array *a, int count, const int64_t *axes);

/** The view that undoes clv_fftshift(). */
CLV_API clv_array *clv_ifftshift(clv_array *a, int count, const int64_t *axes);

/** The expression for the frequency of each term of clv_fft(), for `n` samples that are `spacing`
 * apart. `dtype` is a real floating type. */
CLV_API clv_array *clv_fftfreq(clv_context *ctx, clv_dtype dtype, int64_t n, double spacing);

/** The same for the terms of clv_rfft(). */
CLV_API clv_array *clv_rfftfreq(clv_context *ctx, clv_dtype dtype, int64_t n, double spacing);

#endif
