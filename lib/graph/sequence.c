#include "graph/sequence.h"

#include "base/integer.h"
#include "graph/elementwise.h"
#include "view/movement.h"

Node *node_weak_integer(int64_t value) {
    return node_weak(CLV_I64, (Scalar){.integer = value});
}

Node *node_weak_real(double value) {
    return node_weak(CLV_F64, (Scalar){.real = value});
}

Node *node_strong(Node *node) {
    return node ? node_cast(node, node->dtype) : NULL;
}

Node *node_filled(clv_dtype dtype, const Shape *shape, Node *value) {
    return node_broadcast(node_cast(value, dtype), shape);
}

Node *node_counting(const Shape *shape) {
    return node_position(map_dense(shape, 0, 1), CLV_I64);
}

Node *node_coordinate(const Shape *shape, int axis) {
    return node_position(move_to_coordinate(shape, axis), counting_type(shape->dims[axis]));
}

/* NumPy rounds the first two numbers to the type, and steps by their difference. */
Node *node_range(clv_dtype dtype, int64_t count, Node *first, Node *second) {
    clv_dtype working = dtypes[dtype].real;
    if (dtype == CLV_F16 || dtype == CLV_BOOL)
        working = CLV_F32;
    first = node_cast(node_cast(first, dtype == CLV_F16 ? dtype : working), working);
    second = node_cast(node_cast(second, dtype == CLV_F16 ? dtype : working), working);
    Node *position = node_counting(&(Shape){1, {count}});
    Node *step = node_binary(OP_SUBTRACT, second, first);
    Node *range =
        node_binary(OP_ADD, first, node_binary(OP_MULTIPLY, node_cast(position, working), step));
    if (!dtype_is_integer(working))
        range = node_where(node_binary(OP_EQUAL, position, node_integer(1)), second, range);
    return node_cast(range, dtype);
}

Node *node_spaced(clv_dtype working, double start, double stop, int64_t count, bool endpoint) {
    Node *position = node_counting(&(Shape){1, {count}});
    Node *steps = node_cast(position, working);
    double gaps = (double)int_max(endpoint ? count - 1 : count, 1);
    double step = (stop - start) / gaps;
    if (step == 0) {
        /* The step may have underflowed where the span has not. */
        steps = node_binary(OP_DIVIDE, steps, node_weak_real(gaps));
        step = stop - start;
    }
    Node *spaced = node_binary(OP_ADD, node_binary(OP_MULTIPLY, steps, node_weak_real(step)),
                               node_weak_real(start));
    int64_t exact = endpoint && count > 1 ? count - 1 : -1;
    return node_where(node_binary(OP_EQUAL, position, node_weak_integer(exact)),
                      node_weak_real(stop), spaced);
}

Node *node_on_diagonal(const Shape *shape, int64_t offset) {
    int64_t rows = shape->dims[0];
    offset = int_max(int_min(offset, shape->dims[1]), -rows);
    Node *diagonal = node_position(map_strided(shape, rows, (const int64_t[]){-1, 1}), CLV_I64);
    return node_binary(OP_EQUAL, diagonal, node_weak_integer(rows + offset));
}
