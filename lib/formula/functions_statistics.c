/* Quantiles, weighted means, covariances and histograms. */
#include "api/context.h"
#include "formula/functions.h"

#include <math.h>

static Datum pair(clv_array *first, clv_array *second) {
    return datum_sequence(DATUM_TUPLE, 2, (Datum[]){datum_of(first), datum_of(second)});
}

static Datum quantile(const Invocation *call, const Argument *a) {
    /* In the order of clv_quantile_method. */
    static const char *const methods[] = {"linear",
                                          "lower",
                                          "higher",
                                          "nearest",
                                          "midpoint",
                                          "inverted_cdf",
                                          "averaged_inverted_cdf",
                                          "closest_observation",
                                          "interpolated_inverted_cdf",
                                          "hazen",
                                          "weibull",
                                          "median_unbiased",
                                          "normal_unbiased",
                                          NULL};
    int method = choose_word(&a[3], "method", methods);
    if (method < 0)
        return FAILED_DATUM;
    return datum_of(call->function->api.quantile(a[0].array, a[1].array, a[2].count, a[2].integers,
                                                 a[4].flag, (clv_quantile_method)method));
}

static Datum average(const Invocation *call, const Argument *a) {
    clv_array *sums = NULL;
    clv_array *mean = a[2].datum ? clv_average(a[0].array, a[2].array, a[1].count, a[1].integers,
                                               a[4].flag, &sums)
                                 : clv_mean_axes(a[0].array, a[1].count, a[1].integers, a[4].flag);
    if (!mean || !a[3].flag)
        return datum_of(mean);
    if (!sums) {
        double count = (double)clv_size(a[0].array) / fmax(1, (double)clv_size(mean));
        sums = clv_broadcast_to(clv_astype(clv_num(call->ctx, count), clv_dtype_of(mean)),
                                clv_rank(mean), clv_shape(mean));
    }
    return pair(mean, sums);
}

static clv_array *as_rows(clv_array *a, bool transposed) {
    if (clv_rank(a) < 2)
        return clv_reshape(a, CLV_DIMS(1, clv_size(a)));
    return transposed ? clv_swapaxes(a, 0, 1) : a;
}

/* From the arguments m, y and rowvar. As in NumPy, a `y` of one row is one variable either way. */
static clv_array *variables(const Argument *a) {
    clv_array *rows = as_rows(a[0].array, !a[2].flag);
    if (!a[1].datum)
        return rows;
    bool transposed = !a[2].flag && clv_rank(a[1].array) > 1 && clv_dim(a[1].array, 0) != 1;
    return clv_concatenate(CLV_ARRAYS(rows, as_rows(a[1].array, transposed)), 0);
}

static clv_dtype covariance_type(const Invocation *call, clv_array *rows, const Argument *dtype) {
    bool numeric = rows && dtype_is_numeric(clv_dtype_of(rows));
    return dtype_or(dtype, numeric
                               ? dtype_promote(clv_dtype_of(rows), context_widest_float(call->ctx))
                               : CLV_F64);
}

/* One variable gives a number. */
static Datum squeezed(clv_array *matrix) {
    return datum_of(matrix && clv_size(matrix) == 1 ? clv_reshape(matrix, 0, NULL) : matrix);
}

static Datum cov(const Invocation *call, const Argument *a) {
    double ddof = a[4].datum ? a[4].real : !a[3].flag;
    if (ddof != floor(ddof))
        return error_datum(CLV_ERR_ARGUMENT, "the ddof of cov must be an integer");
    clv_array *rows = variables(a);
    clv_dtype dtype = covariance_type(call, rows, &a[7]);
    if (!a[5].datum && !a[6].datum)
        return squeezed(clv_cov(rows, dtype, ddof));
    /* NumPy's weights are float64, and widen the result. */
    clv_array *one = clv_int(call->ctx, 1);
    return squeezed(clv_cov_weighted(converted(rows, &a[7]),
                                     dtype_promote(dtype, context_widest_float(call->ctx)), ddof,
                                     a[5].datum ? a[5].array : one, a[6].datum ? a[6].array : one));
}

static Datum corrcoef(const Invocation *call, const Argument *a) {
    clv_array *rows = variables(a);
    return squeezed(clv_corrcoef(rows, covariance_type(call, rows, &a[3])));
}

