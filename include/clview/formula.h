/** @file
 * Formulas: statements as text, in a subset of Python with NumPy's names.
 *
 * @code
 * clv_run(ctx, "diagonal(A)[[0, 2]] = B[[1, 5]]; u, v = u + v, u - v", CLV_ARGS(A, B, u, v));
 * @endcode
 *
 * A formula builds the same kernels as the calls that it stands for.
 * It may have loops, conditions and functions, and nothing in it goes stale. A context
 * remembers the texts that it ran last, so a loop parses its text once. A text has at most 1 MiB,
 * and nests at most 100 deep. docs/formulas.md describes the language.
 */
#ifndef CLVIEW_FORMULA_H
#define CLVIEW_FORMULA_H

#include <clview/types.h>

/** Runs the statements of `text`. `names` is a comma-separated list that names `values`, as from
 * CLV_ARGS(). Assigning to one of them writes into it; any other name is a local.
 *
 * The whole text is parsed, and its names looked up, before any of it runs. If a later statement
 * fails, earlier ones stand. The message gives the line and column, and shows a caret. The
 * `progress` callback of clv_open_with() can cancel a run. */
CLV_API clv_status clv_run(clv_context *ctx, const char *text, const char *names, size_t count,
                           clv_array *const *values);

/** clv_run() that also returns the value of the last line, which must be an expression. A tuple
 * is stacked into one array of a common type; clv_run_with() hands back several as they are. */
CLV_API clv_array *clv_formula(clv_context *ctx, const char *text, const char *names, size_t count,
                               clv_array *const *values);

/** Prints the kernels, temporaries, bytes moved and OpenCL source of each assignment in `text`,
 * and of its last line, without running them. The arrays that the text creates, and its index
 * arrays and masks, are computed for real, from `values` as they are now. Of a loop it shows the
 * first trip. */
CLV_API clv_status clv_explain_formula(clv_context *ctx, const char *text, const char *names,
                                       size_t count, clv_array *const *values, FILE *stream);

/** What clv_run_with() does beyond clv_run(). Members that are zero ask for nothing. */
typedef struct clv_run_options {
    /** A comma-separated list of locals or passed-in names to hand back. They count as read. */
    const char *output_names;
    /** The number of names in that list. */
    size_t output_count;
    /** Receives a new handle for the final value of each, or NULLs on failure. */
    clv_array **outputs;
    /** Receives a new handle for the value of the last line; NULL on failure or if it has none. */
    clv_array **last;
    /** Where to explain the statements and results, as clv_explain_formula(), not running them. */
    FILE *explanation;
    /** A member that takes the place of the first of `reserved`. */
    CLV_DETAIL_NAMELESS union {
        /** Must not be set: room for what later versions add. */
        void *reserved[4];
        /** Where `print` writes, in place of stdout. */
        FILE *print_stream;
    };
} clv_run_options;

/** clv_run() that can hand back several results. */
CLV_API clv_status clv_run_with(clv_context *ctx, const char *text, const char *names, size_t count,
                                clv_array *const *values, const clv_run_options *options);

#endif
