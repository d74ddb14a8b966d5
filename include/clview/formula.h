/** @file
 * Formulas: statements as text, in a subset of Python with NumPy's names.
 */
#ifndef CLVIEW_FORMULA_H
#define CLVIEW_FORMULA_H

#include <clview/types.h>

/** Runs the statements of `text`. `names` is a comma-separated list that names `values`, as from
 * CLV_ARGS(). The whole text is parsed first; if a statement fails, earlier ones stand. */
CLV_API clv_status clv_run(clv_context *ctx, const char *text, const char *names, size_t count,
                           clv_array *const *values);

/** clv_run() that also returns the value of the last line. */
CLV_API clv_array *clv_formula(clv_context *ctx, const char *text, const char *names, size_t count,
                               clv_array *const *values);

/** Prints the kernels, temporaries, bytes moved and OpenCL source of the statements of `text`,
 * without writing to `values`. */
CLV_API clv_status clv_explain_formula(clv_context *ctx, const char *text, const char *names,
                                       size_t count, clv_array *const *values, FILE *stream);

#endif
