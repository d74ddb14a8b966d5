/* The shorter operand is the filter, which is contracted with the windows of the longer.
 *
 * Windows that hang over an end are summed apart from the rest. So most of the work reads no
 * padding, and an infinity in the filter never meets a padded zero. */
#include "graph/convolution.h"

#include "base/error.h"
#include "graph/contraction.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/lines.h"
#include "graph/sequence.h"
#include "graph/tensor_products.h"
#include "view/movement.h"

static int64_t length_of(const Node *line) {
    return shape_count(&line->shape);
}

static Node *windows_of(Node *line, const Node *filter) {
    if (!line)
        return NULL;
    Shape shape = {2, {length_of(line) - length_of(filter) + 1, length_of(filter)}};
    return shape_check(&shape) ? NULL
                               : node_view(line, move_windows(&line->shape, 0, length_of(filter)));
}

static Value row_sums(Node *terms) {
    if (!terms)
        return NO_VALUE;
    Shape shape = {1, {terms->shape.dims[0]}};
    return value_plain(node_reshape(node_sum_terms(terms, 1U << 1), &shape));
}

/* The sums for the `count` windows that hang over the start, or else over the end. */
static Value overhanging(Node *signal, Node *filter, int64_t count, bool at_start) {
    int64_t covered = length_of(filter) - 1, before = at_start ? count : 0;
    Node *end =
        node_view(signal, move_slice(&signal->shape, 0, at_start ? 0 : length_of(signal) - covered,
                                     covered, 1));
    if (!end)
        return NO_VALUE;
    Shape shape = {1, {covered + count}};
    Node *padded = value_pad_filled(value_plain(end), &before, &shape, node_integer(0)).node;
    Node *inside = node_binary(at_start ? OP_GREATER_EQUAL : OP_LESS, node_coordinate(&shape, 0),
                               node_weak_integer(at_start ? count : covered));
    return row_sums(node_where(windows_of(inside, filter),
                               node_binary(OP_MULTIPLY, windows_of(padded, filter), filter),
                               node_cast(node_integer(0), signal->dtype)));
}

/* In CLV_CONVOLVE_SAME, a filter of even length hangs over one end by one more element than over
 * the other. That end is the start, unless `leans_right`. */
static Node *slide(Node *signal, Node *filter, clv_convolve_mode mode, bool leans_right) {
    if (!signal || !filter)
        return NULL;
    clv_dtype dtype = dtype_promote(signal->dtype, filter->dtype);
    signal = node_cast(signal, summing_type(dtype));
    filter = node_cast(filter, summing_type(dtype));
    if (!signal || !filter)
        return NULL;
    int64_t before = mode == CLV_CONVOLVE_VALID ? 0 : length_of(filter) - 1, after = before;
    if (mode == CLV_CONVOLVE_SAME) {
        before = (before + !leans_right) / 2;
        after -= before;
    }
    Value parts[3];
    size_t count = 0;
    if (before)
        parts[count++] = overhanging(signal, filter, before, true);
    parts[count++] = row_sums(node_binary(OP_MULTIPLY, windows_of(signal, filter), filter));
    if (after)
        parts[count++] = overhanging(signal, filter, after, false);
    return node_cast((count > 1 ? value_concatenate(count, parts, 0) : parts[0]).node, dtype);
}

static bool are_lines(const char *name, const Node *a, const Node *v) {
    if (!a || !v)
        return false;
    if (a->shape.rank == 1 && v->shape.rank == 1 && length_of(a) > 0 && length_of(v) > 0)
        return true;
    error_set(CLV_ERR_SHAPE, "%s takes two 1-d arrays that are not empty, not shapes %s and %s",
              name, shape_text(&a->shape).text, shape_text(&v->shape).text);
    return false;
}

static Node *at_least_1d(Node *node) {
    return node && node->shape.rank == 0 ? node_reshape(node_strong(node), &(Shape){1, {1}}) : node;
}

Node *node_convolve(Node *a, Node *v, clv_convolve_mode mode) {
    a = at_least_1d(a);
    v = at_least_1d(v);
    if (!are_lines("convolve", a, v))
        return NULL;
    return length_of(a) >= length_of(v) ? slide(a, node_backwards(v, 0), mode, false)
                                        : slide(v, node_backwards(a, 0), mode, false);
}

Node *node_correlate(Node *a, Node *v, clv_convolve_mode mode) {
    if (!are_lines("correlate", a, v))
        return NULL;
    return length_of(a) >= length_of(v)
               ? slide(a, node_conjugate(v), mode, false)
               : slide(node_backwards(node_conjugate(v), 0), node_backwards(a, 0), mode, true);
}
