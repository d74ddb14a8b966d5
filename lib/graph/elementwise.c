/* Elementwise nodes.
 *
 * An operation on constants is folded: the host evaluates it here, and no kernel computes it. It
 * keeps its inputs, so that a gradient can reach the host scalars behind it.
 *
 * A weak array, such as where(mask, 1.0, 0.5), does not yet know its precision. So it is built
 * twice: in double precision, and as a twin in single precision from the twins of its operands.
 * When it meets a float32 array, the twin is ready, and the graph need not be rebuilt. */
#include "graph/elementwise.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/host_integers.h"
#include "graph/promotion.h"

static clv_status joint_shape(int count, Node *const *operands, Shape *shape) {
    *shape = operands[0]->shape;
    for (int k = 1; k < count; k++) {
        const Shape *other = &operands[k]->shape;
        if (other->rank && !shape_equal(shape, other))
            TRY(shape_broadcast(shape, other, shape));
    }
    return CLV_OK;
}

/* Converts and broadcasts an operand, to be an input of a node of `shape`. Rank 0 stays as it
 * is. */
static Node *conform(Node *node, clv_dtype dtype, const Shape *shape) {
    /* Broadcasting stored elements only changes their map. */
    if (node->kind == NODE_STORED && node->shape.rank)
        node = node_broadcast(node, shape);
    if (node && node->dtype != dtype)
        node = node_cast(node, dtype);
    return node && node->shape.rank ? node_broadcast(node, shape) : node;
}

static Number constant_number(const Node *node) {
    return number_from_scalar(node->dtype, node->value);
}

static bool all_constant(size_t count, Node *const *nodes) {
    for (size_t k = 0; k < count; k++)
        if (!nodes[k]->constant)
            return false;
    return true;
}

static void set_constant(Node *node, Number value) {
    node->constant = true;
    node->value = number_to_scalar(value, node->dtype);
    node->literal = true;
    for (size_t k = 0; k < node->input_count; k++)
        node->literal = node->literal && node->inputs[k]->literal;
}

static void fold_constants(Node *node) {
    Node *const *inputs = node->inputs;
    if (!all_constant(node->input_count, inputs) || node->op == OP_THREEFRY)
        return;
    if (node->op == OP_WHERE) {
        set_constant(node, constant_number(inputs[inputs[0]->value.integer ? 1 : 2]));
        return;
    }
    Number value = op_evaluate(node->op, constant_number(inputs[0]),
                               constant_number(inputs[node->input_count - 1]));
    if (value.integer != WIDE_OVERFLOW)
        set_constant(node, value);
}

static Node *operation(Op op, clv_dtype dtype, const Shape *shape, Node *const *inputs) {
    Node *node = node_new(NODE_ELEMENTWISE, dtype, shape, (size_t)ops[op].arity, inputs);
    if (!node)
        return NULL;
    node->op = op;
    node->no_step =
        (op == OP_MULTIPLY && inputs[1]->no_step) ||
        ((op == OP_MULTIPLY || op == OP_DIVIDE || op == OP_NEGATIVE) && inputs[0]->no_step);
    return node;
}

static const Shape *widest_shape(int count, Node *const *operands) {
    while (count > 1 && operands[count - 1]->shape.rank == 0)
        count--;
    return &operands[count - 1]->shape;
}

Node *node_operation(Op op, Node *a, Node *b) {
    Node *inputs[] = {a, b};
    if (!a || (ops[op].arity > 1 && !b))
        return NULL;
    return operation(op, result_type(op, a->dtype), widest_shape(ops[op].arity, inputs), inputs);
}

Node *node_ternary(Op op, Node *a, Node *b, Node *c) {
    Node *inputs[] = {a, b, c};
    return a && b && c ? operation(op, b->dtype, widest_shape(3, inputs), inputs) : NULL;
}

Node *node_literal(clv_dtype dtype, double value) {
    Node *node = node_constant(dtype, number_to_scalar(number_real(value), dtype));
    if (node)
        node->literal = true;
    return node;
}

/* Builds `op` on operands converted to `type`, for which the operation must be defined. */
static Node *apply_in(Op op, Node *const *operands, clv_dtype type) {
    Shape shape;
    if (joint_shape(ops[op].arity, operands, &shape) != CLV_OK)
        return NULL;
    Node *inputs[MAX_OP_ARITY] = {NULL};
    for (int k = 0; k < ops[op].arity; k++) {
        bool condition = op == OP_WHERE && k == 0;
        inputs[k] = condition ? conform(node_for_type(operands[k], type), CLV_BOOL, &shape)
                              : conform(operands[k], type, &shape);
        if (!inputs[k])
            return NULL;
    }
    if ((op == OP_ADD || op == OP_SUBTRACT) && inputs[1]->no_step && !operands[0]->weak)
        return node_snapshot(node_broadcast(inputs[0], &shape));
    Node *node = operation(op, result_type(op, type), &shape, inputs);
    if (node)
        fold_constants(node);
    return node;
}

