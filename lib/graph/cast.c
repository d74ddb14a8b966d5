/* Host scalars, and conversions between types.
 *
 * The host works out the cast of a constant at once. The new node still keeps the constant as its
 * input, so that a gradient by that host scalar can find it. A literal is never a variable, so its
 * cast is just another literal. */
#include "graph/elementwise.h"

#include "base/error.h"
#include "graph/promotion.h"

Node *node_weak(clv_dtype dtype, Scalar value) {
    Node *node = node_constant(dtype, value);
    if (node) {
        node->weak = true;
        if (dtype_is_integer(dtype))
            node_set_range(node, weak_least(node), weak_least(node));
    }
    return node;
}

static Node *as_literal(Node *node) {
    if (node)
        node->literal = true;
    return node;
}

Node *node_integer(int64_t value) {
    return as_literal(node_weak(CLV_I64, (Scalar){.integer = value}));
}

Node *node_real(double value) {
    return as_literal(node_weak(CLV_F64, (Scalar){.real = value, .imag = 0}));
}

static Node *conversion(Op op, Node *node, clv_dtype dtype) {
    Node *converted = node_new(NODE_ELEMENTWISE, dtype, &node->shape, 1, &node);
    if (converted) {
        converted->op = op;
        converted->no_step = node->no_step;
    }
    return converted;
}

static Node *plain_cast(Node *node, clv_dtype dtype) {
    if (!node->constant)
        return conversion(OP_CAST, node, dtype);
    Scalar value = number_to_scalar(number_from_scalar(node->dtype, node->value), dtype);
    if (node->literal)
        return as_literal(node_constant(dtype, value));
    Node *cast = conversion(OP_CAST, node, dtype);
    if (cast) {
        cast->constant = true;
        cast->value = value;
    }
    return cast;
}

static bool chooses_between_constants(const Node *node) {
    return node->kind == NODE_ELEMENTWISE && node->op == OP_WHERE && !node->constant &&
           node->inputs[1]->constant && node->inputs[2]->constant;
}

/* Converts the two scalars on the host, instead of each element on the device. */
static Node *cast_choice(const Node *node, clv_dtype dtype) {
    Node *inputs[] = {node_for_type(node->inputs[0], dtype), plain_cast(node->inputs[1], dtype),
                      plain_cast(node->inputs[2], dtype)};
    Node *choice = node_new(NODE_ELEMENTWISE, dtype, &node->shape, 3, inputs);
    if (choice)
        choice->op = OP_WHERE;
    return choice;
}

static Node *refuse_range(const Node *node, clv_dtype dtype) {
    Wide value = integer_fits(weak_least(node), dtype) ? weak_greatest(node) : weak_least(node);
    return error_null(
        CLV_ERR_TYPE,
        "the integer %s%llu is out of range for %s; convert the array to a wider type",
        value < 0 ? "-" : "", (unsigned long long)(value < 0 ? -value : value), dtypes[dtype].name);
}

Node *node_cast(Node *node, clv_dtype dtype) {
    if (!node || (node->dtype == dtype && !node->weak))
        return node;
    if (node_is_complex(node) && dtypes[dtype].kind != KIND_COMPLEX && dtype != CLV_BOOL)
        return error_null(
            CLV_ERR_TYPE,
            "converting %s to %s would drop the imaginary part; use real, imag or abs",
            dtypes[node->dtype].name, dtypes[dtype].name);
    if (dtype_is_integer(dtype) && !weak_fits(node, dtype))
        return refuse_range(node, dtype);
    if (node->weak && chooses_between_constants(node))
        return cast_choice(node, dtype);
    Node *source = node_for_type(node, dtype);
    return source != node && source->dtype == dtype ? source : plain_cast(source, dtype);
}

Node *node_bitcast(Node *node, clv_dtype dtype) {
    if (!node || node->dtype == dtype)
        return node_cast(node, dtype);
    return conversion(OP_BITCAST, node, dtype);
}
