/* The table of element types. */
#ifndef CLVIEW_BASE_DTYPE_H
#define CLVIEW_BASE_DTYPE_H

#include <clview/types.h>

typedef enum TypeKind { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_COMPLEX } TypeKind;

enum { KIND_COUNT = KIND_COMPLEX + 1 };

/* One past the greatest numeric type. A new type takes a number after CLV_RECORD's, which then
 * leaves a gap in the table, so walk it with FOR_EACH_DTYPE. */
enum { DTYPE_COUNT = CLV_C128 + 1 };

/* What a search gives when it finds no type. Users never see it. */
#define DTYPE_NONE ((clv_dtype)-1)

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

/* Takes any value. */
static inline bool dtype_is_numeric(clv_dtype dtype) {
    return (unsigned)dtype < DTYPE_COUNT && dtypes[dtype].size > 0;
}

/* The next numeric type, or DTYPE_NONE. */
clv_dtype dtype_after(clv_dtype dtype);

#define FOR_EACH_DTYPE(dtype) \
    for (clv_dtype dtype = CLV_BOOL; (dtype) != DTYPE_NONE; (dtype) = dtype_after(dtype))

static inline bool dtype_is_integer(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_SIGNED || dtypes[dtype].kind == KIND_UNSIGNED;
}

/* The longest vector in OpenCL C has 16 components. */
enum { MAX_COMPLEX_LANES = 8 };

/* The real numbers in one element. */
static inline int dtype_parts(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_COMPLEX ? 2 : 1;
}

static inline bool dtype_needs_fp64(clv_dtype dtype) {
    return dtypes[dtype].real == CLV_F64;
}

/* Whether a sum of products rounds each product and its addition together. */
static inline bool dtype_fuses_products(clv_dtype dtype) {
    return dtype == CLV_F32 || dtype == CLV_F64;
}

/* The type in which values of `dtype` are summed: float16 would soon stop growing. */
static inline clv_dtype summing_type(clv_dtype dtype) {
    return dtype == CLV_F16 ? CLV_F32 : dtype;
}

/* int32 if it holds `count`, else int64. */
static inline clv_dtype counting_type(int64_t count) {
    return count <= INT32_MAX ? CLV_I32 : CLV_I64;
}

/* The type of that kind and size, or DTYPE_NONE if there is none. */
clv_dtype dtype_find(TypeKind kind, int size);

/* The type that NumPy calls `name`, or DTYPE_NONE. */
clv_dtype dtype_by_name(const char *name);

/* numpy.promote_types. */
clv_dtype dtype_promote(clv_dtype a, clv_dtype b);

#endif
