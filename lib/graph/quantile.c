/* A rank is a position in a sorted line, and may lie between two elements. Ranks are nodes. With a
 * host level and no NaN to skip they fold into constants, and the elements are plain slices. */
#include "graph/quantile.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/guard.h"
#include "graph/lines.h"
#include "graph/order.h"
#include "graph/sequence.h"
#include "graph/skipping.h"

#include <math.h>

typedef struct Sorted {
    Node *lines;   /* (outer, length, inner), of a length above 0 */
    Node *counts;  /* int64: the elements that take part in each line; a constant if all do */
    bool poisoned; /* a line with any NaN, which sorts last, gives NaN */
} Sorted;

static Sorted sort_lines(Reducing of, bool skip_nan) {
    Node *lines = node_as_lines(of.node, of.axes);
    if (!lines)
        return (Sorted){0};
    bool may_be_nan = dtypes[lines->dtype].kind >= KIND_FLOAT;
    Node *counts = may_be_nan && skip_nan
                       ? reduce_over(reduce_count_numbers, lines, 1U << 1)
                       : node_cast(node_weak_integer(lines->shape.dims[1]), CLV_I64);
    return (Sorted){node_sort(lines, 1), counts, may_be_nan && !skip_nan};
}

static Node *plus(Node *a, double b) {
    return node_binary(OP_ADD, a, node_real(b));
}

/* The elements at whole `ranks`, or at the nearest end. A line with no numbers gives a NaN. */
static Node *at_ranks(const Sorted *sorted, Node *ranks) {
    Node *last = node_binary(OP_SUBTRACT, sorted->counts, node_integer(1));
    Node *positions = node_binary(
        OP_MAXIMUM, node_binary(OP_MINIMUM, node_cast(ranks, CLV_I64), last), node_integer(0));
    if (positions && positions->constant)
        return node_section(sorted->lines, 1, positions->value.integer, 1);
    return node_pick(sorted->lines, positions, 1, false);
}

static Node *unless_poisoned(const Sorted *sorted, Node *result) {
    if (!result || !sorted->poisoned)
        return result;
    Node *last = node_section(sorted->lines, 1, sorted->lines->shape.dims[1] - 1, 1);
    return node_where(node_unary(OP_ISNAN, last), last, result);
}

static Node *median(Reducing of, bool skip_nan) {
    clv_dtype dtype = mean_type(of.node->dtype);
    Shape shape = shape_with_unit_axes(&of.node->shape, of.axes);
    if (shape_count(&of.node->shape) == 0)
        return node_filled(dtype, &shape, node_real(NAN));
    Sorted sorted = sort_lines(of, skip_nan);
    Node *two = node_integer(2);
    Node *above = node_binary(OP_FLOOR_DIVIDE, sorted.counts, two);
    Node *below =
        node_binary(OP_FLOOR_DIVIDE, node_binary(OP_SUBTRACT, sorted.counts, node_integer(1)), two);
    Node *low = node_cast(at_ranks(&sorted, below), summing_type(dtype));
    Node *high = node_cast(at_ranks(&sorted, above), summing_type(dtype));
    Node *middle = node_where(node_binary(OP_EQUAL, below, above), low,
                              node_binary(OP_DIVIDE, node_binary(OP_ADD, low, high), two));
    return node_reshape(node_cast(unless_poisoned(&sorted, middle), dtype), &shape);
}

Node *reduce_median(Reducing of) {
    return median(of, false);
}

Node *reduce_nanmedian(Reducing of) {
    return median(of, true);
}

/* Hyndman and Fan's family of ranks. The steps round as NumPy's do, since in the discontinuous
 * methods a difference in the last bit would select another element. */
static Node *plotting_rank(Node *count, Node *levels, double alpha, double beta) {
    Node *shift = plus(node_binary(OP_MULTIPLY, levels, node_real(1 - alpha - beta)), alpha);
    return plus(node_binary(OP_ADD, node_binary(OP_MULTIPLY, count, levels), shift), -1);
}

