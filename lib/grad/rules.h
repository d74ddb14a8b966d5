/* The chain rule, one node at a time. */
#ifndef CLVIEW_GRAD_RULES_H
#define CLVIEW_GRAD_RULES_H

#include "grad/parts.h"

/* Adds to `parts` what input number `index` receives of the node's cotangent. The input depends
 * smoothly on a variable and is not empty. Fails with CLV_ERR_GRADIENT if there is no rule. */
clv_status rule_apply(Node *node, size_t index, Cotangent cotangent, Parts *parts);

#endif
