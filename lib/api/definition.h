/* From the OpenCL C that clv_define is given to a UserFunction. */
#ifndef CLVIEW_API_DEFINITION_H
#define CLVIEW_API_DEFINITION_H

#include "base/function.h"

/* Reads one function definition. The body is left to the OpenCL compiler; `id` is 0. */
UserFunction *function_parse(const char *source);

/* A function of the parameters of `function` that returns `expression`, its derivative by
 * parameter number `index`. */
UserFunction *function_derivative(const UserFunction *function, int index, const char *expression);

#endif