/* From the arguments a, bins and range. */
static clv_array *bin_edges(clv_context *ctx, const Argument *a) {
    int64_t bins = 10;
    const Datum *given = a[1].datum;
    if (given && given->kind == DATUM_STRING)
        return error_null(CLV_ERR_UNSUPPORTED,
                          "bins is a count or a vector of edges; rules such as 'auto' are not "
                          "supported");
    if (given && !datum_is_host_number(given))
        return datum_to_array(ctx, given);
    if (given && datum_to_int64(given, "bins", &bins))
        return NULL;
    if (!a[2].datum)
        return clv_histogram_edges(a[0].array, bins);
    Datum range = unpack_datum(a[2].datum);
    if (range.kind == DATUM_FAILED)
        return NULL;
    if (range.sequence->count != 2)
        return error_null(CLV_ERR_ARGUMENT, "range is a pair (low, high)");
    return clv_histogram_edges_within(a[0].array, bins,
                                      datum_to_array(ctx, &range.sequence->items[0]),
                                      datum_to_array(ctx, &range.sequence->items[1]));
}

static Datum histogram_bin_edges(const Invocation *call, const Argument *a) {
    clv_array *edges = bin_edges(call->ctx, a);
    if (edges && clv_rank(edges) != 1)
        return error_datum(CLV_ERR_SHAPE, "bins is a count or a vector of edges");
    return datum_of(edges);
}

static clv_array *density(const clv_context *ctx, clv_array *sums, clv_array *edges) {
    clv_dtype real = context_widest_float(ctx);
    clv_array *widths = clv_sub(clv_slice(edges, 0, 1, CLV_NONE, 1), clv_slice(edges, 0, 0, -1, 1));
    if (dtypes[clv_dtype_of(sums)].kind < KIND_FLOAT)
        sums = clv_astype(sums, real);
    return clv_div(clv_div(sums, clv_astype(widths, real)), clv_sum(sums));
}

static Datum histogram(const Invocation *call, const Argument *a) {
    clv_array *edges = bin_edges(call->ctx, a);
    clv_array *sums = a[4].datum ? clv_histogram_weighted(a[0].array, edges, a[4].array)
                                 : clv_histogram(a[0].array, edges);
    if (sums && a[3].flag)
        sums = density(call->ctx, sums, edges);
    return sums ? pair(sums, edges) : FAILED_DATUM;
}

static Datum digitize(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_digitize(a[0].array, a[1].array, a[2].flag));
}

#define A REQUIRED(a, ARRAY)
#define AXES OPTIONAL(axis, INTEGERS, 0)
#define KEEPDIMS KEYWORD(keepdims, FLAG, false)
#define LEVELS                                                        \
    A, REQUIRED(q, ARRAY), AXES, KEYWORD(method, DATUM, 0), KEEPDIMS, \
        KEYWORD(overwrite_input, FLAG, false)
#define BINS A, OPTIONAL(bins, DATUM, 0), OPTIONAL(range, DATUM, 0)
#define SECOND_VARIABLES OPTIONAL(y, ARRAY, 0), OPTIONAL(rowvar, FLAG, true)

/* clang-format off */
const Function statistics_functions[] = {
    {"quantile", quantile, {LEVELS}, {.quantile = clv_quantile}},
    {"percentile", quantile, {LEVELS}, {.quantile = clv_percentile}},
    {"nanquantile", quantile, {LEVELS}, {.quantile = clv_nanquantile}},
    {"nanpercentile", quantile, {LEVELS}, {.quantile = clv_nanpercentile}},
    {"average", average,
     {A, AXES, OPTIONAL(weights, ARRAY, 0), OPTIONAL(returned, FLAG, false), KEEPDIMS}, {0}},
    {"cov", cov,
     {REQUIRED(m, ARRAY), SECOND_VARIABLES, OPTIONAL(bias, FLAG, false), OPTIONAL(ddof, REAL, 0),
      OPTIONAL(fweights, ARRAY, 0), OPTIONAL(aweights, ARRAY, 0), KEYWORD(dtype, DTYPE, 0)}, {0}},
    {"corrcoef", corrcoef, {REQUIRED(x, ARRAY), SECOND_VARIABLES, KEYWORD(dtype, DTYPE, 0)}, {0}},
    {"histogram", histogram,
     {BINS, OPTIONAL(density, FLAG, false), OPTIONAL(weights, ARRAY, 0)}, {0}},
    {"histogram_bin_edges", histogram_bin_edges, {BINS}, {0}},
    {"digitize", digitize,
     {REQUIRED(x, ARRAY), REQUIRED(bins, ARRAY), OPTIONAL(right, FLAG, false)}, {0}},
    {0},
};
/* clang-format on */
