/** @file
 * Statements: writing to stored arrays and views.
 *
 * A statement behaves as if all its reads came before all its writes, and one that is refused
 * writes nothing. Its work is enqueued before the call returns.
 */
#ifndef CLVIEW_ASSIGN_H
#define CLVIEW_ASSIGN_H

#include <clview/types.h>

/** `dst[...] = src`. The source is broadcast, and converted as by clv_astype(). Where `dst` shows
 * an element more than once, the last in row-major order wins; a broadcast axis is an error.
 *
 * Records are matched field by field, by name. A plain source goes to every field. */
CLV_API clv_status clv_assign(clv_array *dst, clv_array *src);

/** Reads every source, then writes each to its destination, in order. Pairs of one shape share a
 * kernel. */
CLV_API clv_status clv_assign_many(size_t count, clv_array *const *dsts, clv_array *const *srcs);

/** `dst += src` and its kin: `clv_update(dst, clv_add, src)`. As in NumPy, the result must have
 * the shape of `dst` and be of no higher kind, so `ints += 2.5` is an error. So is a `dst` that
 * repeats elements; finding that out for an index array may wait for the device. */
CLV_API clv_status clv_update(clv_array *dst, clv_array *(*operation)(clv_array *, clv_array *),
                              clv_array *src);

/** Adds `src` to `dst`, as numpy.add.at: an element that `dst` repeats receives every addend.
 * Types follow the rule of clv_update(). */
CLV_API clv_status clv_accumulate(clv_array *dst, clv_array *src);

/** As numpy.minimum.at: each element of `dst` becomes the least of itself and all the elements of
 * `src` that it is shown beside. NaN propagates. Types follow the rule of clv_accumulate(). */
CLV_API clv_status clv_minimum_at(clv_array *dst, clv_array *src);

/** As numpy.maximum.at: clv_minimum_at() for the greatest. */
CLV_API clv_status clv_maximum_at(clv_array *dst, clv_array *src);

/** Prints the commands of `clv_assign(dst, src)` in order, without running them: each temporary
 * with the reason for it, and each kernel with the bytes that it moves and its OpenCL source. */
CLV_API clv_status clv_explain(clv_array *dst, clv_array *src, FILE *stream);

/** clv_explain() for clv_assign_many(). */
CLV_API clv_status clv_explain_many(size_t count, clv_array *const *dsts, clv_array *const *srcs,
                                    FILE *stream);

/** clv_explain() for clv_accumulate(). */
CLV_API clv_status clv_explain_accumulate(clv_array *dst, clv_array *src, FILE *stream);

/** clv_explain() for clv_copy(). */
CLV_API clv_status clv_explain_copy(clv_array *a, FILE *stream);

#endif
