/* The table of elementwise operations. */
#ifndef CLVIEW_BASE_OPS_H
#define CLVIEW_BASE_OPS_H

#include "base/dtype.h"

typedef enum Op {
    OP_CAST,
    OP_BITCAST,
    OP_USER,
    OP_STOP_GRADIENT,
    OP_WHERE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_SQRT,
    OP_RECIPROCAL,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_LESS,
    OP_GREATER,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_COUNT
} Op;

typedef enum Reduction {
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MIN, /* of bools: all */
    REDUCE_MAX, /* of bools: any */
    REDUCE_ARGMIN,
    REDUCE_ARGMAX,
} Reduction;

typedef struct OpInfo {
    const char *name; /* NumPy's */
    int arity;
    bool costly; /* takes about as long as `exp`, or longer */
} OpInfo;

extern const OpInfo ops[OP_COUNT];

#endif
