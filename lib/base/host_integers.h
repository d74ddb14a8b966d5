/* The rules for operations on host integers and bools alone, which are exact.
 *
 * A function follows NumPy and an operator in a formula follows Python, as they would in a Python
 * program: `floor_divide(7, 0)` is 0, and `7 // 0` is an error. Their differences are all here. */
#ifndef CLVIEW_BASE_HOST_INTEGERS_H
#define CLVIEW_BASE_HOST_INTEGERS_H

#include "base/ops.h"

typedef enum Spelling { SPELT_AS_FUNCTION, SPELT_AS_OPERATOR } Spelling;

/* What `op` computes in: CLV_BOOL, CLV_I64 for integers of any size, or CLV_F64. `bools` says that
 * the operands would otherwise compute as bools, and `last` is the value of the last. */
clv_dtype host_integers_type(Op op, Spelling spelling, bool bools, Wide last);

/* `op` where that type is not CLV_F64. A unary one ignores `b`. */
clv_status host_integers_apply(Op op, Spelling spelling, Wide a, Wide b, Wide *result);

#endif
