/* A scalar function that the user wrote in OpenCL C. */
#ifndef CLVIEW_BASE_FUNCTION_H
#define CLVIEW_BASE_FUNCTION_H

#include "base/object.h"

#include <clview/types.h>

enum { MAX_OPERANDS = 8 };

typedef struct UserFunction {
    Object object;
    uint32_t id;      /* unique in its context; kernels know the function by this alone */
    const char *name; /* for formulas and messages */
    const char *body; /* statements over the parameters */
    int arity;
    const char *parameter_names[MAX_OPERANDS];
    clv_dtype parameters[MAX_OPERANDS];
    clv_dtype result;
    struct UserFunction *derivatives[MAX_OPERANDS]; /* by each parameter, or NULL; retained */
    struct UserFunction *older;                     /* the one registered before it; retained */
    char text[];                                    /* what the strings point into */
} UserFunction;

/* Searches `newest` and the older ones. NULL is no error. */
UserFunction *function_find(UserFunction *newest, const char *name);

#endif
