/** @file
 * Questions about types, with NumPy's answers. None involves the device.
 */
#ifndef CLVIEW_TYPEINFO_H
#define CLVIEW_TYPEINFO_H

#include <clview/types.h>

/** The type in which numeric arrays and weak host scalars meet, or CLV_RECORD on failure. */
CLV_API clv_dtype clv_result_type(size_t count, clv_array *const *arrays);

/** Whether `from` is promoted to `to` when they meet: NumPy's safe casting. False if either is not
 * a numeric type. */
CLV_API bool clv_can_cast(clv_dtype from, clv_dtype to);

/** The kinds of type. Combine them with `|`. */
typedef enum clv_type_kinds {
    CLV_KIND_BOOL = 1,     /**< bool */
    CLV_KIND_SIGNED = 2,   /**< int8 to int64 */
    CLV_KIND_UNSIGNED = 4, /**< uint8 to uint64 */
    CLV_KIND_REAL = 8,     /**< float16 to float64 */
    CLV_KIND_COMPLEX = 16  /**< complex64 and complex128 */
} clv_type_kinds;

/** Whether `dtype` is of one of the clv_type_kinds in `kinds`. */
CLV_API bool clv_isdtype(clv_dtype dtype, unsigned kinds);

/** A record that describes a floating type, or the parts of a complex one. Its fields `bits`,
 * `nmant`, `minexp` and `maxexp` are host integers. `eps`, `max`, `min`, `smallest_normal`, `tiny`
 * and `smallest_subnormal` are constants of the real type. */
CLV_API clv_array *clv_finfo(clv_context *ctx, clv_dtype dtype);

/** A record that describes an integer type, with the host integers `bits`, `max` and `min`. */
CLV_API clv_array *clv_iinfo(clv_context *ctx, clv_dtype dtype);

#endif