/* The rank of each level. It is a whole number for the methods that select an element, and ends in
 * .5 where a method averages two. */
static Node *rank_of(clv_quantile_method method, Node *count, Node *levels) {
    Node *linear = node_binary(OP_MULTIPLY, plus(count, -1), levels);
    Node *inverse = plus(node_binary(OP_MULTIPLY, count, levels), -1);
    switch (method) {
    case CLV_QUANTILE_LINEAR:
        break;
    case CLV_QUANTILE_LOWER:
        return node_unary(OP_FLOOR, linear);
    case CLV_QUANTILE_HIGHER:
        return node_unary(OP_CEIL, linear);
    case CLV_QUANTILE_NEAREST:
        return node_unary(OP_ROUND, linear);
    case CLV_QUANTILE_MIDPOINT:
        return node_binary(
            OP_MULTIPLY, node_real(0.5),
            node_binary(OP_ADD, node_unary(OP_FLOOR, linear), node_unary(OP_CEIL, linear)));
    case CLV_QUANTILE_INVERTED_CDF:
        return node_unary(OP_CEIL, inverse);
    case CLV_QUANTILE_AVERAGED_INVERTED_CDF:
        return node_binary(OP_MULTIPLY, node_real(0.5),
                           node_binary(OP_ADD, plus(node_unary(OP_FLOOR, inverse), 1),
                                       node_unary(OP_CEIL, inverse)));
    case CLV_QUANTILE_CLOSEST_OBSERVATION:
        return plus(node_unary(OP_ROUND, node_binary(OP_MULTIPLY, count, levels)), -1);
    case CLV_QUANTILE_INTERPOLATED_INVERTED_CDF:
        return plotting_rank(count, levels, 0, 1);
    case CLV_QUANTILE_HAZEN:
        return plotting_rank(count, levels, 0.5, 0.5);
    case CLV_QUANTILE_WEIBULL:
        return plotting_rank(count, levels, 0, 0);
    case CLV_QUANTILE_MEDIAN_UNBIASED:
        return plotting_rank(count, levels, 1 / 3.0, 1 / 3.0);
    case CLV_QUANTILE_NORMAL_UNBIASED:
        return plotting_rank(count, levels, 3 / 8.0, 3 / 8.0);
    }
    return linear;
}

/* Whether the result is always an element, and so keeps its type. */
static bool chooses(const Quantiles *quantiles) {
    switch (quantiles->method) {
    case CLV_QUANTILE_LINEAR:
        return dtypes[quantiles->levels->dtype].kind < KIND_FLOAT && !quantiles->percent;
    case CLV_QUANTILE_LOWER:
    case CLV_QUANTILE_HIGHER:
    case CLV_QUANTILE_NEAREST:
    case CLV_QUANTILE_INVERTED_CDF:
    case CLV_QUANTILE_CLOSEST_OBSERVATION:
        return true;
    default:
        return false;
    }
}

static bool is_host_number(const Node *node) {
    return node->weak && node->constant;
}

/* The type of an interpolated result. */
static clv_dtype blended_type(const Node *elements, const Quantiles *quantiles) {
    const Node *levels = quantiles->levels;
    if (is_host_number(levels))
        return mean_type(elements->dtype);
    bool is_float = dtypes[levels->dtype].kind == KIND_FLOAT;
    return dtype_promote(elements->dtype, is_float ? levels->dtype : quantiles->widest);
}

/* Interpolates between the two elements around each rank. It starts from the nearer one, so that a
 * whole rank gives that element exactly. */
