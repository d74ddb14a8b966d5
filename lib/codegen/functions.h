/* The OpenCL C functions behind a kernel's elementwise operations, at one lane width.
 *
 * A value is a vector of `lanes` of its type's cl_value; a bool is 0 or 1, and a float16 is a float
 * rounded to half precision. A complex value has its real and imaginary parts in turn, as memory
 * does, so it has at most MAX_COMPLEX_LANES lanes. */
#ifndef CLVIEW_CODEGEN_FUNCTIONS_H
#define CLVIEW_CODEGEN_FUNCTIONS_H

#include "base/function.h"
#include "base/ops.h"
#include "codegen/template.h"

typedef struct FunctionUse {
    Op op;
    clv_dtype operand; /* of the last operand */
    clv_dtype result;
    const UserFunction *user; /* OP_USER */
} FunctionUse;

typedef struct FunctionName {
    char text[64];
} FunctionName;

FunctionName function_name(const FunctionUse *use);

/* Starts a program: pragmas, then each function in `uses` once, however often it is listed.
 * `types` has a bit for each clv_dtype in the kernel, and `double` is spelled only if one of them
 * needs it. With float16 come f16_from_bits and f16_to_bits, between values and ushort lanes. */
void functions_define(Templates *templates, uint32_t types, size_t count, const FunctionUse *uses);

#endif