/* Host integers compute exactly, as Python's do, and a result takes the type that holds it. */
static Node *fold_host_integers(Op op, Node *const *operands) {
    Wide value;
    if (host_integers_apply(op, SPELT_AS_FUNCTION, weak_least(operands[0]),
                            weak_least(operands[ops[op].arity - 1]), &value))
        return NULL;
    clv_dtype dtype = result_type(op, integer_fits(value, CLV_I64) ? CLV_I64 : CLV_U64);
    Node *node = operation(op, dtype, &(Shape){0}, operands);
    if (node)
        set_constant(node, number_integer(value));
    return node;
}

/* No type holds both a signed integer and a uint64, but a negative one is below every uint64. */
static Node *compare_mixed_signs(Op op, Node *const *operands) {
    int side = operands[0]->dtype == CLV_U64;
    Node *sign = apply_in(OP_SIGNBIT, &operands[side], operands[side]->dtype);
    Node *unsigned_operands[2];
    unsigned_operands[side] = node_cast(node_cast(operands[side], CLV_I64), CLV_U64);
    unsigned_operands[!side] = operands[!side];
    if (!sign || !unsigned_operands[side])
        return NULL;
    Node *compared = apply_in(op, unsigned_operands, CLV_U64);
    Number below = op_evaluate(op, number_integer(side), number_integer(!side));
    Node *choice[] = {sign, node_integer((int64_t)below.integer), compared};
    return choice[1] && compared ? apply_in(OP_WHERE, choice, CLV_BOOL) : NULL;
}

/* clip may be given a host integer beyond the range of the array's type, as in clip(bytes, 0,
 * 1000). Such a bound clips nothing, so `loosest`, the type's own limit, takes its place. */
static Node *clip_bound(Node *bound, clv_dtype type, Wide loosest) {
    bool beyond = dtype_is_integer(type) && bound->constant && !weak_fits(bound, type) &&
                  (weak_least(bound) > 0) == (loosest > 0);
    return beyond ? node_constant(type, number_to_scalar(number_integer(loosest), type)) : bound;
}

static Node *clip(Node *const *operands, clv_dtype type) {
    bool integer = dtype_is_integer(type);
    Node *low[] = {operands[0], clip_bound(operands[1], type, integer ? integer_least(type) : 0)};
    Node *high[] = {low[1] ? apply_in(OP_MAXIMUM, low, type) : NULL,
                    clip_bound(operands[2], type, integer ? integer_greatest(type) : 0)};
    return high[0] && high[1] ? apply_in(OP_MINIMUM, high, type) : NULL;
}

static Node *refuse_type(Op op, clv_dtype type) {
    const char *cure = "";
    if (type == CLV_BOOL)
        cure = "; use logical_not or logical_xor, or convert to an integer type";
    else if (op == OP_BITWISE_XOR)
        cure = "; it takes integers that one type can hold, and a power is written **";
    else if (dtypes[type].kind == KIND_FLOAT && (op == OP_BITWISE_AND || op == OP_BITWISE_OR))
        cure = "; it takes bools, or integers that one type can hold, so put each comparison in "
               "parentheses, as in (a < b) & (b < c)";
    else if (dtypes[type].kind == KIND_FLOAT)
        cure = "; it takes integers that one type can hold";
    return error_null(CLV_ERR_TYPE, "%s is not defined for %s%s", ops[op].name, dtypes[type].name,
                      cure);
}

static Node *apply_checked(Op op, Node *const *operands, clv_dtype type) {
    if (op == OP_CLIP)
        return clip(operands, type);
    if (!ops[op].code[dtypes[type].kind])
        return refuse_type(op, type);
    if (ops[op].operands == OPERANDS_COMPARED && type == CLV_F64 &&
        dtype_is_integer(operands[0]->dtype) && dtype_is_integer(operands[1]->dtype))
        return compare_mixed_signs(op, operands);
    return apply_in(op, operands, type);
}

/* Bounds a weak integer array by the results for the extremes of its operands. */
static void bound_range(Node *node, Op op, Node *const *operands) {
    const Node *a = operands[op == OP_WHERE || op == OP_CLIP];
    const Node *b = operands[ops[op].arity - 1];
    Wide least = WIDE_OVERFLOW;
    Wide greatest = -WIDE_OVERFLOW;
    for (int corner = 0; corner < 4; corner++) {
        Number x = number_integer(corner & 1 ? weak_greatest(a) : weak_least(a));
        Number y = number_integer(corner & 2 ? weak_greatest(b) : weak_least(b));
        Wide value = corner == 0 || corner == 3 ? x.integer : y.integer;
        if (ops[op].on_numbers)
            value = op_evaluate(op, x, y).integer;
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
    }
    node_set_range(node, least, greatest);
}

