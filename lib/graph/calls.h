/* Calls of the user's functions on values that may have fields. */
#ifndef CLVIEW_GRAPH_CALLS_H
#define CLVIEW_GRAPH_CALLS_H

#include "graph/record.h"

/* Sets one value for each of the function's results. An operand for an array parameter must have no
 * fields. */
clv_status values_call(UserFunction *function, const Value *operands, Value *results);

#endif
