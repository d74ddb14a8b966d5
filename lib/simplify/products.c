/* Sums of products as products of matrices, whichever way they were spelt.
 *
 * In sum(a * b, axes), the kept axes along which only `a` changes are rows, those along which only
 * `b` does are columns, and the others number the matrices of a stack. */
#include "simplify/matrices.h"

#include "base/integer.h"
#include "graph/elementwise.h"
#include "simplify/rewrites.h"
#include "view/movement.h"

enum { STACK, ROWS, DEPTH, COLUMNS, ROLES };

static AxisSet changing_axes(const Node *node) {
    return shape_long_axes(&node->shape) & ~node->memo.estimate.steady;
}

/* The last unbroken run of `axes`: it ends at the last of them, and goes back until another axis of
 * `among` comes between. Only such a run is likely to be evenly spaced in memory, as one axis of a
 * matrix must be. */
static AxisSet last_run(AxisSet axes, AxisSet among) {
    AxisSet run = 0;
    for (int axis = MAX_AXES - 1; axis >= 0; axis--) {
        if (axes_have(axes, axis))
            run |= 1U << axis;
        else if (run && axes_have(among, axis))
            break;
    }
    return run;
}

/* Lists the axes of those roles, in turn, and then all others. */
static void order_axes(const Shape *shape, const AxisSet *axes, const int roles[3], int *order) {
    AxisSet left = (1U << shape->rank) - 1;
    for (int k = 0; k <= 3; k++)
        for (int axis = 0; axis < shape->rank; axis++)
            if (axes_have(left, axis) && (k == 3 || axes_have(axes[roles[k]], axis))) {
                *order++ = axis;
                left &= ~(1U << axis);
            }
}

/* The shape of the stack, followed by one axis for each of the other two roles. */
static Shape stack_shape(const Shape *shape, const AxisSet *axes, const int roles[3]) {
    Shape stack = shape_without_axes(shape, ~axes[STACK]);
    for (int k = 1; k < 3; k++)
        stack.dims[stack.rank++] = shape_count_over(shape, axes[roles[k]]);
    return stack;
}

static Node *as_stack(Node *factor, const AxisSet *axes, const int roles[3]) {
    int order[MAX_AXES];
    order_axes(&factor->shape, axes, roles, order);
    AxisSet unused = ~(axes[roles[0]] | axes[roles[1]] | axes[roles[2]]);
    Shape part = shape_with_unit_axes(&factor->shape, unused);
    Shape stack = stack_shape(&factor->shape, axes, roles);
    const Map *ordered =
        map_compose(move_permute(&part, order), move_first_along(&factor->shape, unused));
    return node_view(factor, map_compose(move_reshape(&stack), ordered));
}

/* The stack of results, with its axes back where the sum has them. */
static Node *as_sum(Node *product, const Shape *shape, const AxisSet *axes) {
    int order[MAX_AXES], back[MAX_AXES];
    order_axes(shape, axes, (const int[]){STACK, ROWS, COLUMNS}, order);
    Shape ordered = *shape;
    for (int k = 0; k < shape->rank; k++) {
        ordered.dims[k] = shape->dims[order[k]];
        back[order[k]] = k;
    }
    return node_view(product, move_permute(&ordered, back));
}

static bool is_in_memory(const Node *node) {
    return node_role(node->kind == NODE_VIEW ? node->inputs[0] : node) != ROLE_FUSED;
}

/* Whether each element that it shows lies in a cache line of its own. */
static bool is_spread_out(const Node *node) {
    if (!node->storage || !map_is_affine(node->map))
        return false;
    AxisSet changing = changing_axes(node);
    for (int axis = 0; axis < node->shape.rank; axis++)
        if (axes_have(changing, axis) && int_abs(node->map->offset.strides[axis]) < CACHE_LINE)
            return false;
    return changing != 0;
}

/* A tiled product packs its operands, but a plain reduction reads them where they lie. So a factor
 * such as the column in A @ B[:, 0], which every row reads again, is made dense first. */