static clv_status add_twin(Node *node, Op op, Node *const *operands, clv_dtype type) {
    Node *singles[MAX_OP_ARITY] = {NULL};
    bool wanted = dtype_needs_fp64(type);
    for (int k = 0; k < ops[op].arity; k++) {
        singles[k] = node_for_type(operands[k], CLV_F32);
        wanted = wanted || singles[k] != operands[k];
    }
    if (!wanted)
        return CLV_OK;
    if (dtype_needs_fp64(type))
        type = type == CLV_F64 ? CLV_F32 : CLV_C64;
    node->single = object_retain(apply_checked(op, singles, type));
    return node->single ? CLV_OK : error_status();
}

static clv_dtype host_type(Op op, Node *const *operands, clv_dtype type) {
    if (dtypes[type].kind < KIND_FLOAT)
        return host_integers_type(op, SPELT_AS_FUNCTION, type == CLV_BOOL,
                                  weak_least(operands[ops[op].arity - 1]));
    /* No type holds both int64 and uint64, yet they compare exactly. */
    bool integers = dtype_is_integer(operands[0]->dtype) &&
                    dtype_is_integer(operands[ops[op].arity - 1]->dtype);
    return ops[op].operands == OPERANDS_COMPARED && integers ? CLV_I64 : type;
}

static Node *apply_weak(Op op, Node *const *operands, clv_dtype type) {
    bool host = ops[op].arity < MAX_OP_ARITY && all_constant((size_t)ops[op].arity, operands);
    if (host)
        type = host_type(op, operands, type);
    Node *node = host && dtype_is_integer(type) ? fold_host_integers(op, operands)
                                                : apply_checked(op, operands, type);
    if (!node)
        return NULL;
    node->weak = true;
    if (dtype_is_integer(node->dtype))
        bound_range(node, op, operands);
    return node->constant || add_twin(node, op, operands, type) == CLV_OK ? node : NULL;
}

Node *node_apply(Op op, Node *const *operands) {
    bool weak = true;
    for (int k = 0; k < ops[op].arity; k++) {
        if (!operands[k])
            return NULL;
        weak = weak && (operands[k]->weak || (op == OP_WHERE && k == 0));
    }
    if (op == OP_THREEFRY)
        return apply_in(op, operands, CLV_U64);
    clv_dtype type = operand_type(op, operands);
    return weak ? apply_weak(op, operands, type) : apply_checked(op, operands, type);
}

Node *node_unary(Op op, Node *a) {
    return node_apply(op, (Node *[MAX_OP_ARITY]){a});
}

Node *node_binary(Op op, Node *a, Node *b) {
    return node_apply(op, (Node *[MAX_OP_ARITY]){a, b});
}

Node *node_where(Node *condition, Node *a, Node *b) {
    return node_apply(OP_WHERE, (Node *[]){condition, a, b});
}

Node *node_conjugate(Node *node) {
    if (!node || !node_is_complex(node))
        return node;
    bool undoes = node->kind == NODE_ELEMENTWISE && node->op == OP_CONJ;
    return undoes ? node->inputs[0] : node_unary(OP_CONJ, node);
}

Node *node_increased(Node *elements, Node *sums) {
    if (!elements || !sums)
        return NULL;
    return node_cast(node_binary(OP_ADD, node_cast(elements, sums->dtype), sums), elements->dtype);
}

static clv_status check_argument(const UserFunction *function, int k, const Node *operand) {
    clv_dtype wanted = function->signature.parameters[k];
    if (dtypes[operand->dtype].kind >= KIND_FLOAT && dtypes[wanted].kind < KIND_FLOAT)
        return error_set(
            CLV_ERR_TYPE,
            "the parameter %s of %s is %s, but was given %s; convert it with clv_astype(...)",
            function->signature.parameter_names[k], function->name, dtypes[wanted].name,
            dtypes[operand->dtype].name);
    return CLV_OK;
}

Node *node_argument(const UserFunction *function, int k, Node *operand) {
    if (!operand || check_argument(function, k, operand))
        return NULL;
    return conform(operand, function->signature.parameters[k], &operand->shape);
}

Node *node_call(UserFunction *function, int result, Node *const *operands) {
    const Signature *signature = &function->signature;
    for (int k = 0; k < signature->arity; k++)
        if (!operands[k])
            return NULL;
    Shape shape;
    if (joint_shape(signature->arity, operands, &shape) != CLV_OK)
        return NULL;
    Node *inputs[MAX_OPERANDS] = {NULL};
    for (int k = 0; k < signature->arity; k++)
        if (check_argument(function, k, operands[k]) ||
            !(inputs[k] = conform(operands[k], signature->parameters[k], &shape)))
            return NULL;
    Node *node = node_new(NODE_ELEMENTWISE, signature->results[result], &shape,
                          (size_t)signature->arity, inputs);
    if (node) {
        node->op = OP_USER;
        node->function = object_retain(function);
        node->axis = result;
    }
    return node;
}
