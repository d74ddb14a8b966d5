#include "graph/tensor_products.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/contraction.h"
#include "graph/elementwise.h"
#include "graph/fieldwise.h"
#include "graph/join.h"
#include "view/movement.h"

static Node *refuse_shapes(const char *name, Value a, Value b, const char *reason) {
    return error_null(CLV_ERR_SHAPE, "%s: shapes %s and %s do not fit: %s", name,
                      shape_text(&a.node->shape).text, shape_text(&b.node->shape).text, reason);
}

static const char UNEQUAL[] = "the axes to sum over differ in length";

static Value conjugated(Value value) {
    value.node = node_conjugate(value.node);
    return value;
}

static Node *sum_over_pairs(const char *name, Value a, Value b, int count, const int *a_axes,
                            const int *b_axes) {
    const Shape *left = &a.node->shape, *right = &b.node->shape;
    Factor factors[] = {{a, indices_from(0, left->rank)},
                        {b, indices_from(left->rank, right->rank)}};
    IndexSet summed = 0;
    for (int k = 0; k < count; k++) {
        if (left->dims[a_axes[k]] != right->dims[b_axes[k]])
            return refuse_shapes(name, a, b, UNEQUAL);
        factors[1].indices.items[b_axes[k]] = a_axes[k];
        summed |= index_set_of(a_axes[k]) | index_set_of(left->rank + b_axes[k]);
    }
    if (left->rank + right->rank - 2 * count > CLV_MAX_RANK)
        return error_null(CLV_ERR_LIMIT, "%s would give more than %d axes", name, CLV_MAX_RANK);
    Indices output = {0};
    for (int index = 0; index < left->rank + right->rank; index++)
        if (!(summed & index_set_of(index)))
            output.items[output.count++] = index;
    return node_contract(COUNT_OF(factors), factors, &output);
}

Node *node_tensordot(Value a, Value b, int count, const int *a_axes, const int *b_axes) {
    return sum_over_pairs("tensordot", a, b, count, a_axes, b_axes);
}

Node *node_inner(Value a, Value b) {
    int a_axis = a.node->shape.rank - 1, b_axis = b.node->shape.rank - 1;
    return sum_over_pairs("inner", a, b, a_axis >= 0 && b_axis >= 0, &a_axis, &b_axis);
}

/* Gives `axis` the index `others`, which is the number of axes in the result. The remaining axes
 * get the indices below that, lined up from the right as in broadcasting. */
static Factor vectors_along(Value value, int axis, int others) {
    int rank = value.node->shape.rank;
    Factor factor = {value, {.count = rank}};
    for (int k = 0; k < rank; k++)
        factor.indices.items[k] = k == axis ? others : others - rank + k + (k < axis);
    return factor;
}

Node *node_vecdot(Value a, Value b, int a_axis, int b_axis) {
    if (a.node->shape.dims[a_axis] != b.node->shape.dims[b_axis])
        return refuse_shapes("vecdot", a, b, UNEQUAL);
    Shape left = shape_without_axes(&a.node->shape, 1U << a_axis);
    Shape right = shape_without_axes(&b.node->shape, 1U << b_axis);
    if (shape_broadcast(&left, &right, &left))
        return refuse_shapes("vecdot", a, b, "the other axes don't broadcast");
    Factor factors[] = {vectors_along(a, a_axis, left.rank), vectors_along(b, b_axis, left.rank)};
    factors[0].value = conjugated(a);
    Indices output = indices_from(0, left.rank);
    return node_contract(COUNT_OF(factors), factors, &output);
}

Node *node_vdot(Value a, Value b) {
    const Shape *shape = &a.node->shape;
    if (shape_count(shape) != shape_count(&b.node->shape))
        return refuse_shapes("vdot", a, b, "their numbers of elements differ");
    if (!shape_equal(shape, &b.node->shape))
        b = value_plain(node_reshape(b.node, shape));
    Indices all = indices_from(0, shape->rank);
    Factor factors[] = {{conjugated(a), all}, {b, all}};
    return node_contract(COUNT_OF(factors), factors, &(Indices){0});
}