static Node *dense_if_reread(Node *factor) {
    enum { MANY_READS = 16 };
    AxisSet steady = ~changing_axes(factor);
    if (!is_spread_out(factor) || shape_count_over(&factor->shape, steady) < MANY_READS)
        return factor;
    Node *once = node_view(factor, move_first_along(&factor->shape, steady));
    return node_broadcast(node_store(once), &factor->shape);
}

static Node *with_dense_factors(Node *sum, const Capabilities *capabilities) {
    Node *terms = sum->inputs[0];
    if (!node_is_product(terms) || terms->input_count < 2 ||
        shape_count(&terms->shape) < capabilities->large_work)
        return sum;
    Node *factors[] = {dense_if_reread(terms->inputs[0]), dense_if_reread(terms->inputs[1])};
    if (factors[0] == terms->inputs[0] && factors[1] == terms->inputs[1])
        return sum;
    return node_reduce(node_operation(terms->op, factors[0], factors[1]), REDUCE_SUM, sum->axes);
}

Node *sum_as_product(Node *node, const Capabilities *capabilities) {
    if (node->kind != NODE_REDUCE || node->reduction != REDUCE_SUM)
        return node;
    Node *terms = node->inputs[0];
    bool negated = terms->kind == NODE_ELEMENTWISE && terms->op == OP_NEGATIVE;
    terms = negated ? terms->inputs[0] : terms;
    if (!node_is_product(terms) || shape_count(&terms->shape) == 0)
        return node;
    AxisSet kept = shape_long_axes(&node->shape);
    Node *a = terms->inputs[0], *b = terms->inputs[terms->input_count - 1];
    AxisSet a_alone = kept & changing_axes(a) & ~changing_axes(b);
    AxisSet b_alone = kept & changing_axes(b) & ~changing_axes(a);
    /* The last axis gives the columns, which kernels take in vectors. */
    bool swaps = a_alone > b_alone;
    AxisSet axes[ROLES] = {[ROWS] = last_run(swaps ? b_alone : a_alone, kept),
                           [DEPTH] = node->axes,
                           [COLUMNS] = last_run(swaps ? a_alone : b_alone, kept)};
    axes[STACK] = kept & ~axes[ROWS] & ~axes[COLUMNS];
    if (axes[STACK] > axes[COLUMNS] || !axes[COLUMNS] || !a->shape.rank || !b->shape.rank ||
        __builtin_popcount(axes[STACK]) + 3 > MAX_AXES)
        return node;
    const Shape *shape = &terms->shape;
    ProductSizes sizes = {shape_count_over(shape, axes[STACK]), shape_count_over(shape, axes[ROWS]),
                          shape_count_over(shape, axes[DEPTH]),
                          shape_count_over(shape, axes[COLUMNS])};
    NodeKind kind =
        choose_product_kind(capabilities, node->dtype, sizes, is_in_memory(a) && is_in_memory(b));
    if (kind == NODE_REDUCE)
        return with_dense_factors(node, capabilities);
    Node *left = as_stack(swaps ? b : a, axes, (const int[]){STACK, ROWS, DEPTH});
    Node *right = as_stack(swaps ? a : b, axes, (const int[]){STACK, DEPTH, COLUMNS});
    Node *product = multiply_stacks(capabilities, kind, left, right, sizes);
    return as_sum(negated ? node_operation(OP_NEGATIVE, product, NULL) : product, &node->shape,
                  axes);
}

Node *reduce_steady_terms_once(Node *node) {
    if (node->kind != NODE_REDUCE || shape_count(&node->inputs[0]->shape) == 0)
        return node;
    Node *terms = node->inputs[0];
    AxisSet same = shape_long_axes(&node->shape) & terms->memo.estimate.steady;
    if (!same)
        return node;
    Node *first = node_view(terms, move_first_along(&terms->shape, same));
    return node_broadcast(node_reduce(first, node->reduction, node->axes), &node->shape);
}
