#include "base/dtype.h"

#include <string.h>

const TypeInfo dtypes[DTYPE_COUNT] = {
    [CLV_BOOL] = {"bool", "b8", "uchar", "uchar", 1, KIND_BOOL, CLV_BOOL},
    [CLV_I8] = {"int8", "i8", "char", "char", 1, KIND_SIGNED, CLV_I8},
    [CLV_I16] = {"int16", "i16", "short", "short", 2, KIND_SIGNED, CLV_I16},
    [CLV_I32] = {"int32", "i32", "int", "int", 4, KIND_SIGNED, CLV_I32},
    [CLV_I64] = {"int64", "i64", "long", "long", 8, KIND_SIGNED, CLV_I64},
    [CLV_U8] = {"uint8", "u8", "uchar", "uchar", 1, KIND_UNSIGNED, CLV_U8},
    [CLV_U16] = {"uint16", "u16", "ushort", "ushort", 2, KIND_UNSIGNED, CLV_U16},
    [CLV_U32] = {"uint32", "u32", "uint", "uint", 4, KIND_UNSIGNED, CLV_U32},
    [CLV_U64] = {"uint64", "u64", "ulong", "ulong", 8, KIND_UNSIGNED, CLV_U64},
    [CLV_F16] = {"float16", "f16", "float", "ushort", 2, KIND_FLOAT, CLV_F16},
    [CLV_F32] = {"float32", "f32", "float", "float", 4, KIND_FLOAT, CLV_F32},
    [CLV_F64] = {"float64", "f64", "double", "double", 8, KIND_FLOAT, CLV_F64},
    [CLV_C64] = {"complex64", "c64", "float2", "float2", 8, KIND_COMPLEX, CLV_F32},
    [CLV_C128] = {"complex128", "c128", "double2", "double2", 16, KIND_COMPLEX, CLV_F64},
};

clv_dtype dtype_after(clv_dtype dtype) {
    for (unsigned next = dtype + 1; next < DTYPE_COUNT; next++)
        if (dtype_is_numeric((clv_dtype)next))
            return (clv_dtype)next;
    return DTYPE_NONE;
}

clv_dtype dtype_find(TypeKind kind, int size) {
    FOR_EACH_DTYPE (dtype)
        if (dtypes[dtype].kind == kind && dtypes[dtype].size == size)
            return dtype;
    return DTYPE_NONE;
}

clv_dtype dtype_by_name(const char *name) {
    FOR_EACH_DTYPE (dtype)
        if (strcmp(name, dtypes[dtype].name) == 0)
            return dtype;
    return DTYPE_NONE;
}

/* The size of the narrowest float that NumPy lets stand in for `dtype`. */
static int float_size(clv_dtype dtype) {
    int size = dtypes[dtypes[dtype].real].size;
    return dtype_is_integer(dtype) && size < 8 ? 2 * size : size;
}

clv_dtype dtype_promote(clv_dtype a, clv_dtype b) {
    clv_dtype low = dtypes[a].kind <= dtypes[b].kind ? a : b;
    clv_dtype high = low == a ? b : a;
    if (dtypes[low].kind == dtypes[high].kind)
        return dtypes[low].size > dtypes[high].size ? low : high;
    if (low == CLV_BOOL)
        return high;
    if (dtypes[high].kind == KIND_UNSIGNED) {
        if (dtypes[low].size > dtypes[high].size)
            return low;
        return high == CLV_U64 ? CLV_F64 : dtype_find(KIND_SIGNED, 2 * dtypes[high].size);
    }
    int size = float_size(low) > float_size(high) ? float_size(low) : float_size(high);
    return dtype_find(dtypes[high].kind, dtypes[high].kind == KIND_COMPLEX ? 2 * size : size);
}