Node *node_kron(Value a, Value b) {
    const Shape *shapes[] = {&a.node->shape, &b.node->shape};
    Factor factors[] = {{a, indices_from(0, shapes[0]->rank)},
                        {b, indices_from(shapes[0]->rank, shapes[1]->rank)}};
    Shape shape = {.rank = (int)int_max(shapes[0]->rank, shapes[1]->rank)};
    Indices output = {0};
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.dims[axis] = 1;
        for (int side = 0; side < 2; side++) {
            int own = axis - shape.rank + shapes[side]->rank;
            if (own < 0 || shapes[side]->dims[own] == 1)
                continue;
            if (output.count == MAX_AXES)
                return error_null(
                    CLV_ERR_LIMIT,
                    "the operands of kron may have %d axes longer than 1 between them", MAX_AXES);
            if (__builtin_mul_overflow(shape.dims[axis], shapes[side]->dims[own],
                                       &shape.dims[axis]))
                return error_null(CLV_ERR_LIMIT, "the size of this kron overflows");
            output.items[output.count++] = factors[side].indices.items[own];
        }
    }
    return node_reshape(node_contract(COUNT_OF(factors), factors, &output), &shape);
}

static int64_t last_length(const Node *node) {
    return node->shape.rank ? node->shape.dims[node->shape.rank - 1] : 0;
}

static Node *component(Node *vectors, int64_t place) {
    return node_view(vectors, move_slice(&vectors->shape, vectors->shape.rank - 1, place, 1, 1));
}

/* a[i] * b[j] - a[j] * b[i]. A vector of two has no third component, and so one term is left out.
 */
static Node *determinant(Node *a, Node *b, int64_t i, int64_t j) {
    bool has_plus = i < last_length(a) && j < last_length(b);
    bool has_minus = j < last_length(a) && i < last_length(b);
    Node *plus = has_plus ? node_binary(OP_MULTIPLY, component(a, i), component(b, j)) : NULL;
    if (!has_minus)
        return plus;
    Node *minus = node_binary(OP_MULTIPLY, component(a, j), component(b, i));
    return has_plus ? node_binary(OP_SUBTRACT, plus, minus) : node_unary(OP_NEGATIVE, minus);
}

Value value_cross(Value a, Value b) {
    int64_t shorter = int_min(last_length(a.node), last_length(b.node));
    int64_t longer = int_max(last_length(a.node), last_length(b.node));
    if (shorter < 2 || longer > 3)
        return value_plain(refuse_shapes("cross", a, b, "vectors need 2 or 3 components"));
    Shape shape = shape_without_axes(&a.node->shape, 1U << (a.node->shape.rank - 1));
    Shape other = shape_without_axes(&b.node->shape, 1U << (b.node->shape.rank - 1));
    if (shape_broadcast(&shape, &other, &shape))
        return value_plain(refuse_shapes("cross", a, b, "the other axes don't broadcast"));
    const Layout *names = NULL;
    if (shorter == longer) {
        if (a.layout && b.layout && components_agree(a.layout, b.layout))
            return NO_VALUE;
        names = a.layout ? a.layout : b.layout;
    }
    clv_dtype dtype = dtype_promote(a.node->dtype, b.node->dtype);
    if (dtype == CLV_BOOL)
        return error_value(CLV_ERR_TYPE,
                           "cross is not defined for bool; convert to an integer type");
    Node *left = node_cast(a.node, summing_type(dtype));
    Node *right = node_cast(b.node, summing_type(dtype));
    if (!left || !right)
        return NO_VALUE;
    if (longer == 2)
        return value_plain(node_reshape(node_cast(determinant(left, right, 0, 1), dtype), &shape));
    Value parts[3];
    for (int k = 0; k < 3; k++)
        parts[k] =
            value_plain(node_cast(determinant(left, right, (k + 1) % 3, (k + 2) % 3), dtype));
    return value_labelled(value_concatenate(COUNT_OF(parts), parts, shape.rank).node, names);
}
