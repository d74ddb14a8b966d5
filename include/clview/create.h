/** @file
 * New stored arrays, and host scalars.
 */
#ifndef CLVIEW_CREATE_H
#define CLVIEW_CREATE_H

#include <clview/types.h>

/** An array whose elements are unspecified until they are written. */
CLV_API clv_array *clv_empty(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims);

/** An array of zeros. */
CLV_API clv_array *clv_zeros(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims);

/** An array of ones. */
CLV_API clv_array *clv_ones(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims);

/** An array filled with `value`, converted and broadcast as by clv_assign(). */
CLV_API clv_array *clv_full(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                            clv_array *value);

/** clv_empty() with the shape, type, fields and kind of storage of `a`. */
CLV_API clv_array *clv_empty_like(clv_array *a);

/** clv_zeros() with the shape, type, fields and kind of storage of `a`. */
CLV_API clv_array *clv_zeros_like(clv_array *a);

/** clv_ones() with the shape, type, fields and kind of storage of `a`. */
CLV_API clv_array *clv_ones_like(clv_array *a);

/** clv_full() with the shape, type, fields and kind of storage of `a`. */
CLV_API clv_array *clv_full_like(clv_array *a, clv_array *value);

/** `start`, `start + step`, ... up to but not including `stop`, as numpy.arange gives them. */
CLV_API clv_array *clv_arange(clv_context *ctx, clv_dtype dtype, double start, double stop,
                              double step);

/** clv_arange() for integer bounds, exact past 2^53. */
CLV_API clv_array *clv_arange_int(clv_context *ctx, clv_dtype dtype, int64_t start, int64_t stop,
                                  int64_t step);

/** `count` evenly spaced numbers from `start` to `stop`, which is the last of them if `endpoint`.
 * As in NumPy they are computed in double precision; a device without it uses single. */
CLV_API clv_array *clv_linspace(clv_context *ctx, clv_dtype dtype, double start, double stop,
                                int64_t count, bool endpoint);

/** A matrix with ones on the diagonal that is `offset` above the main one, and zeros elsewhere. */
CLV_API clv_array *clv_eye(clv_context *ctx, clv_dtype dtype, int64_t rows, int64_t columns,
                           int64_t offset);

/** A real host scalar. Like a Python number in NumPy it is weak: it takes the precision of the
 * array that it meets. It reaches kernels as an argument, so a new value builds nothing, unless
 * it is a small whole or half exponent. */
CLV_API clv_array *clv_num(clv_context *ctx, double value);

/** An integer host scalar. Meeting an integer array whose type can't hold it is an error. */
CLV_API clv_array *clv_int(clv_context *ctx, int64_t value);

/** clv_int() for values up to 2^64 - 1. */
CLV_API clv_array *clv_uint(clv_context *ctx, uint64_t value);

/** A boolean host scalar. */
CLV_API clv_array *clv_bool(clv_context *ctx, bool value);

/** A complex host scalar. */
CLV_API clv_array *clv_complex(clv_context *ctx, double real, double imag);

#endif
