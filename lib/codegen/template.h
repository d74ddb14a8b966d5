/* OpenCL C that is written once for every type and lane width.
 *
 * A template is plain OpenCL C in which these words are replaced:
 *
 *     T            the operand type, as a vector of the kernel's lanes
 *     Y            the result type, likewise
 *     I, U         the signed and unsigned integers as wide as T
 *     H, W         the unsigned integers half and twice as wide
 *     F, J         float and int, whatever T is
 *     R, Q         the types of one part of a complex T, and of a complex Y
 *     as_X, to_X   the same bits, and the same value, as X, which is one of these letters
 *     S, S4        one lane of T, and four; LANES is their number in T
 *     BITS(x)      an integer in a type whose arithmetic wraps; WRAP(x) is the way back
 *     WIDTH        the bits in T; Y_MIN and Y_MAX are the limits of an integer Y
 *     FRACTION     the bits after the point in a float T; BIAS is the bias of its exponent
 *     ROUNDER      1.5 * 2^FRACTION: adding it rounds to a whole number, left in the low bits
 *
 *     BY_TYPE(s, d)               `s` in single precision, `d` in double
 *     BY_SCHEDULE(c, g)           `c` under the CPU schedule, `g` under the GPU's
 *     POLYNOMIAL(x, c0, c1, ...)  c0 + c1 x + ..., by Horner's rule with fma; x is a name
 *
 * A literal with a point has the precision of T. A name that ends in _X is a helper from
 * cl_kernels/math_NAME.cl, for that type, and is defined in a program when it is first used.
 *
 * A comparison gives 1 for scalars but -1 for vectors, so templates use one only in `?:`, `&&`,
 * `||`, `!` and any_lane_I, and only to choose between values as wide as those compared. */
#ifndef CLVIEW_CODEGEN_TEMPLATE_H
#define CLVIEW_CODEGEN_TEMPLATE_H

#include "base/dtype.h"
#include "base/text.h"

/* A program being written. */
typedef struct Templates {
    Text *source;
    Text defined; /* the names of its functions, each between spaces */
    int lanes;
    bool for_cpu; /* the schedule */
} Templates;

typedef struct TypeName {
    char text[16];
} TypeName;

/* For float2 and double2, which are complex numbers, the vector has two components a lane. */
TypeName vector_type(const char *scalar, int lanes);

/* Notes that the program defines `name`. False if it already does. */
bool templates_claim(Templates *templates, const char *name);

/* Appends the template `code` to the program, after the helpers that it needs. */
void templates_emit(Templates *templates, const char *code, clv_dtype operand, clv_dtype result);

#endif
