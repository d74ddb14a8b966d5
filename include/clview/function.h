/** @file
 * Your own elementwise functions, written in OpenCL C and fused like the built-in ones.
 */
#ifndef CLVIEW_FUNCTION_H
#define CLVIEW_FUNCTION_H

#include <clview/types.h>

/** Registers a scalar function for clv_call() and for formulas, until the context closes.
 *
 * @code
 * const char *slope[] = {"-x * exp(-x * x / 2)"};
 * clv_define(ctx, "float bell(float x) { return exp(-x * x / 2); }", 1, slope);
 * clv_run(ctx, "y = 2 * bell(x)", CLV_ARGS(x, y));
 * @endcode
 *
 * @param ctx The context that gets the function.
 * @param source One OpenCL C 1.2 function of 1 to 8 parameters. Its name must not be registered
 * already; in formulas it hides a built-in function of that name. Parameters and the result are
 * `bool`, `char`, `short`, `int`, `long`, their unsigned forms, `float` or `double`; `float2` and
 * `double2` stand for complex numbers.
 * @param derivative_count 0, or the number of parameters.
 * @param derivatives The derivative by each parameter, for clv_grad(): an OpenCL C expression over
 * the parameters, or NULL if there is none. It may instead be the bare name of a registered
 * function with the same parameter types, whose own derivatives then give second derivatives.
 * @return CLV_ERR_BUILD, with the driver's log as the message, if the text does not compile, or
 * if some path through it ends without a `return`. The context stays usable after any failure.
 */
CLV_API clv_status clv_define(clv_context *ctx, const char *source, size_t derivative_count,
                              const char *const *derivatives);

/** The registered function `name` of each element, as a lazy expression.
 *
 * The operands broadcast, and convert to the parameters' types as in an assignment, except that a
 * float for an integer or bool parameter is an error.
 */
CLV_API clv_array *clv_call(clv_context *ctx, const char *name, size_t count,
                            clv_array *const *operands);

#endif
