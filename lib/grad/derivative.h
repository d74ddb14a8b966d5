/* Building graphs from the formulas in which base/ops.c gives derivatives, such as "g / (3 * y *
 * y)".
 *
 * A formula has numbers, operators, calls of operations by name, and the variables g, a, b, c and
 * y. The formulas are the library's own, so their names are assumed to be known. */
#ifndef CLVIEW_GRAD_DERIVATIVE_H
#define CLVIEW_GRAD_DERIVATIVE_H

#include "graph/node.h"

typedef struct DerivativeInputs {
    Node *cotangent;              /* g */
    Node *operands[MAX_OP_ARITY]; /* a, b, c */
    Node *result;                 /* y */
} DerivativeInputs;

/* The members of a Derivative. */
typedef enum DerivativeMember {
    DERIVATIVE_VALUE,
    DERIVATIVE_CONDITION,
    DERIVATIVE_COMPLEX_VALUE,
    DERIVATIVE_MEMBERS
} DerivativeMember;

/* The graph of one of the formulas that `op` has for an operand. */
Node *derivative_build(Op op, size_t operand, DerivativeMember member,
                       const DerivativeInputs *inputs);

/* a * b, without a node for a product by the literal 1 that every backward pass starts from. */
Node *chain_multiply(Node *a, Node *b);

#endif
