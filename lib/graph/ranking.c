/* The top k of a long line are found without sorting it. The line is cut into blocks, and a
 * reduction finds the best element of each. The top k lie in the k blocks with the best of those,
 * so only the blocks' bests and these k blocks are sorted. With blocks of sqrt(n / k) elements,
 * each of the two sorts has sqrt(n k), whatever the values are. */
#include "graph/ranking.h"

#include "base/arithmetic.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/lines.h"
#include "graph/order.h"
#include "graph/sequence.h"

/* Shorter blocks would not repay the launches that they add. */
enum { SHORTEST_BLOCK = 8 };

/* Keys whose ascending order puts the largest or the smallest elements first. Floats get integer
 * keys, so that a NaN can't become the minimum of a block. */
static Node *keys_of(Node *node, bool largest) {
    TypeKind kind = dtypes[node->dtype].kind;
    if (kind != KIND_FLOAT)
        return largest ? node_unary(kind == KIND_COMPLEX ? OP_NEGATIVE : OP_INVERT, node) : node;
    clv_dtype type = dtype_find(KIND_SIGNED, node_item_size(node));
    Node *fixed = node_unary(OP_STOP_GRADIENT, node);
    Node *bits = node_bitcast(fixed, type);
    Node *last = node_integer((int64_t)integer_greatest(type));
    Node *size = node_binary(OP_BITWISE_AND, bits, last);
    Node *early = node_binary(largest ? OP_GREATER_EQUAL : OP_LESS, bits, node_integer(0));
    return node_where(node_unary(OP_ISNAN, fixed), last,
                      node_where(early, node_unary(OP_NEGATIVE, size), size));
}

static Node *first_positions(Node *keys, int64_t count, int axis) {
    return node_section(node_argsort(keys, axis), axis, 0, count);
}

static Shape with_length(Shape shape, int axis, int64_t length) {
    shape.dims[axis] = length;
    return shape;
}

/* The positions, in ascending order, of the elements in the `count` best blocks of each line, and
 * of those left over after the last whole block. */
static Node *candidates(Node *node, int64_t count, int axis, bool largest, int64_t block) {
    int64_t length = node->shape.dims[axis], blocks = length / block, covered = blocks * block;
    Shape bests = with_length(node->shape, axis, blocks);
    Shape cut = shape_with_axis(&bests, axis + 1, block);
    Node *elements = node_reshape(node_section(node, axis, 0, covered), &cut);
    if (!elements)
        return NULL;
    Node *best = node_reduce(keys_of(elements, largest), REDUCE_MIN, 2U << axis);
    Node *chosen = node_sort(first_positions(node_reshape(best, &bests), count, axis), axis);

    cut.dims[axis] = count;
    Shape column = with_length(cut, axis + 1, 1);
    Shape joined = with_length(node->shape, axis, count * block);
    Node *starts =
        node_binary(OP_MULTIPLY, node_reshape(chosen, &column), node_weak_integer(block));
    Node *inside =
        node_reshape(node_binary(OP_ADD, starts, node_coordinate(&cut, axis + 1)), &joined);
    if (covered == length)
        return inside;
    Node *rest = node_section(node_coordinate(&node->shape, axis), axis, covered, length - covered);
    return node_followed_by(inside, rest, axis);
}

Node *node_top_positions(Node *node, int64_t count, int axis, bool largest) {
    if (!(node = node_snapshot(node_strong(node))))
        return NULL;
    Shape shape = with_length(node->shape, axis, count);
    if (shape_count(&shape) == 0)
        return node_filled(CLV_I64, &shape, node_integer(0));
    int64_t block = (int64_t)1 << int_log2_up(node->shape.dims[axis] / count) / 2;
    if (block < SHORTEST_BLOCK || node_is_complex(node))
        return first_positions(keys_of(node, largest), count, axis);
    Node *positions = candidates(node, count, axis, largest, block);
    Node *few = node_pick(node, positions, axis, true);
    return few ? node_pick(positions, first_positions(keys_of(few, largest), count, axis), axis,
                           true)
               : NULL;
}

Node *node_lexsort(size_t count, Node *const *keys, int axis) {
    Node *order = node_argsort(keys[0], axis);
    for (size_t k = 1; order && k < count; k++)
        order =
            node_pick(order, node_argsort(node_pick(keys[k], order, axis, true), axis), axis, true);
    return order;
}
