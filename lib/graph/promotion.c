#include "graph/promotion.h"

#include "graph/elementwise.h"

/* Python's kinds of number: bool, int, float, complex. */
static TypeKind python_kind(clv_dtype dtype) {
    return dtypes[dtype].kind == KIND_UNSIGNED ? KIND_SIGNED : dtypes[dtype].kind;
}

static clv_dtype join_weak(clv_dtype a, clv_dtype b) {
    if (python_kind(a) != python_kind(b))
        return python_kind(a) > python_kind(b) ? a : b;
    return a == CLV_U64 ? a : b;
}

static clv_dtype meet_weak(clv_dtype strong, clv_dtype weak) {
    if (python_kind(weak) <= python_kind(strong))
        return strong;
    if (dtypes[strong].kind == KIND_FLOAT)
        return dtype_promote(strong, CLV_C64);
    return weak == CLV_U64 ? CLV_I64 : weak;
}

/* The type of any one inexact array, or DTYPE_NONE. */
static clv_dtype inexact_type(size_t count, Node *const *nodes) {
    for (size_t k = 0; k < count; k++)
        if (!nodes[k]->weak && dtypes[nodes[k]->dtype].kind >= KIND_FLOAT)
            return nodes[k]->dtype;
    return DTYPE_NONE;
}

/* With `floats`, each array counts as the narrowest float that holds it. */
static clv_dtype promote_all(size_t count, Node *const *nodes, bool floats) {
    /* Integers meet a float before they meet each other: int8, uint8 and float16 give float16. */
    clv_dtype strong = count > 2 ? inexact_type(count, nodes) : DTYPE_NONE;
    clv_dtype weak = CLV_BOOL;
    for (size_t k = 0; k < count; k++) {
        clv_dtype dtype = nodes[k]->dtype;
        if (nodes[k]->weak) {
            weak = join_weak(weak, dtype);
            continue;
        }
        if (floats)
            dtype = dtype_promote(dtype, CLV_F16);
        strong = strong == DTYPE_NONE || strong == dtype ? dtype : dtype_promote(strong, dtype);
    }
    return strong == DTYPE_NONE ? weak : meet_weak(strong, weak);
}

clv_dtype node_result_type(size_t count, Node *const *nodes) {
    return promote_all(count, nodes, false);
}

static clv_dtype float_type(size_t count, Node *const *nodes, clv_dtype promoted) {
    if (dtypes[promoted].kind >= KIND_FLOAT)
        return promoted;
    /* int8 with uint8 is int16, yet float16 holds each. */
    clv_dtype each = promote_all(count, nodes, true);
    bool all_weak = dtypes[each].kind < KIND_FLOAT;
    if (all_weak)
        return CLV_F64;
    return nodes[0]->weak || nodes[count - 1]->weak ? dtype_promote(promoted, CLV_F16) : each;
}

static clv_dtype compared_type(Node *const *nodes, clv_dtype promoted) {
    if (!dtype_is_integer(promoted) ||
        (weak_fits(nodes[0], promoted) && weak_fits(nodes[1], promoted)))
        return promoted;
    return dtype_promote(nodes[0]->dtype, nodes[1]->dtype);
}

clv_dtype operand_type(Op op, Node *const *operands) {
    if (op == OP_WHERE)
        return node_result_type(2, operands + 1);
    size_t count = (size_t)ops[op].arity;
    clv_dtype promoted = node_result_type(count, operands);
    bool weak = operands[0]->weak && operands[count - 1]->weak;
    switch (ops[op].operands) {
    case OPERANDS_NUMBERS:
        if (promoted == CLV_BOOL)
            return weak ? CLV_I64 : CLV_I8;
        break;
    case OPERANDS_ROUNDED:
        return promoted == CLV_BOOL ? float_type(count, operands, promoted) : promoted;
    case OPERANDS_FLOATS:
        return float_type(count, operands, promoted);
    case OPERANDS_QUOTIENT:
        return dtypes[promoted].kind < KIND_FLOAT ? CLV_F64 : promoted;
    case OPERANDS_COMPARED:
        return compared_type(operands, promoted);
    case OPERANDS_BOOLS:
        return CLV_BOOL;
    case OPERANDS_PROMOTED:
        break;
    }
    return promoted;
}

clv_dtype result_type(Op op, clv_dtype operand) {
    if (ops[op].result == RESULT_BOOL)
        return CLV_BOOL;
    return ops[op].result == RESULT_REAL ? dtypes[operand].real : operand;
}

Wide weak_least(const Node *node) {
    if (node->constant)
        return number_from_scalar(node->dtype, node->value).integer;
    return node->dtype == CLV_BOOL ? 0 : node->low;
}

Wide weak_greatest(const Node *node) {
    if (node->constant)
        return weak_least(node);
    if (node->dtype == CLV_U64)
        return (uint64_t)node->high;
    return node->dtype == CLV_BOOL ? 1 : node->high;
}

static Wide clamp_to(Wide value, clv_dtype dtype) {
    if (value < integer_least(dtype))
        return integer_least(dtype);
    return value > integer_greatest(dtype) ? integer_greatest(dtype) : value;
}

void node_set_range(Node *node, Wide least, Wide greatest) {
    node->low = (int64_t)clamp_to(least, CLV_I64);
    node->high = (int64_t)clamp_to(greatest, node->dtype);
}

Node *node_for_type(Node *node, clv_dtype dtype) {
    bool narrow = dtypes[dtype].kind >= KIND_FLOAT && !dtype_needs_fp64(dtype);
    return node->single && narrow ? node->single : node;
}

bool weak_fits(const Node *node, clv_dtype dtype) {
    return !node->weak || !dtype_is_integer(node->dtype) ||
           (integer_fits(weak_least(node), dtype) && integer_fits(weak_greatest(node), dtype));
}
