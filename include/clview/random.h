/** @file
 * Random numbers, as new stored arrays or as expressions.
 *
 * The element at row-major position i comes from Threefry-2x32-20 with counter i and key `seed`.
 * So a seed gives the same bits on every device, and independent arrays need different seeds.
 *
 * For new numbers at each trip of a loop, the calls that end in `_stream` also take a stream: an
 * integer array or expression of rank 0, such as the loop's index or clv_int(). They give
 * expressions, which fuse into whatever reads them, and nothing waits for the stream's value. The
 * numbers of stream k are those of another seed: the element at position k, modulo 2^64, of
 * clv_random_bits() with this one.
 */
#ifndef CLVIEW_RANDOM_H
#define CLVIEW_RANDOM_H

#include <clview/types.h>

/** The generator's own output, as uint64. The low half of a counter, key or result is word 0. */
CLV_API clv_array *clv_random_bits(clv_context *ctx, int rank, const int64_t *dims, uint64_t seed);

/** Uniform in [0, 1), in a real floating type. */
CLV_API clv_array *clv_random_uniform(clv_context *ctx, clv_dtype dtype, int rank,
                                      const int64_t *dims, uint64_t seed);

/** Normal with mean 0 and variance 1, in a real floating type. Devices may differ in the last
 * bits, as their `log` and `cos` do. */
CLV_API clv_array *clv_random_normal(clv_context *ctx, clv_dtype dtype, int rank,
                                     const int64_t *dims, uint64_t seed);

/** Uniform integers from `low` up to but not including `high`, which must fit `dtype`. */
CLV_API clv_array *clv_random_integers(clv_context *ctx, clv_dtype dtype, int rank,
                                       const int64_t *dims, int64_t low, int64_t high,
                                       uint64_t seed);

/** The int64 numbers below `count`, in random order. */
CLV_API clv_array *clv_random_permutation(clv_context *ctx, int64_t count, uint64_t seed);

/** The expression for clv_random_bits() in one stream of the seed. */
CLV_API clv_array *clv_random_bits_stream(clv_context *ctx, int rank, const int64_t *dims,
                                          uint64_t seed, clv_array *stream);

/** The expression for clv_random_uniform() in one stream of the seed. */
CLV_API clv_array *clv_random_uniform_stream(clv_context *ctx, clv_dtype dtype, int rank,
                                             const int64_t *dims, uint64_t seed, clv_array *stream);

/** The expression for clv_random_normal() in one stream of the seed. */
CLV_API clv_array *clv_random_normal_stream(clv_context *ctx, clv_dtype dtype, int rank,
                                            const int64_t *dims, uint64_t seed, clv_array *stream);

/** The expression for clv_random_integers() in one stream of the seed. */
CLV_API clv_array *clv_random_integers_stream(clv_context *ctx, clv_dtype dtype, int rank,
                                              const int64_t *dims, int64_t low, int64_t high,
                                              uint64_t seed, clv_array *stream);

/** The expression for clv_random_permutation() in one stream of the seed. */
CLV_API clv_array *clv_random_permutation_stream(clv_context *ctx, int64_t count, uint64_t seed,
                                                 clv_array *stream);

#endif
