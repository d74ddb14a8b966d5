/** @file
 * Views: the same elements, seen in another arrangement.
 *
 * No view copies elements, at any depth. A view of a stored array is stored, and writing to it
 * writes to its parent. A view of an expression is an expression. A view of a record acts on the
 * record's own axes, in every field.
 */
#ifndef CLVIEW_VIEWS_H
#define CLVIEW_VIEWS_H

#include <clview/types.h>

/** `a[start:stop:step]` along one axis, with Python's rules. CLV_NONE leaves an end open. */
CLV_API clv_array *clv_slice(clv_array *a, int axis, int64_t start, int64_t stop, int64_t step);

/** `a[index]` along one axis, which is removed. */
CLV_API clv_array *clv_at(clv_array *a, int axis, int64_t index);

/** Inserts an axis of length 1, which is axis `axis` of the result. */
CLV_API clv_array *clv_expand_dims(clv_array *a, int axis);

/** Removes the listed axes, which must have length 1. CLV_ALL_AXES removes all that do. */
CLV_API clv_array *clv_squeeze(clv_array *a, int count, const int64_t *axes);

/** Axis k of the result is axis `axes[k]` of `a`. */
CLV_API clv_array *clv_permute(clv_array *a, int rank, const int64_t *axes);

/** Reverses the order of the axes. */
CLV_API clv_array *clv_transpose(clv_array *a);

/** Exchanges two axes. */
CLV_API clv_array *clv_swapaxes(clv_array *a, int axis1, int axis2);

/** Exchanges the last two axes. */
CLV_API clv_array *clv_matrix_transpose(clv_array *a);

/** Moves axis `source` to the place `destination`; the others keep their order. */
CLV_API clv_array *clv_moveaxis(clv_array *a, int source, int destination);

/** Reverses the elements along the listed axes, or CLV_ALL_AXES. */
CLV_API clv_array *clv_flip(clv_array *a, int count, const int64_t *axes);

/** Shifts elements towards the end of an axis; those that leave it come in at the start. */
CLV_API clv_array *clv_roll(clv_array *a, int axis, int64_t shift);

/** Removes both axes and appends their diagonal, which is `offset` above the main one. */
CLV_API clv_array *clv_diagonal(clv_array *a, int64_t offset, int axis1, int axis2);

/** The same elements in row-major order, in another shape. One length may be -1, for the rest. */
CLV_API clv_array *clv_reshape(clv_array *a, int rank, const int64_t *dims);

/** All elements along one axis, in row-major order. */
CLV_API clv_array *clv_ravel(clv_array *a);

/** Repeats elements by NumPy's broadcasting rules. Only clv_accumulate() can write to repeats. */
CLV_API clv_array *clv_broadcast_to(clv_array *a, int rank, const int64_t *dims);

/** Every run of `length` neighbours along an axis, as NumPy's sliding_window_view: the axis
 * shortens by `length - 1`, and one of `length` is appended. */
CLV_API clv_array *clv_sliding_window(clv_array *a, int axis, int64_t length);

/** The real parts of a complex array. Any other array is its own real part. */
CLV_API clv_array *clv_real(clv_array *a);

/** The imaginary parts of a complex array. For any other, an expression of zeros. */
CLV_API clv_array *clv_imag(clv_array *a);

/** The same bytes as another type, as NumPy's `view`. With another size of element the last axis
 * scales to match; for a larger one, the last axis of a stored array must be contiguous. */
CLV_API clv_array *clv_reinterpret(clv_array *a, clv_dtype dtype);

/** The elements at `indices` along an axis, which the axes of `indices` replace.
 *
 * The indices have any integer type. Their values are captured and checked now, so this call may
 * wait for the device, and later writes to `indices` don't change the view. */
CLV_API clv_array *clv_take(clv_array *a, int axis, clv_array *indices);

/** What becomes of an index outside its axis. */
typedef enum clv_index_mode {
    CLV_INDEX_CHECK = 0, /**< Negative ones count from the end; the rest are errors. */
    CLV_INDEX_WRAP = 1,  /**< It is taken modulo the length. */
    CLV_INDEX_CLIP = 2   /**< It becomes the nearest of 0 and the last index. */
} clv_index_mode;

/** clv_take() with a choice of mode. Wrapping and clipping need no check, and so don't wait. */
CLV_API clv_array *clv_take_mode(clv_array *a, int axis, clv_array *indices, clv_index_mode mode);

/** NumPy's take_along_axis: `indices` has the rank of `a`, and picks within each line. */
CLV_API clv_array *clv_take_along_axis(clv_array *a, int axis, clv_array *indices);

/** The elements where a bool `mask` is true. Its shape is that of the first axes of `a`, which
 * become one. The mask is captured now, and this call waits for the count. */
CLV_API clv_array *clv_mask(clv_array *a, clv_array *mask);

/** The coordinates of the non-zero elements, as a stored int64 array of shape (rank, count).
 * Row k is item k of the tuple that numpy.nonzero gives. Waits for the count. */
CLV_API clv_array *clv_nonzero(clv_array *a);

/** The kinds of item between NumPy's square brackets. */
typedef enum clv_subscript_kind {
    CLV_SUBSCRIPT_AT = 0,       /**< The integer `start`. */
    CLV_SUBSCRIPT_SLICE = 1,    /**< `start:stop:step`; each may be CLV_NONE. */
    CLV_SUBSCRIPT_ELLIPSIS = 2, /**< `...` */
    CLV_SUBSCRIPT_NEW_AXIS = 3, /**< `None` */
    CLV_SUBSCRIPT_ARRAY = 4     /**< `array`: integer indices or a bool mask, of any rank. */
} clv_subscript_kind;

/** One item of a subscript. The CLV_SUB_ macros are its initialisers. */
typedef struct clv_subscript {
    clv_subscript_kind kind; /**< Says which of the other members count. */
    int64_t start;           /**< An index, or the start of a slice. */
    int64_t stop;            /**< The end of a slice. */
    int64_t step;            /**< The step of a slice. */
    clv_array *array;        /**< An index array or a mask. */
} clv_subscript;

/* clang-format off */
/** `index` */
#define CLV_SUB_AT(index) {CLV_SUBSCRIPT_AT, (index), 0, 0, NULL}
/** `start:stop:step` */
#define CLV_SUB_SLICE(start, stop, step) {CLV_SUBSCRIPT_SLICE, (start), (stop), (step), NULL}
/** `:` */
#define CLV_SUB_ALL CLV_SUB_SLICE(CLV_NONE, CLV_NONE, 1)
/** `...` */
#define CLV_SUB_ELLIPSIS {CLV_SUBSCRIPT_ELLIPSIS, 0, 0, 0, NULL}
/** `None` */
#define CLV_SUB_NEW_AXIS {CLV_SUBSCRIPT_NEW_AXIS, 0, 0, 0, NULL}
/** An index array or a mask. */
#define CLV_SUB_ARRAY(array) {CLV_SUBSCRIPT_ARRAY, 0, 0, 0, (array)}
/* clang-format on */

/** `a[subscripts]`, with all of NumPy's rules for basic and advanced indexing. Always a view. */
CLV_API clv_array *clv_index(clv_array *a, size_t count, const clv_subscript *subscripts);

#endif
