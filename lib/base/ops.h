/* The table of elementwise operations.
 *
 * One row defines an operation: its names, types, OpenCL C, host evaluation and derivatives. */
#ifndef CLVIEW_BASE_OPS_H
#define CLVIEW_BASE_OPS_H

#include "base/number.h"

typedef enum Op {
    /* These three have constructors of their own; the rest go through node_apply. */
    OP_CAST,
    OP_BITCAST,
    OP_USER,
    /* Threefry-2x32-20 of a uint64 counter and key, each with its low word first. */
    OP_THREEFRY,
    /* The value of a, with the gradient of b. */
    OP_AS_IF,
    /* The value of a, which clv_store computed from b, with the gradient of both. */
    OP_KEPT,
    /* Whether a cotangent in memory is other than 0, so that its element has a part in the loss. */
    OP_MATTERS,
    /* Two steps of a norm, which graph/norm.c explains. */
    OP_ROOT_OF_SUMS,
    OP_NORM,
    /* a * b + c, rounded once, for the terms of sums. Only lib/simplify makes one. */
    OP_MULTIPLY_ADD,
    /* real(a) + i real(b). Multiplying b by i would turn its infinity into a NaN. */
    OP_FROM_PARTS,
    /* The derivatives of gammaln. They have names only so that derivatives can call them. */
    OP_DIGAMMA,
    OP_TRIGAMMA,
    OP_STOP_GRADIENT,
    OP_WHERE,

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_FLOOR_DIVIDE,
    OP_REMAINDER,
    OP_FMOD,
    OP_POWER,
    OP_NEGATIVE,
    OP_POSITIVE,
    OP_ABS,
    OP_SIGN,
    OP_SQUARE,
    OP_RECIPROCAL,
    OP_SQRT,
    OP_RSQRT,
    OP_CBRT,
    OP_HYPOT,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_CLIP,

    OP_FLOOR,
    OP_CEIL,
    OP_TRUNC,
    OP_ROUND,
    OP_COPYSIGN,
    OP_NEXTAFTER,

    OP_EXP,
    OP_EXP2,
    OP_EXPM1,
    OP_LOG,
    OP_LOG2,
    OP_LOG10,
    OP_LOG1P,
    OP_LOGADDEXP,
    OP_SIGMOID,
    OP_SOFTPLUS,
    OP_ERF,
    OP_ERFC,
    OP_GAMMALN,

    OP_DEG2RAD,
    OP_RAD2DEG,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_ATAN2,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_ASINH,
    OP_ACOSH,
    OP_ATANH,

    OP_REAL,
    OP_IMAG,
    OP_CONJ,

    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_ISNAN,
    OP_ISINF,
    OP_ISFINITE,
    OP_SIGNBIT,
    OP_LOGICAL_AND,
    OP_LOGICAL_OR,
    OP_LOGICAL_XOR,
    OP_LOGICAL_NOT,

    OP_BITWISE_AND,
    OP_BITWISE_OR,
    OP_BITWISE_XOR,
    OP_INVERT,
    OP_LEFT_SHIFT,
    OP_RIGHT_SHIFT,
    OP_COUNT
} Op;

enum { MAX_OP_ARITY = 3 };

/* The type that the operands are converted to. */
typedef enum OperandRule {
    OPERANDS_PROMOTED, /* numpy.result_type */
    OPERANDS_NUMBERS,  /* the same, but bools become int8 */
    OPERANDS_ROUNDED,  /* the same, but bools become float16 */
    OPERANDS_FLOATS,   /* the narrowest float or complex type that holds each */
    OPERANDS_QUOTIENT, /* promoted, but bools and integers become float64 */
    OPERANDS_COMPARED, /* promoted, but integers keep their values whatever their types */
    OPERANDS_BOOLS,
} OperandRule;

typedef enum ResultRule { RESULT_SAME, RESULT_BOOL, RESULT_REAL } ResultRule;

/* What one operand receives of the cotangent g. Both are expressions (see grad/derivative.h) over
 * g, the operands a, b and c, and the result y. */
typedef struct Derivative {
    const char *value;     /* "0" for a step function; NULL if there is no rule */
    const char *condition; /* where this is false the operand has no part in y; may be NULL */
    /* For complex operands. Without it, `value` is conjugated, as is the cotangent that it takes.
     */
    const char *complex_value;
} Derivative;

typedef struct OpInfo {
    const char *name;  /* NumPy's; NULL if users can't call it by name */
    const char *alias; /* another name for it, or NULL */
    int arity;
    bool costly; /* takes about as long as `exp`, or longer */
    OperandRule operands;
    ResultRule result;

    /* For each kind of operand, an OpenCL C expression over a, b and c in the notation of
     * codegen/template.h, or NULL if that kind is refused. */
    const char *code[KIND_COUNT];
    const char *half_code; /* for float16, if rounding the float's result won't do */

    /* Evaluation on the host. The last serves whichever kinds the others leave. */
    double (*on_real)(double a);
    double (*on_reals)(double a, double b);
    double _Complex (*on_complex)(double _Complex a);
    Number (*on_numbers)(Number a, Number b);

    Derivative derivatives[MAX_OP_ARITY];
} OpInfo;

extern const OpInfo ops[OP_COUNT];

/* The operation with this name or alias, which need not be terminated; else OP_COUNT. */
Op op_find(const char *name, size_t length);

/* A named operation of one or two operands, on the host; a unary one ignores `b`. The result still
 * has to be stored, by number_to_scalar, as the type that the result rule gives. */
Number op_evaluate(Op op, Number a, Number b);

#endif