static Node *blend(const Sorted *sorted, Node *ranks, const Quantiles *quantiles) {
    clv_dtype dtype = blended_type(sorted->lines, quantiles);
    /* Which neighbour a whole rank is blended with matters if that one is infinite. */
    Node *below = quantiles->method == CLV_QUANTILE_AVERAGED_INVERTED_CDF
                      ? plus(node_unary(OP_CEIL, ranks), -1)
                      : node_unary(OP_FLOOR, ranks);
    Node *share = node_binary(OP_SUBTRACT, ranks, below);
    Node *above = node_binary(OP_ADD, node_cast(below, CLV_I64), node_integer(1));
    Node *low = node_cast(at_ranks(sorted, below), dtype);
    Node *high = node_cast(at_ranks(sorted, above), dtype);
    Node *gap = node_binary(OP_SUBTRACT, high, low);
    Node *up = node_binary(OP_MULTIPLY, gap, node_cast(share, dtype));
    Node *down = node_binary(OP_MULTIPLY, gap, node_cast(plus(share, -1), dtype));
    return node_where(node_binary(OP_LESS, share, node_real(0.5)), node_binary(OP_ADD, low, up),
                      node_binary(OP_ADD, high, down));
}

/* The levels as fractions of the type that ranks are worked out in: a constant, or (1, count, 1).
 */
static Node *fractions_of(const Quantiles *quantiles, const Sorted *sorted) {
    static const Refusal outside[] = {
        {CLV_ERR_ARGUMENT, "quantiles must be in the range [0, 1]"},
        {CLV_ERR_ARGUMENT, "percentiles must be in the range [0, 100]"}};
    Node *levels = quantiles->levels;
    bool on_host = levels->constant;
    bool is_float = dtypes[levels->dtype].kind == KIND_FLOAT && !is_host_number(levels);
    clv_dtype dtype = is_float ? summing_type(levels->dtype) : quantiles->widest;
    levels = node_cast(levels, !is_float && on_host && sorted->counts->constant ? CLV_F64 : dtype);
    if (quantiles->percent)
        levels = node_binary(OP_DIVIDE, levels, node_weak_real(100));
    Node *inside = node_binary(OP_LOGICAL_AND, node_binary(OP_GREATER_EQUAL, levels, node_real(0)),
                               node_binary(OP_LESS_EQUAL, levels, node_real(1)));
    levels = node_guarded(levels, node_unary(OP_LOGICAL_NOT, inside), &outside[quantiles->percent]);
    return on_host
               ? levels
               : node_reshape(levels, &(Shape){3, {1, shape_count(&quantiles->levels->shape), 1}});
}

Node *node_quantiles(Reducing of, const Quantiles *quantiles) {
    if (node_is_complex(of.node) || dtypes[quantiles->levels->dtype].kind == KIND_COMPLEX)
        return error_null(CLV_ERR_TYPE, "quantiles are of real numbers, and at real levels");
    Shape kept = shape_without_axes(&of.node->shape, of.axes);
    Shape shape = {2, {shape_count(&quantiles->levels->shape), shape_count(&kept)}};
    if (shape_count_over(&of.node->shape, of.axes) == 0 && !quantiles->skip_nan)
        return error_null(CLV_ERR_SHAPE,
                          "a quantile has no value over an empty axis, as in shape %s",
                          shape_text(&of.node->shape).text);
    if (shape_count(&of.node->shape) == 0 && quantiles->skip_nan)
        return node_filled(mean_type(of.node->dtype), &shape, node_real(NAN));
    Sorted sorted = sort_lines(of, quantiles->skip_nan);
    Node *levels = sorted.lines && sorted.counts ? fractions_of(quantiles, &sorted) : NULL;
    if (!levels)
        return NULL;
    Node *ranks = rank_of(quantiles->method, node_cast(sorted.counts, levels->dtype), levels);
    Node *result = unless_poisoned(&sorted, chooses(quantiles) ? at_ranks(&sorted, ranks)
                                                               : blend(&sorted, ranks, quantiles));
    if (!result)
        return NULL;
    return node_reshape(node_permute(result, (const int[]){1, 0, 2}), &shape);
}
