/* Spelling out reductions and joins along a short axis, such as 3 coordinates or 9 directions: each
 * becomes elementwise work on the slices along that axis. It then fuses into whatever reads it,
 * even another reduction. */
#include "graph/elementwise.h"
#include "graph/reading.h"
#include "simplify/rewrites.h"
#include "view/movement.h"

enum {
    SHORT_REDUCTION = 12,
    /* A longer one pays if each slice is made of runs this long, which fill whole vectors, */
    LONG_RUN = 64,
    /* or if it spares the memory for a result that is far larger than the statement's arrays. */
    LONGEST_SPELT_REDUCTION = 64,
};

static bool is_short(const Node *node, double operand_bytes) {
    const Shape *shape = &node->inputs[0]->shape;
    int64_t length = shape_count_over(shape, node->axes);
    if (shape_count(&node->shape) < LEAST_UNROLLED_RESULTS)
        return false;
    if (length <= SHORT_REDUCTION)
        return true;
    AxisSet after = ~0U << (32 - __builtin_clz(node->axes));
    if (length <= MAX_CHOICES && shape_count_over(shape, after) >= LONG_RUN)
        return true;
    return length <= LONGEST_SPELT_REDUCTION && is_oversized(node, operand_bytes);
}

static Node *slice_of(Node *node, const Map *slice) {
    return node->shape.rank ? node_view(node, slice) : node;
}

static Node *add_slice(Node *total, Node *terms, const Map *slice) {
    if (!node_is_product(terms) || !dtype_fuses_products(terms->dtype))
        return node_operation(OP_ADD, total, node_view(terms, slice));
    return node_ternary(OP_MULTIPLY_ADD, slice_of(terms->inputs[0], slice),
                        slice_of(terms->inputs[terms->input_count - 1], slice), total);
}

/* A sum starts from 0, as a kernel's does, so that terms of -0 give the same. */
static Node *combine_slices(Merger *merger, Node *terms, Reduction reduction, AxisSet axes) {
    Node *total = reduction == REDUCE_SUM ? node_literal(terms->dtype, 0) : NULL;
    for (int64_t k = 0; k < shape_count_over(&terms->shape, axes); k++) {
        const Map *slice = move_to_slice(&terms->shape, axes, k);
        if (reduction == REDUCE_SUM)
            total = add_slice(total, terms, slice);
        else if (k == 0)
            total = node_view(terms, slice);
        else
            total = node_operation(reduction_op(reduction), total, node_view(terms, slice));
        total = merge_node(merger, total);
        if (!total)
            return NULL;
    }
    total->memo.estimate.has_short_sum = node_role(total) == ROLE_FUSED;
    return total;
}

Node *spell_out_reduction(Merger *merger, Node *node, double operand_bytes) {
    if (node->kind != NODE_REDUCE || shape_count(&node->shape) == 0)
        return node;
    Node *terms = node->inputs[0];
    if (shape_count(&terms->shape) == 0)
        return node_broadcast(node_literal(node->dtype, node->reduction == REDUCE_PRODUCT),
                              &node->shape);
    if (!reduction_is_plain(node->reduction))
        return node;
    if (is_short(node, operand_bytes))
        return combine_slices(merger, terms, node->reduction, node->axes);
    /* The terms would share work if some of the reduced axes were unrolled, so spell out the
     * reduction over those, and leave the rest to a NODE_REDUCE. */
    AxisSet first = node->axes & terms->memo.estimate.unrolled;
    if (!first || shape_count_over(&terms->shape, first) > MAX_CHOICES)
        return node;
    terms = combine_slices(merger, terms, node->reduction, first);
    if (!terms || shape_equal(&terms->shape, &node->shape))
        return terms;
    return node_reduce(terms, node->reduction, node->axes);
}

/* Sets `start` to where part k begins along `axis`, if it is a block that spans all other axes;
 * otherwise to -1. */
static clv_status locate_part(const Node *join, size_t k, int axis, int64_t *start, Shape *block) {
    const Map *map = join->part_maps[k];
    int64_t strides[MAX_AXES], corner[MAX_AXES] = {0};
    shape_strides(&join->shape, strides);
    int64_t length = join->shape.dims[axis];
    *block = join->shape;
    block->dims[axis] = shape_count(&map->shape) / (shape_count(&join->shape) / length);
    corner[axis] = map->low / strides[axis];
    *start = -1;
    if (corner[axis] + block->dims[axis] > length)
        return CLV_OK;
    const Map *found = map_collapse(map);
    const Map *wanted = map_collapse(move_block(&join->shape, corner, block));
    if (!found || !wanted)
        return error_status();
    *start = map_equal(found, wanted) ? corner[axis] : -1;
    return CLV_OK;
}

/* Sets `choice` only if the join is along that axis. */
static clv_status choose_along(const Node *join, int axis, Node **choice) {
    Node *slices[MAX_CHOICES];
    for (size_t k = 0; k < join->input_count; k++) {
        if (shape_count(&join->inputs[k]->shape) == 0)
            continue;
        int64_t start;
        Shape block;
        TRY(locate_part(join, k, axis, &start, &block));
        if (start < 0)
            return CLV_OK;
        Node *part = node_reshape(join->inputs[k], &block);
        for (int64_t n = 0; n < block.dims[axis]; n++)
            slices[start + n] =
                node_broadcast(node_view(part, move_to_slice(&block, 1U << axis, n)), &join->shape);
    }
    const Map *selector = move_to_coordinate(&join->shape, axis);
    size_t count = (size_t)join->shape.dims[axis];
    *choice = selector ? node_new(NODE_CHOICE, join->dtype, &join->shape, count, slices) : NULL;
    if (!*choice)
        return error_status();
    (*choice)->map = object_retain(selector);
    (*choice)->axis = axis;
    return CLV_OK;
}

Node *join_as_choice(Node *node) {
    Node *choice = NULL;
    for (int axis = 0; node->kind == NODE_JOIN && !choice && axis < node->shape.rank; axis++)
        if (axis_is_unrollable(&node->shape, axis) && choose_along(node, axis, &choice))
            return NULL;
    return choice ? choice : node;
}
