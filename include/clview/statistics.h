/** @file
 * Medians, quantiles, reductions that skip NaN, covariances and histograms.
 *
 * Axes are listed as in reduce.h: CLV_DIMS(0, 2), or CLV_ALL_AXES. Each call gives an expression.
 * A fault that lies in the values of an array, such as weights that sum to zero, is reported by
 * the statement that computes the expression, which waits for the device to find out.
 */
#ifndef CLVIEW_STATISTICS_H
#define CLVIEW_STATISTICS_H

#include <clview/types.h>

/** The middle element, or the mean of the middle two, with the types of clv_mean(). NaN propagates,
 * and an empty axis gives NaN. */
CLV_API clv_array *clv_median(clv_array *a, int count, const int64_t *axes, bool keepdims);

/** NumPy's ways to estimate a quantile. The first five start from the rank `q * (n - 1)`; the
 * numbers of the others are those of Hyndman and Fan, as NumPy lists them. */
typedef enum clv_quantile_method {
    CLV_QUANTILE_LINEAR = 0,                    /**< Interpolates; NumPy's default. */
    CLV_QUANTILE_LOWER = 1,                     /**< The element below the rank. */
    CLV_QUANTILE_HIGHER = 2,                    /**< The element above it. */
    CLV_QUANTILE_NEAREST = 3,                   /**< The nearer of those. */
    CLV_QUANTILE_MIDPOINT = 4,                  /**< Their mean. */
    CLV_QUANTILE_INVERTED_CDF = 5,              /**< Method 1. */
    CLV_QUANTILE_AVERAGED_INVERTED_CDF = 6,     /**< Method 2. */
    CLV_QUANTILE_CLOSEST_OBSERVATION = 7,       /**< Method 3. */
    CLV_QUANTILE_INTERPOLATED_INVERTED_CDF = 8, /**< Method 4. */
    CLV_QUANTILE_HAZEN = 9,                     /**< Method 5. */
    CLV_QUANTILE_WEIBULL = 10,                  /**< Method 6. */
    CLV_QUANTILE_MEDIAN_UNBIASED = 11,          /**< Method 8. */
    CLV_QUANTILE_NORMAL_UNBIASED = 12           /**< Method 9. */
} clv_quantile_method;

/** The quantiles of a real array at the levels `q`, from 0 to 1. The axes of `q` come first in the
 * result. NaN propagates, and an empty axis is an error. */
CLV_API clv_array *clv_quantile(clv_array *a, clv_array *q, int count, const int64_t *axes,
                                bool keepdims, clv_quantile_method method);
/** clv_quantile() with levels from 0 to 100. */
CLV_API clv_array *clv_percentile(clv_array *a, clv_array *q, int count, const int64_t *axes,
                                  bool keepdims, clv_quantile_method method);

/** clv_sum_axes() with NaN as 0. */
CLV_API clv_array *clv_nansum(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** clv_prod_axes() with NaN as 1. */
CLV_API clv_array *clv_nanprod(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** clv_cumsum() with NaN as 0. */
CLV_API clv_array *clv_nancumsum(clv_array *a, int axis);
/** clv_cumprod() with NaN as 1. */
CLV_API clv_array *clv_nancumprod(clv_array *a, int axis);

/** The mean of the elements that are not NaN, or NaN if there are none. */
CLV_API clv_array *clv_nanmean(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** Their variance, dividing by their count less `ddof`; NaN unless that is above 0. */
CLV_API clv_array *clv_nanvar(clv_array *a, int count, const int64_t *axes, bool keepdims,
                              double ddof);
/** The square root of clv_nanvar(). */
CLV_API clv_array *clv_nanstd(clv_array *a, int count, const int64_t *axes, bool keepdims,
                              double ddof);
/** The least element that is not NaN, or NaN if there is none. */
CLV_API clv_array *clv_nanmin(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** The greatest element that is not NaN, or NaN if there is none. */
CLV_API clv_array *clv_nanmax(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** clv_argmin_axes() with NaN as infinity. Nothing but NaN is an error. */
CLV_API clv_array *clv_nanargmin(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** clv_argmax_axes() with NaN as minus infinity. Nothing but NaN is an error. */
CLV_API clv_array *clv_nanargmax(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** clv_median() of the elements that are not NaN, or NaN if there are none. */
CLV_API clv_array *clv_nanmedian(clv_array *a, int count, const int64_t *axes, bool keepdims);
/** clv_quantile() of the elements that are not NaN, or NaN if there are none. */
CLV_API clv_array *clv_nanquantile(clv_array *a, clv_array *q, int count, const int64_t *axes,
                                   bool keepdims, clv_quantile_method method);
/** clv_nanquantile() with levels from 0 to 100. */
CLV_API clv_array *clv_nanpercentile(clv_array *a, clv_array *q, int count, const int64_t *axes,
                                     bool keepdims, clv_quantile_method method);

/** The weighted mean. `weights` has the shape of `a`, or the lengths of the listed axes in their
 * order, and may not sum to zero. Unless it is NULL, `sums` receives the sums of the weights, in
 * the shape of the result. */
CLV_API clv_array *clv_average(clv_array *a, clv_array *weights, int count, const int64_t *axes,
                               bool keepdims, clv_array **sums);

/** The matrix of covariances between the rows of a matrix; a vector is one row. It is computed in
 * `dtype`, a floating or complex type, and divides by the number of columns less `ddof`. NumPy's
 * defaults are CLV_F64 and 1. */
CLV_API clv_array *clv_cov(clv_array *a, clv_dtype dtype, double ddof);

/** clv_cov() where column `j` counts `fweights[j]` times, a whole number, and has the weight
 * `aweights[j]`. Neither is negative, and either may be one number, such as 1, for all columns. */
CLV_API clv_array *clv_cov_weighted(clv_array *a, clv_dtype dtype, double ddof, clv_array *fweights,
                                    clv_array *aweights);

/** Pearson's correlation coefficients between the rows, from clv_cov(). */
CLV_API clv_array *clv_corrcoef(clv_array *a, clv_dtype dtype);

/** The `bins + 1` edges of equal bins from the least element of `a` to the greatest, which must be
 * finite. They have the type of a floating `a`, and otherwise are float64. */
CLV_API clv_array *clv_histogram_edges(clv_array *a, int64_t bins);
/** clv_histogram_edges() from `low` to `high`, each one number on the host or the device. */
CLV_API clv_array *clv_histogram_edges_within(clv_array *a, int64_t bins, clv_array *low,
                                              clv_array *high);

/** How many elements of a real array lie in each bin, as int64. `edges` is a vector that never
 * falls. A bin holds its lower edge, and the last its upper one too. NaN and elements outside the
 * edges are left out. The call queues the search for each element's bin, and checks the edges. */
CLV_API clv_array *clv_histogram(clv_array *a, clv_array *edges);
/** clv_histogram() that adds up `weights`, of the shape of `a`, and has their type. */
CLV_API clv_array *clv_histogram_weighted(clv_array *a, clv_array *edges, clv_array *weights);

/** The int64 number of each element's bin, where bin `i` lies between `edges[i - 1]` and
 * `edges[i]`. The edges rise or fall. A bin holds its lower edge, or with `right` its upper one. */
CLV_API clv_array *clv_digitize(clv_array *a, clv_array *edges, bool right);

#endif
