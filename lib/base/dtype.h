/* The table of element types. */
#ifndef CLVIEW_BASE_DTYPE_H
#define CLVIEW_BASE_DTYPE_H

#include <clview/types.h>

typedef enum TypeKind { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_COMPLEX } TypeKind;

enum { KIND_COUNT = KIND_COMPLEX + 1, DTYPE_COUNT = CLV_RECORD };

typedef struct TypeInfo {
    const char *name;      /* NumPy's: "float32" */
    const char *tag;       /* in the names of kernel functions: "f32" */
    const char *cl_value;  /* the OpenCL C type that holds one value */
    const char *cl_memory; /* the OpenCL C type of one stored element */
    int size;              /* bytes */
    TypeKind kind;
    clv_dtype real; /* the type of each part of a complex number, else the type itself */
} TypeInfo;

/* Indexed by every clv_dtype but CLV_RECORD. */
extern const TypeInfo dtypes[DTYPE_COUNT];

static inline bool dtype_is_integer(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_SIGNED || dtypes[dtype].kind == KIND_UNSIGNED;
}

static inline bool dtype_needs_fp64(clv_dtype dtype) {
    return dtypes[dtype].real == CLV_F64;
}

/* The type in which values of `dtype` are summed: float16 would soon stop growing. */
static inline clv_dtype summing_type(clv_dtype dtype) {
    return dtype == CLV_F16 ? CLV_F32 : dtype;
}

/* int32 if it holds `count`, else int64. */
static inline clv_dtype counting_type(int64_t count) {
    return count <= INT32_MAX ? CLV_I32 : CLV_I64;
}

/* The type of that kind and size, or CLV_RECORD if there is none. */
clv_dtype dtype_find(TypeKind kind, int size);

/* The type that NumPy calls `name`, or CLV_RECORD. */
clv_dtype dtype_by_name(const char *name);

/* numpy.promote_types. */
clv_dtype dtype_promote(clv_dtype a, clv_dtype b);

#endif
