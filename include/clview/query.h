/** @file
 * What an array is. None of these calls involves the device.
 */
#ifndef CLVIEW_QUERY_H
#define CLVIEW_QUERY_H

#include <clview/types.h>

/** The number of axes, or -1 on failure. */
CLV_API int clv_rank(const clv_array *a);

/** The lengths of the axes, valid for as long as the handle. NULL on failure. */
CLV_API const int64_t *clv_shape(const clv_array *a);

/** The length of one axis, or -1 on failure. */
CLV_API int64_t clv_dim(const clv_array *a, int axis);

/** The number of elements, or -1 on failure. */
CLV_API int64_t clv_size(const clv_array *a);

/** The type of the elements: CLV_RECORD for structs and columns, and on failure. A component
 * vector has its numeric type. */
CLV_API clv_dtype clv_dtype_of(const clv_array *a);

/** The bytes that clv_read() gives for one element in its own type, or -1 on failure. */
CLV_API int64_t clv_item_size(const clv_array *a);

/** The context that `a` was made on. */
CLV_API clv_context *clv_context_of(const clv_array *a);

/** Whether `a` is an array or a view of one, and not an expression. Columns are stored if each of
 * them is. */
CLV_API bool clv_is_stored(const clv_array *a);

/** Whether `a` is a weak number known on the host: one from clv_num() and its kin, or the result
 * of operations on those alone. */
CLV_API bool clv_is_host_scalar(const clv_array *a);

/** NumPy's name for a type, such as "float32", or "record". NULL for a value that is no type. */
CLV_API const char *clv_dtype_name(clv_dtype dtype);

/** The bytes in one element of a numeric type; 0 for anything else. */
CLV_API size_t clv_dtype_size(clv_dtype dtype);

#endif
