/** @file
 * Your own functions of one element, written in OpenCL C and fused like the built-in ones.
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

/** What clv_define_with() takes beyond the text. Members that are zero ask for nothing. */
typedef struct clv_define_options {
    /** The function of the text to register. By default it is the last. */
    const char *name;
    /** 0, or the number of results times the number of inputs. */
    size_t derivative_count;
    /** The derivatives of the first result by each input, then those of the second, and so on.
     * Each is as for clv_define(), and may also call the text's functions and read the arrays. It
     * must be NULL by an array, and for a result that is not a real float. */
    const char *const *derivatives;
    /** Must not be set: room for what later versions add. */
    void *reserved[5];
} clv_define_options;

/** clv_define() for a function with helpers, several results, or arrays that it indexes itself.
 *
 * @code
 * clv_define_with(ctx,
 *                 "float blend(float a, float b, float t) { return a + t * (b - a); }\n"
 *                 "float look_up(float x, const float table[], float *slope) {\n"
 *                 "    long i = clamp((long)x, 0L, table.shape[0] - 2);\n"
 *                 "    *slope = table[i + 1] - table[i];\n"
 *                 "    return blend(table[i], table[i + 1], x - i);\n"
 *                 "}", NULL);
 * clv_run(ctx, "y, dy = look_up(x, t[::-1])", CLV_ARGS(x, t, y, dy));
 * @endcode
 *
 * The text may hold functions, types, constants and macros, whose names are its own. The function
 * to register has 1 to 8 inputs and 1 to 8 results, of the types that clv_define() takes. Its
 * results are what it returns, unless that is `void`, and then one for each pointer parameter.
 * Those follow the inputs, and start as 0.
 *
 * An input with `[]` for each axis, such as `const float grid[][]`, is a whole array and does not
 * broadcast. The function can read `grid[i][j]` and `grid.shape[axis]`, and pass `grid` to helpers
 * that declare it in the same way. An index that is negative or too large reads nothing, and the
 * statement fails with CLV_ERR_INDEX; what it was writing is then undefined.
 *
 * `options` may be NULL. An error in the text gives the number of its line, and quotes it.
 */
CLV_API clv_status clv_define_with(clv_context *ctx, const char *source,
                                   const clv_define_options *options);

/** The registered function `name` of each element, as a lazy expression.
 *
 * The operands broadcast, and convert to the parameters' types as in an assignment, except that a
 * float for an integer or bool parameter is an error.
 */
CLV_API clv_array *clv_call(clv_context *ctx, const char *name, size_t count,
                            clv_array *const *operands);

/** clv_call() for a function with `result_count` results, which are all NULL after a failure. A
 * kernel that needs several of them calls the function once for each element. */
CLV_API clv_status clv_call_many(clv_context *ctx, const char *name, size_t count,
                                 clv_array *const *operands, size_t result_count,
                                 clv_array **results);

#endif
