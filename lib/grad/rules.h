/* The chain rule, one node at a time. */
#ifndef CLVIEW_GRAD_RULES_H
#define CLVIEW_GRAD_RULES_H

#include "grad/parts.h"

/* The node that receives a cotangent on behalf of input number `index`: that input itself, except
 * that a norm passes over its inner steps. */
const Node *rule_recipient(const Node *node, size_t index);

/* Whether that input never receives anything, as that of a step function. */
bool rule_is_zero(const Node *node, size_t index);

/* Adds to the recipient's `parts` what it receives of the node's cotangent. The recipient depends
 * smoothly on a variable and is not empty. Fails with CLV_ERR_GRADIENT if there is no rule. */
clv_status rule_apply(Node *node, size_t index, Cotangent cotangent, Parts *parts);

/* The same for an elementwise node other than a cast or a norm. `share` is of the node's shape,
 * even if the input has rank 0. */
clv_status rule_apply_elementwise(Node *node, size_t index, Cotangent cotangent, Parts *share);

#endif
