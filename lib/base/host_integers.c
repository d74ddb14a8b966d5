#include "base/host_integers.h"

#include "base/arithmetic.h"
#include "base/error.h"

clv_dtype host_integers_type(Op op, Spelling spelling, bool bools, Wide last) {
    if (op == OP_DIVIDE || (op == OP_POWER && last < 0))
        return CLV_F64;
    /* Python counts bools as integers in all but logic. A function does so only in sums, where
     * NumPy's bools would saturate or be refused. */
    bool logic = op == OP_BITWISE_AND || op == OP_BITWISE_OR || op == OP_BITWISE_XOR;
    bool sum = op == OP_ADD || op == OP_SUBTRACT || op == OP_NEGATIVE;
    return bools && (spelling == SPELT_AS_OPERATOR ? logic : !sum) ? CLV_BOOL : CLV_I64;
}

static clv_status check_operator(Op op, Wide b, Wide result) {
    if ((op == OP_FLOOR_DIVIDE || op == OP_REMAINDER) && b == 0)
        return error_set(CLV_ERR_ARGUMENT, "integer division by zero");
    if ((op == OP_LEFT_SHIFT || op == OP_RIGHT_SHIFT) && b < 0)
        return error_set(CLV_ERR_ARGUMENT, "the shift count is negative");
    /* A result may leave 64 bits on its way, as in `2 ** 64 - 1`. */
    if (result >= WIDE_OVERFLOW || result <= -WIDE_OVERFLOW)
        return error_set(CLV_ERR_LIMIT, "the integer is too large; compute it in floats");
    return CLV_OK;
}

clv_status host_integers_apply(Op op, Spelling spelling, Wide a, Wide b, Wide *result) {
    *result = op_evaluate(op, number_integer(a), number_integer(b)).integer;
    if (spelling == SPELT_AS_OPERATOR)
        return check_operator(op, b, *result);
    if (!integer_fits(*result, CLV_I64) && !integer_fits(*result, CLV_U64))
        return error_set(
            CLV_ERR_TYPE,
            "%s of host integers does not fit in 64 bits; write one of them as a float",
            ops[op].name);
    return CLV_OK;
}
