/* A function that the user wrote in OpenCL C, for one element of its results. */
#ifndef CLVIEW_BASE_FUNCTION_H
#define CLVIEW_BASE_FUNCTION_H

#include "base/dtype.h"
#include "base/object.h"

enum { MAX_OPERANDS = 8, MAX_RESULTS = 8 };

/* One text of the user's, rewritten so that it can share a kernel with others: see
 * syntax/kernel_rewrite.h. */
typedef struct UserModule {
    Object object;
    uint32_t id;
    uint32_t array_ranks[DTYPE_COUNT]; /* bit r: it has array parameters of that type and rank r */
    char text[];
} UserModule;

typedef struct Signature {
    int arity;
    const char *parameter_names[MAX_OPERANDS];
    clv_dtype parameters[MAX_OPERANDS];
    int ranks[MAX_OPERANDS]; /* 0, but for an array that it reads at indices of its own */
    bool returns; /* its first result is its return value; the others leave through pointers */
    int result_count;
    clv_dtype results[MAX_RESULTS];
} Signature;

typedef struct UserFunction {
    Object object;
    uint32_t id;        /* unique in its context; kernels know the function by this alone */
    const char *name;   /* for formulas and messages */
    const char *symbol; /* its name in the module */
    UserModule *module; /* retained */
    const char *body;   /* the module's text */
    Signature signature;
    /* Of each result by each parameter, or NULL; retained. */
    struct UserFunction *derivatives[MAX_RESULTS][MAX_OPERANDS];
    struct UserFunction *older; /* the one registered before it; retained */
    char text[];                /* what the names point into */
} UserFunction;

/* Copies the names. */
UserFunction *function_new(uint32_t id, const char *name, const char *symbol, UserModule *module,
                           const Signature *signature);

/* Searches `newest` and the older ones. NULL is no error. */
UserFunction *function_find(UserFunction *newest, const char *name);

/* The number by which a kernel says which array parameter was given a bad index. Never 0. */
static inline int32_t function_array_number(const UserFunction *function, int parameter) {
    return (int32_t)(function->id * MAX_OPERANDS) + parameter;
}

/* The OpenCL C type that the user writes. */
static inline const char *function_type_name(clv_dtype dtype) {
    return dtype == CLV_BOOL ? "bool" : dtypes[dtype].cl_value;
}

/* In kernels, the struct behind an array parameter and the function that reads it. Each takes the
 * type's tag and the rank. */
#define ARRAY_TYPE_FORMAT "clview_array_%s_%d"
#define ARRAY_READ_FORMAT "clview_read_%s_%d"

#endif
